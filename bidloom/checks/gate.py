"""The publication gate."""

from collections.abc import Mapping, Sequence

from bidloom.library.model import Case, Passage
from bidloom.record import Record
from bidloom.text.figures import figures
from bidloom.text.words import terms
from bidloom.writing.model import Ask, Sentence


class Verdict(Record):
    supported: bool
    reasons: list[str] = []
    doubtful: bool = False


def check_claim(claim: str, evidence: str) -> Verdict:
    proved = figures(evidence)
    reasons = [
        f"The figure “{claim[slice(*f.span)]}” is not in the evidence."
        for f in figures(claim)
        if not any(f.equals(p) for p in proved)
    ]
    said = set(terms(claim))
    new = said - set(terms(evidence))
    if len(new) > len(said) * 0.4:
        reasons.append("The evidence does not say this.")
    return Verdict(supported=not reasons, reasons=reasons, doubtful=bool(new) and not reasons)


def check_edit(before: Sentence, after: Sentence) -> Verdict:
    if before.citations != after.citations:
        return Verdict(supported=False, reasons=["The edit changes a citation."])
    return check_claim(after.text, before.text)


class Gate:
    def __init__(
        self,
        passages: Sequence[Passage],
        *,
        customer: str | None,
        firm: str | None,
        cases: Sequence[Case],
        asks: Sequence[Ask] = (),
        shared_facts: Mapping[str, str] | None = None,
    ) -> None:
        self._passages = {p.id: p.text for p in passages}

    def check(self, sentence: Sentence) -> Verdict:
        if any(c.quote not in self._passages.get(c.source, "") for c in sentence.citations):
            return Verdict(supported=False, reasons=["The quote is not in the passage."])
        if sentence.kind in ("claim", "context"):
            return check_claim(sentence.text, " ".join(c.quote for c in sentence.citations))
        return Verdict(supported=True)
