"""Puts the drafted sections together as one proposal."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from bidloom.checks.disclosure import Disclosure
from bidloom.writing.compliance import Response, compliance, open_questions
from bidloom.writing.model import SUMMARY, Author, Bid, Part, Plan, Removal, Section, Sentence
from bidloom.writing.nearest import addressed
from bidloom.writing.numbers import BuyersNumbers
from bidloom.writing.phrasing import SEE, gap, label
from bidloom.writing.proposal import Proposal
from bidloom.writing.quotable import leans
from bidloom.writing.sources import Numbering
from bidloom.writing.stock import fingerprint

MODES: dict[Author, str] = {
    "reuse": "Drafted in reuse mode: sentences from our own documents, chosen and arranged "
    "with no language model.",
    "model": "Drafted by a language model from our own documents, with each claim checked "
    "against its source.",
    "person": "Written by our team, starting from a draft made from our own documents.",
}
_CALL = re.compile(r"^(?:(?:request|invitation|call) (?:for|to) \w+|RF[PQ]) ?[:–—-] (?=\w)", re.I)


class _Place(NamedTuple):
    id: str
    section: str
    number: str = ""

    def seen_from(self, other: "_Place") -> str:
        if self.section == other.section:
            return self.number or "the text above"
        return f"{self.number} under “{self.section}”".removeprefix(" under ")


def assemble(bid: Bid, plan: Plan, sections: list[Section], notices: list[str]) -> Proposal:
    bid = addressed(bid)
    drafted = {section.id: section for section in sections}
    ordered = [drafted[brief.id] for brief in plan.sections if brief.id in drafted]
    editor = _Editor(bid, plan, ordered)
    # The summary comes last, so that a sentence it shares with the body stays in the body.
    summaries = {brief.id for brief in plan.sections if brief.purpose == SUMMARY}
    edited = {s.id: editor.edit(s) for s in sorted(ordered, key=lambda s: s.id in summaries)}
    numbering = Numbering(editor.passages, editor.disclosure)
    final = [
        section.but(parts=[p.map(numbering.numbered) for p in section.parts])
        for section in (edited[s.id] for s in ordered)
        if section.parts
    ]
    rows = compliance(bid, editor.responses, numbering, editor.disclosure)
    mode = _mode(ordered)
    return Proposal(
        title=_CALL.sub("", bid.title),
        customer=bid.customer,
        firm=bid.firm,
        mode=mode,
        facts=bid.shred.facts,
        sections=final,
        requirements=rows,
        claims=[s for section in final for s in section.sentences if s.citations],
        sources=numbering.sources,
        gaps=list(open_questions(plan, final, rows, editor.responses)),
        notices=list(dict.fromkeys([MODES[mode], *map(editor.disclosure.clean, notices)])),
        matches=bid.matches,
        removed=[*(removal for s in ordered for removal in s.removed), *editor.removed],
        notes=[*bid.shred.notes, *plan.notes, *(note for s in ordered for note in s.notes)],
    )


class _Editor:
    """The last guard: nothing private, nothing without its quote, and nothing twice."""

    def __init__(self, bid: Bid, plan: Plan, sections: Sequence[Section]) -> None:
        self.disclosure = Disclosure(bid.cases, bid.customer, bid.firm)
        self.passages = {p.id: p for brief in plan.sections for p in brief.passages}
        self.passages |= {p.id: p for section in sections for p in section.passages}
        self.removed: list[Removal] = []
        self.responses: dict[str, Response] = defaultdict(Response)
        for brief in plan.sections:
            for ask in brief.asks:
                self.responses[ask.id].section = brief.id
        self._numbers = BuyersNumbers(bid.shred.requirements)
        shred = bid.shred
        asked = (f"{r.context} {r.lead_in} {r.text}" for r in shred.requirements)
        told = (excerpt.text for excerpt in (*shred.background, *shred.outline))
        self._buyers_words = "\n".join([*asked, *told]).casefold()
        self._first: dict[str, _Place] = {}  # where each sentence first stood
        self._in_runs = _runs(plan, sections)

    def edit(self, section: Section) -> Section:
        title = self._discreet(label(section.title)) or label("Further information")
        parts: list[Part] = []
        place = _Place(section.id, title.text)
        for part in section.parts:
            guarded = part.map(lambda sentence: self._guarded(sentence, section.id))
            self._record(guarded)
            if part.kind == "heading" and guarded.sentences:
                place = _Place(
                    section.id, title.text, self._numbers.of(guarded.sentences[0].requirements)
                )
            if part.kind in ("paragraph", "bullet"):
                opens = not parts or parts[-1].kind == "heading"
                guarded = self._without_repeats(guarded, place, opens)
            if guarded.every and not self._is_idle(guarded):
                parts.append(self._numbers.added_to(guarded, place.number))
        if section.written_by != "person":
            parts = _without_empty_headings(parts)
        notice = section.notice and self.disclosure.clean(section.notice)
        return Section(
            id=section.id,
            title=title.text,
            parts=parts,
            written_by=section.written_by,
            notice=notice,
        )

    def _is_idle(self, part: Part) -> bool:
        """A bare pointer is worth its space only under a number that the buyer will look for."""
        bare = [s.text[: len(SEE)] for s in part.sentences] == [SEE]
        return bare and not self._numbers.of(part.sentences[0].requirements)

    def _guarded(self, sentence: Sentence, section: str) -> Sentence:
        quoted = all(
            c.source in self.passages and c.quote in self.passages[c.source].text
            for c in sentence.citations
        )
        if quoted and (discreet := self._discreet(sentence)):
            return discreet
        reason = "It discloses a past customer." if quoted else "Its quote is not in its source."
        self.removed.append(Removal(section=section, text=sentence.text, reasons=[reason]))
        if sentence.kind == "label":
            return label("Further detail", sentence.requirements)
        return gap("our response", sentence.requirements)

    def _discreet(self, sentence: Sentence) -> Sentence | None:
        cited = [self.passages[citation.source] for citation in sentence.citations]
        if sentence.kind in ("label", "gap", "context") and not any(p.case for p in cited):
            # Hiding a name that the buyer used would itself tell them whose customer it is.
            leaks = self.disclosure.leaks(sentence.text)
            if all(leak.casefold() in self._buyers_words for leak in leaks):
                return sentence
        text = sentence.text
        cases = list(dict.fromkeys(passage.case for passage in cited)) or [None]
        for case in cases:
            text = self.disclosure.clean(text, case)
        # People and the firm's systems may give a price or a contact. They may not name a client.
        given = " ".join(passage.text for passage in cited if passage.tier != "library")
        for case in cases:
            leaks = [leak for leak in self.disclosure.leaks(text, case) if leak not in given]
            if leaks or self.disclosure.names_in(text, case):
                return None
        return sentence.but(text=text)

    def _by_expert(self, sentence: Sentence) -> bool:
        return any(self.passages[c.source].tier == "expert" for c in sentence.citations)

    def _record(self, part: Part) -> None:
        for sentence in part.every:
            for requirement in sentence.requirements:
                if sentence.kind == "gap":
                    self.responses[requirement].open.append(sentence)
                elif sentence.kind in ("claim", "plan"):
                    self.responses[requirement].said.append(sentence)
                    self.responses[requirement].vouched += [sentence] * self._by_expert(sentence)

    def _without_repeats(self, part: Part, place: _Place, opens: bool) -> Part:
        """A repeat gives way to a pointer to where it first stood, unless other words under the
        same heading make that needless."""
        kept: list[Sentence] = []
        pointers: dict[str, _Place] = {}
        for sentence in reversed(part.sentences):
            quotes = (c.quote for c in sentence.citations if sentence.requirements)
            first = next(filter(None, map(self._in_runs.get, quotes)), None)
            first = first or self._first.get(_substance(sentence))
            needed = (kept and leans(kept[-1].text)) or self._by_expert(sentence)
            if first and not needed:
                pointers |= dict.fromkeys(sentence.requirements, first)
            else:
                kept.append(sentence)
        kept.reverse()
        for key in filter(None, map(_substance, kept)):
            self._first.setdefault(key, place)
        first = next(iter(pointers.values()), None)
        stands_alone = not opens or any(sentence.kind != "gap" for sentence in kept)
        for requirement, other in pointers.items():
            if all(s.kind == "gap" or requirement not in s.requirements for s in kept):
                self.responses[requirement].elsewhere = other.id
        if first and (first.number or not stands_alone):
            pointer = label(f"{SEE}{first.seen_from(place)}.", list(pointers))
            kept.insert(sum(sentence.kind != "gap" for sentence in kept), pointer)
        return Part(kind=part.kind, sentences=kept)


def _runs(plan: Plan, sections: Sequence[Section]) -> dict[str, _Place]:
    """Where the runs of the nearest bid stand, by quote. They stay whole, and answers point
    to them."""
    adapted = {line.quote for brief in plan.sections for line in brief.lines if line.adapted}
    return {
        citation.quote: _Place(section.id, section.title)
        for section in sections
        for sentence in section.sentences
        for citation in sentence.citations
        if citation.quote in adapted and not sentence.requirements
    }


def _without_empty_headings(parts: list[Part]) -> list[Part]:
    followed = zip(parts, [*parts[1:], None], strict=False)
    return [
        p for p, after in followed if p.kind != "heading" or (after and after.kind != "heading")
    ]


def _substance(sentence: Sentence) -> str:
    """Equal for two sentences that say the same; empty for those that may recur."""
    if sentence.kind in ("gap", "label"):
        return ""
    own = fingerprint(sentence.text)
    quote = fingerprint(sentence.citations[0].quote) if len(sentence.citations) == 1 else ""
    return quote if quote and own.endswith(quote) else own


def _mode(sections: Sequence[Section]) -> Author:
    """Who wrote most of it. A reviewer's edits do not change how the draft was made."""
    sizes = Counter[Author]()
    for section in sections:
        sizes[section.written_by] += sum(len(s.text) for s in section.sentences if s.kind != "gap")
    machines: list[Author] = [author for author in sizes if author != "person"]
    return max(machines, key=sizes.__getitem__, default="person" if sections else "reuse")
