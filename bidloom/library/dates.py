"""When a document was written, as far as it says so."""

import calendar
import re

from bidloom.documents.model import Block, Document

_OPENING = 15  # blocks
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_MONTH = rf"(?P<name>{_MONTHS.replace(' ', '|')})(?:[a-z]{{0,3}}(?:ary|ber)|ch|il|e|y|ust|t)?\.?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_SPELLINGS = [
    re.compile(rf"(?<![\w:]){pattern}(?!\d)", re.I)
    for pattern in (
        rf"{_YEAR}[-/.](?P<month>0?[1-9]|1[0-2])(?:[-/.]{_DAY})?",
        rf"{_MONTH} {_DAY},? {_YEAR}",
        rf"(?:{_DAY}[ -])?{_MONTH},?[ -]{_YEAR}",
        rf"(?:\d\d?[-/.]\d\d?[-/.])?{_YEAR}",  # 03/04/2024 is sure of its year alone
    )
]
_DATED = re.compile(
    r"^(effective|issued|published|submitted|dated?|revised|reviewed|updated|last (updated|reviewed"
    r"|revised|modified)|(effective|issue|submission|revision|publication) date)"
    r"( on| from)?[ :|]+(?=\d|[A-Z][a-z]+\.?,? \d)",
    re.I,
)


def date_in(text: str, *, exact: bool = False) -> str | None:
    """The date in `text`, as YYYY-MM-DD, YYYY-MM or YYYY."""
    for spelling in _SPELLINGS:
        if found := (spelling.fullmatch(text.strip()) if exact else spelling.search(text)):
            parts = found.groupdict()
            year, day = int(parts["year"]), int(parts.get("day") or 0)
            name = parts.get("name")
            month = (
                _MONTHS.split().index(name.lower()) + 1 if name else int(parts.get("month") or 0)
            )
            if month and day > calendar.monthrange(year, month)[1]:
                return None
            return "-".join(f"{part:02}" for part in (year, month, day) if part)
    return None


def date_of(document: Document) -> str | None:
    """The latest date that the opening lines give as the document's own."""
    return max(filter(None, map(_dated, document.blocks[:_OPENING])), default=None)


def datelines(document: Document) -> set[int]:
    """The positions of blocks that only date the document, and so say nothing to cite."""
    opening = enumerate(document.blocks[:_OPENING])
    return {at for at, block in opening if len(block.text.split()) < 12 and _dated(block)}


def _dated(block: Block) -> str | None:
    cells = (f"{cell.column} {cell.text}" for cell in block.cells)
    for text in (*re.split(r"\n|(?<=\.) |[·•;] ", block.text[:400]), *cells):
        if _DATED.match(text) and (date := date_in(text[:60])):
            return date
    return date_in(block.text[:40], exact=True) if block.kind == "paragraph" else None
