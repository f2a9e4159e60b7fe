"""What the buyer's copy says beyond its sections, whichever format it takes."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from bidloom.writing.model import Sentence
from bidloom.writing.proposal import Compliance, Proposal, Source


def cited_runs(sentences: Sequence[Sentence]) -> Iterator[tuple[list[Sentence], str]]:
    """Sentences in a row from one source, with the mark that they share."""
    runs = groupby(sentences, lambda s: list(dict.fromkeys(c.source for c in s.citations)))
    return ((list(run), f"[{', '.join(cited)}]" if cited else "") for cited, run in runs)


def compliance_rows(proposal: Proposal) -> list[tuple[str, ...]]:
    titles = {section.id: section.title for section in proposal.sections}
    rows = [
        (
            r.reference,
            wording,
            r.status_label,
            titles.get(r.section or "", ""),
            ", ".join(r.sources),
        )
        for r, wording in _wordings(proposal.compliance)
    ]
    return _filled([("Ref.", "Requirement", "Status", "Section", "Sources"), *rows])


def checklist_rows(proposal: Proposal) -> list[tuple[str, ...]]:
    rows = [
        (row.reference, wording, row.status_label, row.answer)
        for row, wording in _wordings(proposal.checklist)
    ]
    return _filled([("Ref.", "Instruction or term", "Status", "Our response"), *rows])


def public_link(source: Source) -> str:
    """Only a web page's address is for the buyer. Any other points inside the firm."""
    url = source.url or ""
    return url if source.tier == "web" and url.startswith(("https://", "http://")) else ""


def _wordings(rows: Sequence[Compliance]) -> Iterator[tuple[Compliance, str]]:
    """A lead-in is given once, with the first of its items."""
    for _, run in groupby(rows, lambda row: row.lead_in):
        first, *rest = run
        yield first, first.wording
        yield from ((row, f"… {row.text}" if row.lead_in else row.text) for row in rest)


def _filled(rows: Sequence[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """A table without its empty columns."""
    columns = (column for column in zip(*rows, strict=True) if any(column[1:]))
    return list(zip(*columns, strict=True))
