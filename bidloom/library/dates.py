"""When a document was written, as far as it says so."""

import calendar
import re

from bidloom.documents.model import Document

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
    r"|revised|modified)|(effective|issue|submission|revision|publication) date)\b",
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
    dates = []
    for block in document.blocks[:15]:
        cells = (f"{cell.column} {cell.text}" for cell in block.cells)
        for text in (*re.split(r"\n|(?<=\.) |[·•;] ", block.text[:400]), *cells):
            if _DATED.match(text):
                dates.append(date_in(text[:60]))
            elif block.kind != "row":
                dates.append(date_in(text, exact=True))
    return max(filter(None, dates), default=None)
