"""The proposal as blocks. The words come from the records, as those of `proposal.md` do."""

from collections.abc import Iterable, Iterator
from math import sqrt

from bidloom.exports.word.blocks import Block, Paragraph, Run, Table
from bidloom.exports.word.pages import text_width
from bidloom.writing.model import Part, Sentence
from bidloom.writing.proposal import (
    COMPLIANCE_TITLE,
    DRAFT_MARK,
    SOURCES_TITLE,
    Proposal,
)

DRAFT = Run(DRAFT_MARK, "BidDraftMark")
_COVER_DROP = 150  # points


def cover(proposal: Proposal, draft: bool) -> list[Block]:
    blocks: list[Block] = [
        Paragraph("Title", [Run(proposal.title)], space_before=_COVER_DROP),
        Paragraph("Subtitle", [Run(proposal.byline)]),
    ]
    for name, value in proposal.key_facts:
        blocks.append(Paragraph("BodyText", [Run(f"{name}: ", "Strong"), Run(value)]))
    if draft:
        blocks.append(Paragraph("BodyText", [DRAFT]))
    return blocks


def body(proposal: Proposal) -> list[Block]:
    blocks: list[Block] = []
    for section in proposal.sections:
        blocks.append(_heading(section.title, new_page=not blocks))
        if section.notice:
            blocks.append(Paragraph("BidNotice", [Run(section.notice)]))
        for part in section.parts:
            blocks += _part(part)
    titles = {section.id: section.title for section in proposal.sections}
    blocks.append(_heading(COMPLIANCE_TITLE, new_page=True))
    rows = [[[Run(text)] for text in ("Ref", "Requirement", "Status", "Section")]]
    for row in proposal.compliance:
        cells = (row.reference, row.wording, row.status_label, titles.get(row.section or "", ""))
        rows.append([[Run(text)] for text in cells])
    blocks.append(_table(rows))
    blocks.append(_heading(SOURCES_TITLE))
    for source in proposal.sources:
        blocks.append(Paragraph("BidSource", [Run(f"[{source.id}]\t{source.label}")]))
    return blocks


def _heading(title: str, new_page: bool = False) -> Paragraph:
    return Paragraph("Heading1", [Run(title)], new_page=new_page, keep_with_next=True)


def _part(part: Part) -> Iterator[Block]:
    if part.kind == "table":
        if any(part.rows):
            yield _table([[_runs([cell]) for cell in row] for row in part.rows])
    elif part.sentences:
        style = {"heading": "Heading2", "bullet": "ListBullet"}.get(part.kind, "BodyText")
        leads = part.kind == "heading" or all(s.kind == "label" for s in part.sentences)
        yield Paragraph(
            style, _runs(part.sentences), keep_with_next=leads and part.kind != "bullet"
        )


def _runs(sentences: Iterable[Sentence]) -> list[Run]:
    runs: list[Run] = []
    for sentence in sentences:
        if runs:
            runs.append(Run(" "))
        runs.append(Run(sentence.text, open=sentence.kind == "gap"))
        if cited := dict.fromkeys(citation.source for citation in sentence.citations):
            runs.append(Run(f" [{', '.join(cited)}]", "BidCitation"))
    return runs


def _table(rows: list[list[list[Run]]]) -> Table:
    """Columns share the page by how much they hold, and none is narrower than its words."""
    count = max(map(len, rows))
    rows = [row + [[]] * (count - len(row)) for row in rows]
    sample = rows[:: max(1, len(rows) // 200)]
    columns = [["".join(run.text for run in row[at]) for row in sample] for at in range(count)]
    least = [min(max(map(_widest_word, texts)) + 2, 12) for texts in columns]
    wanted = [max(map(len, texts)) * 0.55 + 2 for texts in columns]
    bulk = [sqrt(sum(map(len, texts)) + 1) for texts in columns]
    spare = max(_TABLE_EMS - sum(least), 0)
    widths = list(least)
    # Short columns are settled first, and what they do not need goes to the long ones.
    waiting = sorted(range(count), key=wanted.__getitem__)
    for done, at in enumerate(waiting):
        share = spare * bulk[at] / sum(bulk[other] for other in waiting[done:])
        extra = min(share, max(wanted[at] - least[at], 0))
        widths[at] += extra
        spare -= extra
    return Table(rows, [width / sum(widths) for width in widths])


_TABLE_EMS = 50  # the width of a page, in the size of table text


def _widest_word(text: str) -> float:
    return max(map(text_width, text.split()), default=0) * 1.1
