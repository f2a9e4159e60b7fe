"""Walks a document and weighs each sentence with its headings, its lead-in and its table."""

import re
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from bidloom.documents.builder import looks_like_title
from bidloom.documents.markers import Nesting, is_dotted, split_marker, tidy_number
from bidloom.documents.model import Block, Cell, Document, Place
from bidloom.shredding.cues import fold
from bidloom.shredding.kinds import item_kind, kind_of
from bidloom.shredding.model import Kind, Strength
from bidloom.shredding.rows import Row, role_of, split_row
from bidloom.shredding.wording import Grammar, Wording
from bidloom.text.sentences import split_sentences

type Verdict = Literal["yes", "likely", "unlikely", "no"]

_MAX_CELL_WORDS = 200
_MAX_FOLLOW_ONS = 4
_TOPIC_KINDS: dict[str | None, Kind] = {
    "criterion": "criterion",
    "question": "question",
    "instruction": "instruction",
    "term": "term",
}


@dataclass(slots=True)
class Finding:
    """A sentence, item or cell, and whether it is a requirement."""

    text: str
    place: Place
    verdict: Verdict
    wording: Wording
    topic: str | None
    number: str | None = None
    context: str = ""
    lead_in: str = ""
    strength: Strength = "must"
    kind: Kind = "work"

    @property
    def taken(self) -> bool:
        return self.verdict in ("yes", "likely")


class _Heading(NamedTuple):
    level: int
    text: str
    number: str | None
    topic: str | None


@dataclass(slots=True)
class _Lead:
    """A paragraph or item that the items below it hang from."""

    level: int
    text: str = ""
    number: str | None = None
    binds: bool | None = None  # None: its words say neither
    open: bool = False  # the items complete its sentence
    kind: Kind = "work"
    strength: Strength = "must"
    topic: str | None = None


