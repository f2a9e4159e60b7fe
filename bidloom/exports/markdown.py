"""The buyer's copy, as Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from urllib.parse import quote

from bidloom.writing.model import Part, Section, Sentence
from bidloom.writing.proposal import (
    CHECKLIST_TITLE,
    COMPLIANCE_TITLE,
    DRAFT_MARK,
    SOURCES_TITLE,
    Compliance,
    Proposal,
    Source,
)

_INLINE = re.compile(r"[\\`*\[\]<|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|#(?=#* *$)")
_BLOCK = re.compile(r"^(?:\d{1,9}(?=[.)](?: |$))|(?=[#>+=-]))")


def escape(text: str) -> str:
    """Text that stays text, on one line, wherever it is put."""
    plain = _INLINE.sub(lambda found: "\\" + found[0], " ".join(text.split()))
    return _BLOCK.sub(lambda found: found[0] + "\\", plain)


def render_markdown(proposal: Proposal, *, draft: bool = False) -> str:
    blocks = [f"# {escape(proposal.title)}"]
    if draft:
        blocks.append(f"**{DRAFT_MARK}**")
    if proposal.customer or proposal.firm:
        blocks.append(escape(proposal.byline))
    if proposal.notices:
        blocks.append("> " + escape(" ".join(proposal.notices)))
    for section in proposal.sections:
        blocks += _section(section)
    blocks += [*_compliance(proposal), *_checklist(proposal), *_sources(proposal.sources)]
    return "\n\n".join(blocks) + "\n"


def _section(section: Section) -> Iterator[str]:
    yield f"## {escape(section.title)}"
    if section.notice:
        yield f"> {escape(section.notice)}"
    for is_list, run in groupby(section.parts, lambda part: part.kind == "bullet"):
        yield ("\n" if is_list else "\n\n").join(map(_part, run))


def _part(part: Part) -> str:
    if part.kind == "table":
        return _table([[_prose([cell]) for cell in row] for row in part.rows])
    return {"heading": "### ", "bullet": "- ", "paragraph": ""}[part.kind] + _prose(part.sentences)


def _prose(sentences: Sequence[Sentence]) -> str:
    """Sentences in a row from one source share a mark."""
    runs = groupby(sentences, lambda s: list(dict.fromkeys(c.source for c in s.citations)))
    return " ".join(" ".join([*map(_sentence, run), *_marks(cited)]) for cited, run in runs)


def _sentence(sentence: Sentence) -> str:
    text = sentence.text
    if sentence.kind == "gap" and text.startswith("[") and text.endswith("]"):
        return f"**[{escape(text[1:-1])}]**"
    return escape(text)


def _marks(sources: Sequence[str]) -> list[str]:
    return [f"[{', '.join(sources)}]"] if sources else []


def _table(rows: Iterable[Sequence[str]]) -> str:
    header, *body = rows
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body))


def _compliance(proposal: Proposal) -> Iterator[str]:
    if not proposal.compliance:
        return
    titles = {section.id: section.title for section in proposal.sections}
    rows = [["Ref.", "Requirement", "Status", "Section", "Sources"]]
    for row, wording in zip(proposal.compliance, _wordings(proposal.compliance), strict=True):
        section = titles.get(row.section or "", "")
        cells = [row.reference, wording, row.status_label, section, ", ".join(row.sources)]
        rows.append(list(map(escape, cells)))
    yield from (f"## {COMPLIANCE_TITLE}", proposal.coverage, _filled(rows))


def _checklist(proposal: Proposal) -> Iterator[str]:
    if not proposal.checklist and not proposal.key_facts:
        return
    yield f"## {CHECKLIST_TITLE}"
    if proposal.key_facts:
        yield "\n".join(f"- {name}: {value}" for name, value in proposal.key_facts)
    if proposal.checklist:
        rows = [["Ref.", "Instruction or term", "Status", "Our response"]]
        for row, wording in zip(proposal.checklist, _wordings(proposal.checklist), strict=True):
            rows.append(list(map(escape, (row.reference, wording, row.status_label, row.answer))))
        yield _filled(rows)


def _wordings(rows: Sequence[Compliance]) -> Iterator[str]:
    """A lead-in is given once, with the first of its items."""
    for _, run in groupby(rows, lambda row: row.lead_in):
        first, *rest = run
        yield first.wording
        yield from (f"… {row.text}" if row.lead_in else row.text for row in rest)


def _filled(rows: list[list[str]]) -> str:
    """A table without its empty columns."""
    columns = (column for column in zip(*rows, strict=True) if any(column[1:]))
    return _table(zip(*columns, strict=True))


def _sources(sources: Sequence[Source]) -> Iterator[str]:
    if sources:
        yield f"## {SOURCES_TITLE}"
        yield "\n".join(f"- [{s.id}] {escape(s.label)}{_link(s)}" for s in sources)


def _link(source: Source) -> str:
    if source.tier != "web" or not (source.url or "").startswith(("https://", "http://")):
        return ""
    return f" <{quote(source.url or '', safe=":/?#@!$&'()*+,;=%")}>"
