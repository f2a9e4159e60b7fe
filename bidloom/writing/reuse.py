"""The writer that needs no model: it arranges whole sentences from the evidence."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from bidloom.checks.disclosure import Disclosure
from bidloom.checks.gate import Gate, check_edit
from bidloom.compute import compute
from bidloom.library.model import Case, Passage
from bidloom.record import digest
from bidloom.usage import Meter
from bidloom.writing.model import (
    SUMMARY,
    Ask,
    Bid,
    Line,
    Part,
    Plan,
    Removal,
    Section,
    SectionBrief,
    Sentence,
)
from bidloom.writing.outline import lines_of, plan_outline
from bidloom.writing.phrasing import (
    CONFIRM,
    caption,
    captions,
    carried_on,
    framings,
    gap,
    is_terse,
    label,
    merits_heading,
    open_items,
    still_needed,
)
from bidloom.writing.requests import honour
from bidloom.writing.style import StyleGuide, restyle
from bidloom.writing.summary import headline, outline_of_offer
from bidloom.writing.timeline import COLUMNS, phase
from bidloom.writing.topics import TOPICS

_VERSION = "1"  # raise it when the same brief would read differently
_FEW_GAPS = 3  # more than this are listed together, not given a heading each
_SHORT_SECTION = 8  # unless the section has no more requirements than this
_PARAGRAPH = 4  # sentences
UNVERIFIED = "Unverified summary of public sources, to be confirmed before it is relied on:"


class ReuseWriter:
    def __init__(self, guide: StyleGuide) -> None:
        self._guide = guide

    @property
    def fingerprint(self) -> str:
        return digest("reuse", _VERSION, self._guide.text)

    async def plan(self, bid: Bid, previous: Plan | None, meter: Meter) -> Plan:
        return await compute(plan_outline, bid, previous)

    async def draft(self, brief: SectionBrief, cases: list[Case], meter: Meter) -> Section:
        return await compute(reuse_section, brief, cases)

    async def review(
        self, section: Section, brief: SectionBrief, cases: list[Case], meter: Meter
    ) -> Section:
        if section.written_by == "person":
            return section
        gate = _gate(brief, cases)

        def allowed(before: Sentence, after: Sentence) -> bool:
            return check_edit(before, after).supported and gate.check(after).supported

        return await compute(restyle, section, self._guide, allowed)


def reuse_section(brief: SectionBrief, cases: Sequence[Case]) -> Section:
    removed: list[Removal] = []

    def write(chosen: SectionBrief) -> list[Part]:
        drafter = _Drafter(chosen, cases)
        parts = drafter.parts()
        removed.extend(drafter.removed)
        return parts

    parts, notes = honour(brief, write)
    section = Section(
        id=brief.id,
        title=brief.title,
        parts=parts,
        written_by="reuse",
        removed=removed,
        notes=notes,
    )
    return section.citing(brief.passages)


def reuse_answer(ask: Ask, brief: SectionBrief, cases: Sequence[Case]) -> list[Sentence]:
    """One requirement in the library's own words, with a gap for whatever they leave open.
    It stands in for a model's sentence that the gate removed."""
    return _Drafter(brief, cases).answer(ask)


def _gate(brief: SectionBrief, cases: Sequence[Case]) -> Gate:
    return Gate(
        brief.passages, customer=brief.customer, firm=brief.firm, cases=cases, asks=brief.asks
    )


