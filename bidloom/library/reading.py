"""Reads a bundle of files into an entry and its chunks."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bidloom.documents.model import Document, Upload
from bidloom.errors import BadInput
from bidloom.library.bundles import Bundle, role_of
from bidloom.library.cases import describe, given_details
from bidloom.library.cutting import cut, title_of
from bidloom.library.dates import date_of
from bidloom.library.matching import gist
from bidloom.library.model import Change, Entry
from bidloom.library.quoting import BuyersWords, reads_as_a_call
from bidloom.library.shelf import Chunk
from bidloom.library.sources import Source

_BID_TITLE = re.compile(
    r"^(\w+ )?(proposal|response|bid|tender response) (to|for)\b|^\w+ proposal$|^proposal\b", re.I
)


class Reading(NamedTuple):
    entry: Entry  # with no id yet
    chunks: list[Chunk]
    calls: list[Document]


def read_bundle(bundle: Bundle, data: dict[str, bytes], faults: list[Change]) -> Reading | None:
    """Adds to `faults` what went wrong. A case is still read if some of its files are sound."""
    calls = _documents(bundle.calls, data, faults)
    own = _documents(bundle.own, data, faults)
    if not own:
        return None
    titled_as_bid = bool(_BID_TITLE.match(title_of(own[0]))) and role_of(bundle.name) != "reference"
    is_case = bundle.is_case or titled_as_bid
    theirs = [document for document in own if _is_call(document, is_case)]
    calls, own = calls + theirs, [document for document in own if document not in theirs]
    name = bundle.own[0].name
    if not own:
        faults.append(Change(action="skipped", name=name, reason="it reads as a buyer's call"))
        return None
    case, guessed = None, list[str]()
    if is_case:
        try:
            case, guessed = describe(bundle, _given(bundle.details, data), calls, own)
        except BadInput as error:
            # Without its details the case could give a customer's name away, so it waits.
            name = bundle.details.name if bundle.details else name
            faults.append(Change(action="failed", name=name, reason=str(error)))
            return None
    buyers = BuyersWords(calls if case else None)
    chunks = [
        chunk
        for document in own
        for chunk in cut(document, buyers, case.date if case else date_of(document))
    ]
    if not chunks:
        reason = "it holds no statement or answer of the firm's own"
        faults.append(Change(action="skipped", name=name, reason=reason))
        return None
    entry = Entry(
        id="",
        kind="case" if case else "reference",
        title=case.title if case else title_of(own[0]),
        files=[source.name for source in bundle.sources],
        case=case,
        guessed=guessed,
        passages=len(chunks),
        notes=[f"{d.name}: {note}" for d in (*calls, *own) for note in d.notes],
    )
    if case:
        blocks = (block for document in calls or own for block in document.blocks)
        chunks.append(gist("\n".join(block.text for block in blocks)))
    return Reading(entry, chunks, calls)


def _is_call(document: Document, in_a_case: bool) -> bool:
    stem = document.name.rpartition("/")[2].rpartition(".")[0]
    if role_of(stem) != "other":
        return False
    title = role_of(title_of(document))
    # Outside a case, demands alone may be the firm's own rules for its suppliers.
    return (title == "call" or (in_a_case and title == "other")) and reads_as_a_call(document)


def _given(details: Source | None, data: dict[str, bytes]) -> dict[str, object]:
    from bidloom.text.decode import decode_text

    return given_details(decode_text(data[details.origin])) if details else {}


def _documents(
    sources: Sequence[Source], data: dict[str, bytes], faults: list[Change]
) -> list[Document]:
    from bidloom.documents.read import read_file

    documents = []
    for source in sources:
        try:
            documents += read_file(Upload(source.name, data[source.origin]))
        except BadInput as error:
            reason = str(error).removeprefix(f"{source.name}: ")
            faults.append(Change(action="failed", name=source.name, reason=reason))
    return documents
