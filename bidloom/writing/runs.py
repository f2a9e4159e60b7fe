"""Sets out the runs of the nearest bid as it had them, under one heading that says so."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from bidloom.writing.model import Citation, Line, Part, SectionBrief, Sentence
from bidloom.writing.phrasing import gap, label
from bidloom.writing.timeline import COLUMNS, is_length
from bidloom.writing.topics import ABOUT_US

type Say = Callable[[Iterable[Line]], list[Sentence]]
type First = Callable[[Iterable[Sentence]], Sentence | None]  # the first that passes the gate

_SUBJECTS = {
    "architecture": "Approach",
    "services": "Deliverables",
    "timeline": "Milestones",
    "support": "Support",
}


def lay_out_runs(brief: SectionBrief, say: Say, first: First) -> list[Part]:
    lines = [line for line in brief.lines if line.adapted]
    parts = _table(_blocks(line for line in lines if line.use == "milestone"), first)
    for block in _blocks(line for line in lines if line.use != "milestone"):
        if said := say(block):
            listed = block[0].opens == "bullet"
            parts.append(Part(kind="bullet" if listed else "paragraph", sentences=said))
    if not parts or brief.topic in ABOUT_US:
        return parts
    title = f"{_SUBJECTS.get(brief.topic, 'Starting point')} from our nearest earlier bid"
    return [Part(kind="heading", sentences=[label(title)]), *parts]


def _blocks(lines: Iterable[Line]) -> list[list[Line]]:
    blocks: list[list[Line]] = []
    for line in lines:
        if line.opens or not blocks:
            blocks.append([])
        blocks[-1].append(line)
    return blocks


def _table(steps: list[list[Line]], first: First) -> list[Part]:
    rows: list[list[Sentence]] = []
    for step in steps:
        if work := first(_cells(step)):
            names = (label(name) for name in (step[0].name, f"Phase {len(rows) + 1}") if name)
            rows.append([first(names) or label("Next phase"), work, gap("dates")])
    timed = any(is_length(citation.quote) for row in rows for citation in row[1].citations)
    header = [COLUMNS[0], COLUMNS[1] + ", with its length in that plan" * timed, COLUMNS[2]]
    return [Part(kind="table", rows=[list(map(label, header)), *rows])] if rows else []


def _cells(step: Sequence[Line]) -> Iterator[Sentence]:
    """Ways to say what happens in a step, the fullest first."""
    work = [line for line in step if not is_length(line.quote)]
    length = [line for line in step if is_length(line.quote)]
    for timed in dict.fromkeys((len(length), 0)):
        for size in range(len(work), 0, -1):
            text = "; ".join(line.quote.rstrip(".;, ") for line in work[:size])
            text += "".join(f" (planned for {line.quote})" for line in length[:timed])
            cited = [Citation(source=x.source, quote=x.quote) for x in work[:size] + length[:timed]]
            yield Sentence(text=text[0].upper() + text[1:], kind="plan", citations=cited)
