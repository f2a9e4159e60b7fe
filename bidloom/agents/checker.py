"""The checker: a second opinion on paraphrases that have already passed every rule."""

from collections.abc import Sequence

from bidloom.agents.calls import Step
from bidloom.agents.faults import Unusable
from bidloom.agents.roles import CHECKER
from bidloom.agents.vetting import Vetted, plain
from bidloom.usage import OverBudget


async def second_opinion(
    passed: Sequence[Vetted], evidence: Sequence[list[str]], step: Step
) -> None:
    """Rejects each doubtful sentence that the checker does not confirm against its evidence.
    It never sees one that a rule has blocked, so it cannot overrule a rule."""
    pairs = [
        (v, shown) for v, shown in zip(passed, evidence, strict=True) if v.sentence and v.doubtful
    ]
    doubts = {f"T{n}": pair for n, pair in enumerate(pairs, 1)}
    if not doubts:
        return
    task = [{"id": id, "text": v.text, "evidence": shown} for id, (v, shown) in doubts.items()]
    try:
        reply = await step.ask(CHECKER, {"sentences": task}, 100 + 60 * len(task))
    except (Unusable, OverBudget) as fault:
        for vetted, _ in doubts.values():
            vetted.reject(f"The checker could not confirm it. {fault}")
        return
    confirmed = {verdict.id for verdict in reply.verdicts if verdict.supported}
    objections = {v.id: plain(v.reason)[:200] for v in reply.verdicts if not v.supported}
    for id, (vetted, _) in doubts.items():
        if id in objections or not (id in confirmed or reply.others_supported):
            vetted.reject(f"The checker did not confirm it. {objections.get(id, '')}".strip())
