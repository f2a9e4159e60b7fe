"""Pairs each clause of a claim with the clauses of the evidence that it restates."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from heapq import nlargest

from bidloom.checks.clauses import Clause, parse
from bidloom.checks.words import Word

_CLOSE = 0.8  # of each clause's words
_STEM = 6  # letters
_MOST_CLAUSES = 300
_PEOPLE = re.compile(r"(?<=\w{4})(?:ian|ean|an|ese|a|e)+$")


@dataclass(slots=True)
class Pair:
    claim: Clause
    source: Clause
    main: bool  # the source that the clause follows most closely

    @property
    def shared(self) -> frozenset[str]:
        return self.claim.keys & self.source.keys

    @property
    def close(self) -> bool:
        shared, said = len(self.shared), len(self.claim.keys)
        return shared >= _CLOSE * max(said, len(self.source.keys)) or shared == said > 2

    def kept(self, *marks: str) -> list[Word]:
        """The source's marks of these kinds that fall on words the claim took from it."""
        taken = (word for word in self.source.content if word.key in self.claim.keys)
        return list(dict.fromkeys(m for word in taken for m in word.marks if m.mark in marks))


class Alignment:
    def __init__(self, claim: str, evidence: str, *, strict: bool, background: str = "") -> None:
        """Unless `strict`, only clauses that closely restate one another are paired.

        Words of the `background` count as known, but it proves no statement or figure.
        """
        self.strict = strict
        self.claim = parse(claim)
        self.words = [word for clause in self.claim for word in clause.content]
        self.said = frozenset(word.key for word in self.words)
        self.evidence = _nearest(parse(evidence), self.said)
        self.holders: dict[str, list[Clause]] = defaultdict(list)
        for clause in self.evidence:
            for key in clause.keys:
                self.holders[key].append(clause)
        self.known = set(self.holders) | {
            w.key for c in parse(background) for w in c.content if w.kind in ("word", "name")
        }
        self.known.update(*(clause.implied for clause in self.evidence))
        self._places = {_PEOPLE.sub("", key) for key in self.known}
        pairs = (pair for clause in self.claim for pair in self._pair(clause))
        self.pairs = [pair for pair in pairs if strict or pair.close]
        paired = {pair.claim for pair in self.pairs}
        self.compared = [clause for clause in self.claim if strict or clause in paired]

    def is_new(self, word: Word) -> bool:
        if word.key in self.known:
            return False
        if word.kind == "word" and word.lower.endswith("ion"):  # "conversion", after "converted"
            return not any(key[:_STEM] == word.lower[:_STEM] for key in self.known)
        # "Canadian" is no news beside "Canada".
        return word.kind != "name" or _PEOPLE.sub("", word.key) not in self._places

    def _pair(self, clause: Clause) -> Iterator[Pair]:
        left = set(clause.keys)
        main = True
        while source := self._closest(clause, left, main):
            taken = left & source.keys
            left -= taken
            exact = any(w.exact and w.key in taken and w.role != "subject" for w in source.content)
            if main or exact or len(taken) * 2 > len(source.keys):
                yield Pair(clause, source, main)
            main = False

    def _closest(self, clause: Clause, keys: set[str], main: bool) -> Clause | None:
        scores: dict[Clause, float] = defaultdict(float)
        weights = {w.key: 0.3 if w.neutral else 1.5 if w.figure else 1 for w in clause.content}
        for key in sorted(keys):
            for source in (holders := self.holders.get(key, [])):
                scores[source] += weights[key] * (1 + 1 / len(holders))
        denied = bool(clause.marked("not"))

        def fit(source: Clause) -> tuple[float, bool, bool, int]:
            subject = sum(w.key in clause.keys - source.keys for w in source.subject) if main else 0
            agrees = bool(source.marked("not")) == denied
            score = round(scores[source] + subject / 2, 6)
            return score, agrees, source.stance == clause.stance, -len(source.keys)

        return max(scores, key=fit, default=None)


def _nearest(clauses: tuple[Clause, ...], said: frozenset[str]) -> list[Clause]:
    """Bounds the work on a whole document. Leaving evidence out can only block a claim."""
    best = set(nlargest(_MOST_CLAUSES, clauses, key=lambda clause: len(clause.keys & said)))
    return [clause for clause in clauses if clause in best]
