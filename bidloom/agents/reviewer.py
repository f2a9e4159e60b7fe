"""The style reviewer. It names the sentences to change, so the rest cannot drift."""

from collections.abc import Sequence
from itertools import batched

from bidloom.agents.calls import Step, together
from bidloom.agents.checker import second_opinion
from bidloom.agents.faults import Unusable
from bidloom.agents.roles import REVIEWER
from bidloom.agents.vetting import Vetted, malformed, plain
from bidloom.checks.gate import Gate, check_edit
from bidloom.compute import compute
from bidloom.usage import OverBudget
from bidloom.writing.model import Removal, Section, Sentence
from bidloom.writing.stock import declines
from bidloom.writing.style import StyleGuide

SENTENCES_PER_CALL = 30
UNREVIEWED = "The language model's style review of this section was not completed."


async def review_style(section: Section, guide: StyleGuide, gate: Gate, step: Step) -> Section:
    ours = (s for s in section.sentences if s.kind in ("claim", "plan") and not declines(s.text))
    distinct = list({sentence.text: sentence for sentence in ours}.values())
    faults: list[str] = []

    async def edit(batch: Sequence[Sentence]) -> list[tuple[Sentence, Vetted]]:
        try:
            return await _edits(batch, guide, gate, step)
        except (Unusable, OverBudget) as fault:
            faults.append(f"{section.title}: no style review. {fault}")
            return []

    found = await together(map(edit, batched(distinct, SENTENCES_PER_CALL, strict=False)))
    edits = [pair for pairs in found for pair in pairs]
    accepted = {_same(before): edit.text for before, edit in edits if edit.sentence}
    discarded = [
        Removal(section=section.id, text=e.text, reasons=["A style edit, discarded.", *e.reasons])
        for _, e in edits
        if not e.sentence
    ]
    return section.but(
        parts=[p.map(lambda s: s.but(text=accepted.get(_same(s), s.text))) for p in section.parts],
        removed=[*section.removed, *discarded],
        notice=" ".join(filter(None, [section.notice, UNREVIEWED if faults else None])) or None,
        notes=[*section.notes, *dict.fromkeys(faults)],
    )


def _same(sentence: Sentence) -> tuple[object, ...]:
    """An edit holds only where everything that the gate saw is equal."""
    return sentence.text, sentence.kind, *sentence.citations


async def _edits(
    batch: Sequence[Sentence], guide: StyleGuide, gate: Gate, step: Step
) -> list[tuple[Sentence, Vetted]]:
    by_id = {f"T{n}": sentence for n, sentence in enumerate(batch, 1)}
    task = {
        "style_guide": guide.text,
        "sentences": [{"id": id, "text": sentence.text} for id, sentence in by_id.items()],
    }
    reply = await step.ask(REVIEWER, task, 150 + sum(20 + len(s.text) // 2 for s in batch))
    texts = {edit.id: plain(edit.text) for edit in reply.edits if edit.id in by_id}
    changes = [(by_id[id], text) for id, text in texts.items() if text not in ("", by_id[id].text)]
    edits = await compute(lambda: [(s, vet_edit(s, text, gate)) for s, text in changes])
    await second_opinion([edit for _, edit in edits], [[s.text] for s, _ in edits], step)
    return edits


def vet_edit(before: Sentence, text: str, gate: Gate) -> Vetted:
    """An edit keeps its sentence's citations, and must agree with both it and them."""
    if reasons := malformed(text):
        return Vetted(text, reasons=reasons)
    after = before.but(text=text)
    verdicts = check_edit(before, after), gate.check(after)
    return Vetted(
        text,
        sentence=after if all(verdict.supported for verdict in verdicts) else None,
        reasons=list(dict.fromkeys(reason for verdict in verdicts for reason in verdict.reasons)),
        doubtful=any(verdict.doubtful for verdict in verdicts),
    )
