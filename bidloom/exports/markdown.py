"""The buyer's copy, as Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from urllib.parse import quote

from bidloom.exports.wording import checklist_rows, cited_runs, compliance_rows, public_link
from bidloom.writing.model import Part, Section, Sentence
from bidloom.writing.proposal import (
    CHECKLIST_TITLE,
    COMPLIANCE_TITLE,
    DRAFT_MARK,
    SOURCES_TITLE,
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
    if proposal.byline:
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
    runs = cited_runs(sentences)
    return " ".join(" ".join(filter(None, [*map(_sentence, run), mark])) for run, mark in runs)


def _sentence(sentence: Sentence) -> str:
    text = sentence.text
    if sentence.kind == "gap" and text.startswith("[") and text.endswith("]"):
        return f"**[{escape(text[1:-1])}]**"
    return escape(text)


def _table(rows: Iterable[Sequence[str]]) -> str:
    header, *body = rows
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body))


def _compliance(proposal: Proposal) -> Iterator[str]:
    if rows := compliance_rows(proposal):
        yield from (f"## {COMPLIANCE_TITLE}", proposal.coverage, _plain_table(rows))


def _checklist(proposal: Proposal) -> Iterator[str]:
    rows = checklist_rows(proposal)
    if rows or proposal.key_facts:
        yield f"## {CHECKLIST_TITLE}"
    if proposal.key_facts:
        yield "\n".join(f"- {name}: {value}" for name, value in proposal.key_facts)
    if rows:
        yield _plain_table(rows)


def _plain_table(rows: Iterable[Sequence[str]]) -> str:
    return _table(list(map(escape, row)) for row in rows)


def _sources(sources: Sequence[Source]) -> Iterator[str]:
    if sources:
        yield f"## {SOURCES_TITLE}"
        yield "\n".join(f"- [{s.id}] {escape(s.label)}{_link(s)}" for s in sources)


def _link(source: Source) -> str:
    url = public_link(source)
    return url and f" <{quote(url, safe=":/?#@!$&'()*+,;=%")}>"
