"""A line of text on a printed page."""

from dataclasses import dataclass


@dataclass(slots=True)
class Line:
    text: str
    left: float
    right: float
    y: float  # of the baseline, upwards from the foot of the page
    size: float
    bold: bool = False
    page: int = 0
    row: float | None = None  # in a table, the height of the row's top
    column: int = 0
    limit: float = 0  # the right edge that the line wraps at
    parts: "tuple[Line, ...] | None" = None  # its pieces, if it has wide gaps; None on a scan
