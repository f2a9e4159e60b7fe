"""Notes on the requirements that a section leaves open: one each while they are few."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from bidloom.checks.words import LINK
from bidloom.writing.model import Ask, Part, Sentence
from bidloom.writing.phrasing import caption, gap, is_terse, listing
from bidloom.writing.runs import First

# Each has a place for the requirements' names.
RESPONSE = "What is our response to {}?"
COVERED = "Does the text above fully cover {}?"
COVERED_BY_RUN = "Does the earlier bid fully cover {}?"
_FEW = 8
_MOST_HEADINGS = 6
_OPENING_WORDS = (10, 6, 3)


def open_items(asked: Mapping[str, Sequence[Ask]], first: First) -> list[Part]:
    """`asked` gives the requirements for each question. A bare link asks nothing."""
    notes = [
        note(question, group, first)
        for question, asks in asked.items()
        for group in _groups([ask for ask in asks if not LINK.fullmatch(ask.text)])
    ]
    return [Part(kind="bullet" if len(notes) > 1 else "paragraph", sentences=[n]) for n in notes]


def note(question: str, asks: Sequence[Ask], first: First) -> Sentence:
    ids = [ask.id for ask in asks]
    ways = (gap(question.format(name), ids) for name in _names(asks, first))
    return first(ways) or gap(question.format("each open requirement of this section"), ids)


def _groups(asks: Sequence[Ask]) -> list[list[Ask]]:
    """Many are gathered by the buyer's heading. The compliance table has each in full."""
    if len(asks) <= _FEW:
        return [[ask] for ask in asks]
    sizes = Counter(ask.heading for ask in asks)
    large = {heading for heading, _ in sizes.most_common(_MOST_HEADINGS)}
    groups: dict[str, list[Ask]] = {}
    for ask in asks:
        groups.setdefault(ask.heading if ask.heading in large else "", []).append(ask)
    return list(groups.values())


def _names(asks: Sequence[Ask], first: First) -> Iterator[str]:
    """Ways to say which requirements are meant, the most exact first."""
    briefest = sorted(asks, key=lambda ask: not is_terse(ask))
    examples = list(dict.fromkeys(filter(None, (_quoted(ask, first) for ask in briefest[:2]))))
    if len(examples) == len(asks):
        yield listing(examples)
    heading = asks[0].heading if len({ask.heading for ask in asks}) == 1 else ""
    for where in filter(None, [heading and f"under “{heading}”", "of this section"]):
        if examples:
            yield f"each open requirement {where}, such as {listing(examples)}"
        yield f"each open requirement {where}"


def _quoted(ask: Ask, first: First) -> str:
    words = ask.text.split()
    openings = (" ".join(words[:size]).rstrip(",;:.") + "…" for size in _OPENING_WORDS)
    plain = (n for n in (caption(ask), *openings) if not set(n) & set('"“”') and not LINK.search(n))
    return next((f"“{name}”" for name in plain if first([gap(f"“{name}”?")])), "")
