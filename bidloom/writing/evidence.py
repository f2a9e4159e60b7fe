"""Asks the library about an opportunity: its nearest past bids, then evidence for each part."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from bidloom.library.model import Match, Passage, Question
from bidloom.shredding.model import Shred
from bidloom.writing.model import Evidence
from bidloom.writing.topics import TOPICS, topic_of_passage

if TYPE_CHECKING:
    from bidloom.library.library import Library

_NEAREST_BIDS = 3
_PER_TOPIC = 4  # passages from one bid


def match_opportunity(
    shred: Shred, library: "Library", exclude: Collection[str] = ()
) -> list[Match]:
    """Instructions and terms are left out: every tender has them."""
    said = [shred.facts.title or "", *(excerpt.text for excerpt in shred.background)]
    said += [r.text for r in shred.requirements if r.needs_evidence]
    text = "\n".join(filter(None, said))
    return library.match(text, exclude=exclude) if text else []


def gather_evidence(
    shred: Shred, matches: list[Match], library: "Library", exclude: Collection[str] = ()
) -> Evidence:
    asked = [
        Question(id=r.id, text=r.text, context=r.context)
        for r in shred.requirements
        if r.needs_evidence
    ]
    general = [Question(id=t.id, text=t.search) for t in TOPICS.values() if t.search]
    linked = [match.case.id for match in matches]
    found = library.find(
        [*asked, *general], linked=linked, exclude=exclude, buyer=shred.facts.issuer
    )
    nearest = (passage for finding in found[len(asked) :] for passage in finding.passages)
    related = [p for case in linked[:_NEAREST_BIDS] for p in _by_topic(library.passages(case))]
    related += [passage for passage in nearest if not passage.case and topic_of_passage(passage)]
    unique = list({passage.id: passage for passage in related}.values())
    return Evidence(findings=found[: len(asked)], related=unique)


def _by_topic(passages: Iterable[Passage]) -> Iterable[Passage]:
    counts = Counter[str]()
    for passage in passages:
        if (topic := topic_of_passage(passage)) and counts[topic] < _PER_TOPIC:
            counts[topic] += 1
            yield passage
