"""Orders candidate passages by meaning and by how much of the question they mention."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bidloom.library.concepts import concepts
from bidloom.library.embedding import Vectors, cosines
from bidloom.library.model import Case, Passage
from bidloom.library.needs import Ask
from bidloom.library.shelf import Volume


@dataclass(frozen=True, eq=False, slots=True)
class Candidate:
    """A chunk made ready for comparing. It is the same for every question."""

    passage: Passage
    statements: list[str]
    label: frozenset[str]
    mentions: list[frozenset[str]]  # by statement
    everything: frozenset[str]
    vectors: Vectors  # the whole, the label, then each statement

    @classmethod
    def of(cls, volume: Volume, position: int, case: Case | None) -> "Candidate":
        chunk = volume.chunk(position)
        label, *mentions = (frozenset(concepts(text)) for text in chunk.texts)
        return cls(
            chunk.passage.model_copy(update={"case": case}),
            chunk.statements,
            label,
            mentions,
            label.union(*mentions),
            np.vstack([volume.whole(chunk), volume.rows(chunk)]),
        )


class Ranked(NamedTuple):
    candidate: Candidate
    score: float
    meaning: float  # 0 for unrelated text, 1 for the same
    cover: float  # the share of the question that it mentions
    best: int  # the statement that comes nearest
    debug: tuple = ()

    @property
    def passage(self) -> Passage:
        return self.candidate.passage

    @property
    def source(self) -> str:
        return f"“{self.passage.title or self.passage.document}”"

    @property
    def focus(self) -> str:
        """The firm's words that bear on the question: a whole answer, or the nearest statement."""
        return self.passage.answer if self.passage.question else self.candidate.statements[self.best]


def rank(ask: Ask, vector: Vectors, candidates: Iterable[Candidate], floor: float) -> list[Ranked]:
    scored = (_scored(ask, vector, candidate, floor) for candidate in candidates)
    distinct: dict[str, Ranked] = {}
    for ranked in sorted(scored, key=_order, reverse=True):
        distinct.setdefault(ranked.passage.text, ranked)  # boilerplate recurs from bid to bid
    return list(distinct.values())


def _scored(ask: Ask, vector: Vectors, candidate: Candidate, floor: float) -> Ranked:
    whole, label, *each = ((cosines(candidate.vectors, vector) - floor) / (1 - floor)).tolist()
    total = sum(need.weight for need in ask.needs) or 1
    met = [need for need in ask.needs if need.met_by(candidate.everything)]
    labelled = sum(need.weight for need in met if need.met_by(candidate.label)) / total
    met = [need for need in met if not need.met_by(candidate.label)]
    covers = [
        labelled + sum(need.weight for need in met if need.met_by(mentions)) / total
        for mentions in candidate.mentions
    ]
    best = max(range(len(each)), key=lambda n: 2 * each[n] + covers[n])
    meaning = (each[best] + whole) / 2
    cover = (covers[best] + labelled + sum(need.weight for need in met) / total) / 2
    return Ranked(
        candidate,
        0.6 * meaning + 0.4 * cover,
        meaning,
        cover,
        best,
        (each[best], whole, label, covers[best], 2 * cover - covers[best], labelled),
    )


def _order(ranked: Ranked) -> tuple[float, str, str]:
    """Between equals, won before lost and recent before old."""
    passage = ranked.passage
    outcome = passage.case.outcome if passage.case else "unknown"
    year = min(int((passage.date or "2020")[:4]), 2040)
    edge = {"won": 0.01, "unknown": 0, "lost": -0.01}[outcome] + max(year - 2020, -5) / 1000
    return ranked.score + edge, passage.date or "", passage.id