class _Drafter:
    def __init__(self, brief: SectionBrief, cases: Sequence[Case]) -> None:
        self._brief = brief
        self._passages = {passage.id: passage for passage in brief.passages}
        self._gate = _gate(brief, cases)
        self._disclosure = Disclosure(cases, brief.customer, brief.firm)
        self.removed: list[Removal] = []

    def parts(self) -> list[Part]:
        brief = self._brief
        if brief.purpose == SUMMARY:
            return self._summary()
        opening = self._prose(line for line in brief.lines if line.use != "phase")
        parts = [*opening, *self._timeline(), *self._answers(), *self._research()]
        if brief.needs_research and not brief.asks and not brief.topic:
            return parts
        if not brief.asks and not self._expert_spoke() and (not parts or brief.topic == "metrics"):
            parts.append(Part(kind="paragraph", sentences=[self._section_gap()]))
        return parts

    def answer(self, ask: Ask) -> list[Sentence]:
        said = self._said(ask)
        if not said:
            return [self._gap(f"our response to “{caption(ask)}”", [ask])]
        return [*said, *self._rest_of(ask)]

    def _rest_of(self, ask: Ask) -> list[Sentence]:
        if ask.status == "answered":
            return []
        return [self._first([gap(still_needed(ask), [ask.id])]) or gap(CONFIRM, [ask.id])]

    def _said(self, ask: Ask) -> list[Sentence]:
        return self._sentences(ask.lines, [ask.id]) if ask.status != "gap" else []

    def _gap(self, what: str, asks: Sequence[Ask]) -> Sentence:
        ids = [ask.id for ask in asks]
        return self._first([gap(what, ids)]) or gap("see the compliance table", ids)

    def _section_gap(self) -> Sentence:
        topic = TOPICS.get(self._brief.topic)
        return gap(topic.question if topic else "the content of this section")

    def _expert_spoke(self) -> bool:
        return any(self._passages[line.source].tier == "expert" for line in self._brief.lines)

    def _first(self, ways: Iterable[Sentence]) -> Sentence | None:
        return next((way for way in ways if self._gate.check(way).supported), None)

    def _sentences(self, lines: Iterable[Line], requirements: Sequence[str] = ()) -> list[Sentence]:
        sentences, last = [], None
        for line in lines:
            opens = last != (line.source, line.use)
            ways = list(framings(line, self._passages[line.source], self._disclosure, opens=opens))
            if sentence := self._first(ways):
                sentences.append(sentence.but(requirements=list(requirements)))
                last = line.source, line.use
            else:
                reasons = self._gate.check(ways[-1]).reasons
                self.removed.append(
                    Removal(section=self._brief.id, text=line.quote, reasons=reasons)
                )
        return sentences

    def _prose(self, lines: Iterable[Line]) -> list[Part]:
        """A paragraph for each passage, except that lone sentences keep each other company."""
        paragraphs: list[list[Sentence]] = []
        lone = False
        for _, run in groupby(lines, lambda line: line.source):
            if not (said := self._sentences(run)):
                continue
            if lone and len(said) == 1 and len(paragraphs[-1]) < _PARAGRAPH:
                paragraphs[-1] += said
            else:
                paragraphs.append(said)
                lone = len(said) == 1
        return [Part(kind="paragraph", sentences=said) for said in paragraphs]

    def _summary(self) -> list[Part]:
        brief = self._brief
        own = [line for line in brief.lines if self._passages[line.source].tier == "library"]
        opening = self._prose(line for line in brief.lines if line not in own)
        offer = outline_of_offer(brief.body, self._first)
        profile = self._sentences(line for line in own if not self._passages[line.source].case)
        results = self._sentences(line for line in own if self._passages[line.source].case)
        paragraphs = [offer, [*profile, *[*headline(brief.body, self._first), *results][:2]]]
        if not offer and not self._expert_spoke():
            paragraphs.append([self._section_gap()])
        return opening + [Part(kind="paragraph", sentences=said) for said in paragraphs if said]

    def _timeline(self) -> list[Part]:
        if self._brief.topic != "timeline":
            return []
        rows = [
            row for line in self._brief.lines if line.use == "phase" and (row := self._row(line))
        ]
        if self._expert_spoke():
            # The dates are in the expert's own words, above the table.
            table = [list(map(label, COLUMNS[:2])), *rows]
            return [Part(kind="table", rows=table)] if rows else []
        rows = rows or [[gap("phases"), gap("the work in each")]]
        table = [list(map(label, COLUMNS)), *([*row, gap("dates")] for row in rows)]
        return [Part(kind="table", rows=table)]

    def _row(self, line: Line) -> list[Sentence] | None:
        name, description = phase(line.quote) or ("", "")
        said = self._sentences([Line(source=line.source, quote=description)])
        return [self._first([label(name)]) or label("Next phase"), *said] if said else None

    def _answers(self) -> Iterator[Part]:
        asks = self._brief.asks
        said = {ask.id: self._said(ask) for ask in asks}
        unanswered = [ask for ask in asks if not said[ask.id]]
        roomy = len(unanswered) <= _FEW_GAPS or len(asks) <= _SHORT_SECTION
        roomy = roomy and (unanswered != asks or all(map(merits_heading, asks)))
        apart = [ask for ask in unanswered if not (roomy and merits_heading(ask))]
        shown = [ask for ask in asks if said[ask.id] or (roomy and merits_heading(ask))]
        for heading, run in groupby(shown, lambda a: None if merits_heading(a) else a.heading):
            if heading is None:
                yield from (part for ask in run for part in self._headed(ask, said[ask.id]))
            else:
                yield from self._grouped(heading, list(run), said)
        if apart and shown:
            yield Part(kind="heading", sentences=[label("Still to answer")])
        for what, group in open_items(apart):
            yield Part(kind="bullet", sentences=[self._gap(what, group)])

    def _headed(self, ask: Ask, said: list[Sentence]) -> Iterator[Part]:
        title = self._first(label(text, [ask.id]) for text in captions(ask))
        yield Part(kind="heading", sentences=[title or label("Requirement", [ask.id])])
        rest = self._rest_of(ask) if said else [gap("our response", [ask.id])]
        yield Part(kind="paragraph", sentences=[*said, *rest])

    def _grouped(
        self, heading: str, asks: list[Ask], said: dict[str, list[Sentence]]
    ) -> Iterator[Part]:
        """Answers under one of the buyer's headings, and one note on what they leave open."""
        if len(asks) == 1 and (is_terse(asks[0]) or not heading):
            yield from self._headed(asks[0], said[asks[0].id])
            return
        title = self._first([label(heading)]) if heading else None
        yield Part(kind="heading", sentences=[title or label("Further requirements")])
        answers = [said[ask.id] for ask in asks]
        paragraphs = [answers[0]]
        for above, (opening, *rest) in pairwise(answers):
            paragraphs.append([self._first([carried_on(opening, above[0])]) or opening, *rest])
        if unsure := [ask for ask in asks if ask.status != "answered"]:
            named = "; ".join(map(caption, unsure)) if all(map(is_terse, unsure)) else ""
            what = f"confirm that this covers: {named}" if named else CONFIRM
            paragraphs[-1] = [*paragraphs[-1], self._gap(what, unsure)]
        yield from (Part(kind="paragraph", sentences=sentences) for sentences in paragraphs)

    def _is_public(self, page: Passage) -> bool:
        """A descriptor beside a link to a page that gives the name would hide nothing."""
        named = self._disclosure.names_in(f"{page.title}\n{page.text}")
        return page.tier == "web" and not named

    def _research(self) -> list[Part]:
        pages = (passage for passage in self._brief.passages if self._is_public(passage))
        found = [said for page in pages if (said := self._sentences(lines_of(page, "context")))]
        bullets = [Part(kind="bullet", sentences=said) for said in found]
        return [Part(kind="paragraph", sentences=[label(UNVERIFIED)]), *bullets] if found else []