class Finder:
    def __init__(self, grammar: Grammar, *, brief: bool, by_structure: bool) -> None:
        self._grammar, self._cues = grammar, grammar.cues
        self._brief, self._by_structure = brief, by_structure
        self._headings: list[_Heading] = []
        self._leads: list[_Lead] = []
        self._roles: set[str] = set()  # of the current table's columns
        self._numbered = False  # the current table's rows have references
        self._found: list[Finding] = []

    def find(self, document: Document) -> list[Finding]:
        sheet, blocks = None, document.blocks
        for block, following in zip(blocks, [*blocks[1:], None], strict=True):
            if block.place.sheet != sheet:
                sheet, self._roles, self._numbered = block.place.sheet, set(), False
                self._enter(1, sheet or "")
            if block.kind == "row":
                self._row(block)
                continue
            if block.kind == "heading":
                self._heading(block, following)
            else:
                self._roles, self._numbered = set(), False
                self._prose(block, following)
        return self._found

    def _enter(self, level: int, text: str, number: str | None = None) -> None:
        self._headings = [heading for heading in self._headings if heading.level < level]
        above = self._headings[-1] if self._headings else _Heading(0, "", None, None)
        topic = self._cues.topic(text)
        # "Security" under "Terms and conditions" is still a term; "Scope of work" is not.
        if topic == "work" and above.topic and not self._cues.scope_title.search(fold(text)):
            topic = above.topic if above.topic != "background" else topic
        number = _full_number(above.number, number) if number else above.number
        self._headings.append(_Heading(level, text.strip(" :"), number, topic or above.topic))
        self._leads = []

    def _heading(self, block: Block, following: Block | None) -> None:
        wording = self._grammar.read(block.text)
        says = wording.force in ("duty", "question") or (
            wording.force == "order" and len(block.text.split()) > 5 and not block.text.istitle()
        )
        # A question as a heading is the buyer's own, if the buyer goes on to answer it.
        answered = following and following.kind == "paragraph" and len(following.text) > 150
        if says and len(block.text.split()) > 3 and not (wording.force == "question" and answered):
            self._headings = [h for h in self._headings if h.level < block.level]
            self._leads = []
            self._prose(block.model_copy(update={"kind": "item", "level": 0}), following)
        else:
            self._enter(block.level, block.text, block.number)

    def _prose(self, block: Block, following: Block | None, row: Row | None = None) -> None:
        sentences = split_sentences(block.text)
        listed = block.kind == "item" or self._is_unmarked_item(block, sentences)
        level = block.level or (self._leads[-1].level + 1 if listed and self._leads else 0)
        if listed:
            self._leads = [lead for lead in self._leads if lead.level < level]
        else:
            # A paragraph belongs to the numbered clause above it, and ends any list.
            clauses = [lead for lead in self._leads if lead.level > 0 and lead.number]
            self._leads = [replace(lead, binds=None, open=False) for lead in clauses[:1]]
            level = 0
        lead = self._leads[-1] if self._leads else _Lead(0)
        above = lead.number or (self._headings[-1].number if self._headings else None)
        number = _full_number(above, block.number) if block.number else above
        own = _Lead(level, number=number if block.number else lead.number, topic=lead.topic)
        if len(sentences) > 1 and self._is_run_in_title(sentences[0]):
            own.topic = self._cues.topic(title := sentences.pop(0)) or own.topic
            own.text = title.strip(" .:")
        found = self._sentences(sentences, block, lead if listed else None, own, number, row)
        has_list = following is not None and (
            following.kind == "row" or (following.kind == "item" and following.level > level)
        )
        if has_list or (following and block.text[-1] == ":"):
            self._lead_in(own, found, lead if listed else _Lead(0))
        if block.kind == "item" or not listed:
            if not listed and following and following.kind == "item":
                self._leads = [lead for lead in self._leads if lead.level < following.level]
                own.level = following.level - 1
            self._leads.append(own)

    def _is_unmarked_item(self, block: Block, sentences: list[str]) -> bool:
        """Bullets drawn as shapes, or lost in pasting, leave short lines under a lead-in."""
        if not self._leads or not self._leads[-1].open or self._leads[-1].binds is None:
            return False
        short = len(sentences) == 1 and 1 < len(block.text.split()) < 40 and block.text[-1] != ":"
        return short and self._grammar.read(block.text).force in ("fragment", "order")

    def _is_run_in_title(self, sentence: str) -> bool:
        short = len(sentence.split()) <= 8 and looks_like_title(sentence)
        return short and self._grammar.read(sentence).force in ("fragment", "order")

    def _sentences(
        self,
        sentences: list[str],
        block: Block,
        lead: _Lead | None,
        own: _Lead,
        number: str | None,
        row: Row | None,
    ) -> list[Finding]:
        topic = own.topic or self._topic()
        context = self._context(own.text, row.label if row else "")
        found: list[Finding] = []
        before, start, end, follow_ons = None, 0, 0, 0
        for sentence in sentences:
            wording = self._grammar.read(sentence, before)
            at = block.text.find(sentence, end)
            end = at + len(sentence)
            last = found[-1] if found else None
            asked = last and last.taken and last.kind == "question" and follow_ons < _MAX_FOLLOW_ONS
            if last and asked and self._cues.follow_on.starts(fold(sentence)):
                last.text, follow_ons = block.text[start:end], follow_ons + 1
                continue
            verdict = self._weigh(sentence, wording, topic, before)
            finding = Finding(sentence, block.place, verdict, wording, topic, number, context)
            finding.strength = (row and row.strength) or wording.strength or "must"
            if verdict != "no":
                finding.kind = kind_of(sentence, wording, topic, self._cues)
            if lead and not found:
                self._weigh_item(finding, lead, block)
            if sum(map(str.isalpha, sentence)) < 3 or sentence.count("_") > len(sentence) / 3:
                finding.verdict = "no"
            found.append(finding)
            before, start, follow_ons = wording, at, 0
        self._found += found
        return found

    def _weigh(
        self, sentence: str, wording: Wording, topic: str | None, before: Wording | None
    ) -> Verdict:
        """A sentence on its own words and its section."""
        force, party, words = wording.force, wording.party, len(sentence.split())
        if force == "duty" and party == "supplier":
            if wording.strength == "may":
                return "likely" if topic not in ("aside", "background", "term") else "no"
            return "yes"
        if topic == "aside":
            return "no"
        if force == "duty":
            return "yes" if party in ("solution", "response") else "likely"
        if force == "question":
            return "yes" if topic != "background" or self._brief else "unlikely"
        if force == "order":
            if looks_like_title(sentence) and words < 7:
                return "no"
            return "yes" if topic != "background" or self._brief else "unlikely"
        if force == "goal":
            return "likely" if self._brief or topic == "work" else "unlikely"
        if force == "forecast":
            ours = party in ("solution", "supplier") or bool(before and before.binds)
            ours |= party == "response" and bool(self._cues.furnish.starts(wording.predicate))
            ours |= party == "response" and self._cues.language == "es"
            return "likely" if ours and (topic != "background" or self._brief) else "unlikely"
        if self._brief and topic != "background" and words > 2:
            needed = (
                force == "theirs"
                and wording.party == "buyer"
                and self._cues.must.search(fold(sentence))
            )
            if needed or (force != "theirs" and self._cues.constraint.search(fold(sentence))):
                return "likely"
        if force == "theirs":
            return "no"
        if force == "statement" and party == "supplier" and topic == "work":
            return "likely"
        return "unlikely" if words > 5 and (topic == "work" or self._by_structure) else "no"

    def _weigh_item(self, finding: Finding, lead: _Lead, block: Block) -> None:
        """The first sentence of an item also takes its force from what it hangs from."""
        wording, topic, cues = finding.wording, finding.topic, self._cues
        if lead.open:
            finding.lead_in = lead.text
        if wording.force == "duty" and (wording.party == "supplier" or lead.binds is not False):
            return
        if lead.binds is False or topic == "aside":
            finding.verdict = "no" if lead.open or not finding.taken else finding.verdict
            return
        if wording.force == "theirs" and not (
            lead.binds and lead.open and wording.party != "buyer"
        ):
            return
        clause = bool(block.number and is_dotted(block.number))
        whole_sentence = wording.force in ("statement", "forecast") or (
            clause and len(finding.text.split()) > 15
        )
        if lead.binds and (lead.open or not whole_sentence):
            finding.verdict = "yes"
            finding.strength = wording.strength or lead.strength
            asks = wording.force == "question" or (
                wording.force == "order" and cues.addressed.starts(wording.predicate)
            )
            if not asks:
                finding.kind = item_kind(finding.text, lead.kind, topic, cues)
        elif not finding.taken and not (whole_sentence and clause and topic != "work"):
            wanted = topic in ("work", "question", "criterion") or self._by_structure
            wanted |= topic is None and (self._brief or not (whole_sentence or clause))
            wanted &= not (topic == "criterion" and whole_sentence) and wording.party != "buyer"
            finding.verdict = "likely" if wanted else "unlikely"
            finding.kind = item_kind(finding.text, _TOPIC_KINDS.get(topic, "work"), topic, cues)

    def _lead_in(self, own: _Lead, found: list[Finding], parent: _Lead) -> None:
        """Decide what the last sentence of a block makes of the items below it."""
        cues, last = self._cues, found[-1]
        text, wording = fold(last.text), last.wording
        own.open = last.text[-1] not in ".?!" or bool(cues.pointer.search(text))
        own.kind, own.strength = last.kind, last.strength
        titled = wording.force == "fragment" and len(last.text.split()) <= 8
        if own.open or titled:
            own.text = last.text
        if cues.excludes.search(text) and not wording.binds:
            own.binds = False
        elif own.open and cues.criteria.search(text) and not wording.binds:
            own.binds, own.kind = True, "criterion"
        elif wording.force == "theirs":
            own.binds = False if own.open else None
        elif wording.binds or wording.force == "goal":
            own.binds = None if cues.address.ends(text.rstrip(": ")) else True
        elif cues.describes.search(text) and not parent.binds:
            own.binds = False if own.open else None
        elif parent.binds is not None:
            own.binds, own.kind, own.strength = parent.binds, parent.kind, parent.strength
        elif last.taken and not titled:
            own.binds = True
        elif own.open and cues.lists_needs.search(text):
            own.binds = True
            own.kind = _TOPIC_KINDS.get(cues.topic(last.text) or last.topic, "work")
        elif titled:
            own.topic = cues.topic(last.text) or own.topic
        own.open &= not titled or last.text[-1] == ":"
        # A lead-in that says nothing by itself lives on only as its items' context.
        if titled and not parent.binds or (own.open and self._is_hollow(last)):
            last.verdict = "no"

    def _is_hollow(self, finding: Finding) -> bool:
        words = finding.wording.predicate if finding.wording.binds else fold(finding.text)
        return len(re.findall(r"\w+", self._cues.filler.regex.sub("", words))) < 3

    def _row(self, block: Block) -> None:
        cues = self._cues
        if block.header:
            self._roles = {role_of(cell.text, cues) for cell in block.cells}
            if block.place.sheet and not role_of(block.cells[0].text, cues):
                self._label(block.cells[0].text)
            return
        row = split_row(block, cues)
        self._numbered |= bool(row.number)
        if not row.content:
            return
        if self._is_label(block, row):
            self._label(row.content[0].text)
            return
        leads = self._leads
        lead = leads[-1] if leads else _Lead(0)
        asked = self._asked(block, row, lead)
        if asked and len(asked.text.split()) <= _MAX_CELL_WORDS:
            self._whole_cell(block, asked, row, lead)
        for cell in row.content:
            if (
                asked is None
                or len(asked.text.split()) > _MAX_CELL_WORDS
                or (cell.text not in asked.text and not block.place.sheet)
            ):
                self._cell_prose(block, cell, row)
        self._leads = leads

    def _is_label(self, block: Block, row: Row) -> bool:
        """A lone short cell names the rows below it."""
        text = row.content[0].text
        if (
            len(block.cells) > 1
            or len(text.split()) > 8
            or text[-1] in ".?"
            or split_marker(text)[0]
        ):
            return False
        if row.asked and not self._numbered and not text.isupper():
            return False
        return looks_like_title(text) or not self._grammar.read(text).binds

    def _label(self, text: str) -> None:
        leads = self._leads
        self._enter(99, text)
        self._leads = leads

    def _asked(self, block: Block, row: Row, lead: _Lead) -> Cell | None:
        """The words of a row that is a requirement by its place in the table."""
        roles, topic = self._roles, self._topic()
        worded = [cell for cell in row.content if sum(map(str.isalpha, cell.text)) > 2]
        if not worded or topic == "aside" or lead.binds is False:
            return None
        if row.asked and "weight" not in roles:
            return row.asked
        answerable = "answer" in roles and (row.number or not self._numbered)
        if row.coded or answerable or (row.asked and len(row.asked.text.split()) > 8):
            questions = [cell for cell in worded if "?" in cell.text]
            return row.asked or max(questions or worded, key=lambda cell: len(cell.text))
        if ("other" in roles and "weight" not in roles) or self._cues.total.starts(
            fold(block.text)
        ):
            return None
        wanted = lead.binds or "weight" in roles or self._by_structure
        wanted = wanted or (topic in ("work", None) and "detail" in roles)
        wanted = wanted or (topic == "work" and bool(roles) and not block.place.sheet)
        if not wanted or any(len(cell.text.split()) > 60 for cell in worded):
            return None
        text = " | ".join(cell.text for cell in row.content)
        return Cell(text=text, address=worded[0].address)

    def _whole_cell(self, block: Block, cell: Cell, row: Row, lead: _Lead) -> None:
        cues, topic = self._cues, self._topic()
        marker, text = split_marker(cell.text)
        sentences = split_sentences(text) or [cell.text]
        wordings = [self._grammar.read(sentence) for sentence in sentences]
        at = next((at for at, wording in enumerate(wordings) if wording.binds), 0)
        wording = wordings[at]
        kind = kind_of(sentences[at], wording, topic, cues)
        asks = cues.column_question.search(fold(cell.column)) or "?" in text
        asks = asks or ("answer" in self._roles and not row.asked and wording.force != "duty")
        if asks or (row.coded and not self._roles and block.place.sheet and not wording.binds):
            kind = "question"
        elif "answer" in self._roles and row.number and kind in ("instruction", "term"):
            kind = "question" if wording.force == "order" else "work"  # it has a box to fill
        elif not wording.binds:
            scored = "weight" in self._roles and "answer" not in self._roles
            above = lead.kind if lead.binds else _TOPIC_KINDS.get(topic, "work")
            kind = "criterion" if scored else item_kind(text, above, topic, cues)
        theirs = wording.force == "theirs" and wording.party == "buyer" and not asks
        self._found.append(
            Finding(
                text or cell.text,
                _place(block, cell),
                "no" if theirs else "yes",
                wording,
                topic,
                row.number or (marker and marker.number and tidy_number(marker.number)) or None,
                self._context(row.label),
                lead.text if lead.open and lead.binds and not wording.binds else "",
                row.strength or wording.strength or "must",
                kind,
            )
        )

    def _cell_prose(self, block: Block, cell: Cell, row: Row) -> None:
        """Read a cell as a small document of its own."""
        nesting, place, blocks = Nesting(), _place(block, cell), []
        for line in cell.text.splitlines():
            marker, text = split_marker(line)
            if marker and text:
                level, number = nesting.level(marker, 0), tidy_number(marker.number or "")
                blocks.append(
                    Block(kind="item", text=text, place=place, level=level, number=number)
                )
            else:
                blocks.append(Block(kind="paragraph", text=line, place=place))
        first, self._leads = len(self._found), []
        for inner, following in zip(blocks, [*blocks[1:], None], strict=True):
            self._prose(inner, following, row)
        for finding in self._found[first:]:
            finding.number = row.number or finding.number

    def _topic(self) -> str | None:
        return self._headings[-1].topic if self._headings else None

    def _context(self, *more: str) -> str:
        above = [*(h.text for h in self._headings), *(lead.text for lead in self._leads), *more]
        return " > ".join(filter(None, above))


def _place(block: Block, cell: Cell) -> Place:
    return block.place.model_copy(update={"cell": cell.address}) if cell.address else block.place


def _full_number(above: str | None, own: str | None) -> str | None:
    """ "(a)" under 3.2 is 3.2(a)."""
    if not own or not above or is_dotted(own) or len(above) > 30:
        return own
    return f"{above}({own.strip('()')})"
