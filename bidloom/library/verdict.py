"""Decides whether the nearest passages answer a question, and says why."""

from bidloom.library.model import Finding
from bidloom.library.needs import Ask
from bidloom.library.ranking import Ranked

NEAREST = 5


def judge(id: str, ask: Ask, ranked: list[Ranked]) -> Finding:
    nearest = ranked[:NEAREST]
    passages = [found.passage for found in nearest]
    supporting = [
        found
        for found in nearest
        if found.score >= 0.42
        and all(n.met_by(found.candidate.everything) for n in ask.needs if n.kind == "standard")
    ]
    missing = [
        need.words
        for need in ask.needs
        if need.kind != "aside"
        and not any(need.met_by(found.candidate.everything) for found in supporting or nearest)
    ]
    if not supporting:
        reason = "Nothing in the library answers this."
        return Finding(id=id, status="gap", reason=reason, passages=passages, missing=missing)
    return Finding(
        id=id,
        status="answered" if supporting[0].cover >= 0.7 else "partial",
        reason=f"{supporting[0].passage.title} covers this.",
        passages=passages,
        supporting=[found.passage.id for found in supporting],
        missing=missing,
    )
