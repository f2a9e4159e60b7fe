"""Finds tables that have no rules, from text that stands side by side, row after row."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from bidloom.documents.line import Line
from bidloom.documents.markers import split_marker

_CELL_LINES = 14  # a taller cell is a column of the page
_CELLS = 6  # fewer, in all, is a letterhead or a place to sign


class _Row(NamedTuple):
    start: int  # among the page's lines
    end: int
    cells: list[list[Line]]


def with_unruled_tables(page: list[Line]) -> list[Line]:
    """The page, with the lines of such tables cut into cells and given a row and a column."""
    runs: list[list[_Row]] = []
    for row in _rows(page):
        if runs and runs[-1][-1].end == row.start and _adjoins(runs[-1][-1], row):
            runs[-1].append(row)
        else:
            runs.append([row])
    lines, done = list[Line](), 0
    for rows in runs:
        columns = _columns(rows)
        if len(rows) > 1 and len(columns) > 1 and sum(len(row.cells) for row in rows) >= _CELLS:
            lines += [*page[done : rows[0].start], *_placed(rows, columns)]
            done = rows[-1].end
    return [*lines, *page[done:]]


def _rows(page: list[Line]) -> Iterator[_Row]:
    """Files give a table cell by cell, so the text steps right without stepping down."""
    start, cells = 0, list[list[Line]]()
    for at, line in enumerate([*page, None]):
        parts = line.parts if line and line.row is None else None
        pieces = [] if line is None or parts is None else list(parts or [line])
        if pieces and cells and _is_beside(cells[-1], pieces[0]):
            cells.append([pieces[0]])
        elif pieces and cells and _is_below(cells, pieces[0]):
            cells[-1].append(pieces[0])
        else:
            if _is_tabular(cells):
                yield _Row(start, at, cells)
            start, cells = at, [pieces[:1]] if pieces else []
        cells += ([piece] for piece in pieces[1:])


def _is_beside(cell: list[Line], line: Line) -> bool:
    return line.y > cell[-1].y - 0.8 * line.size and all(line.left > each.right for each in cell)


def _is_below(cells: list[list[Line]], line: Line) -> bool:
    last = cells[-1][-1]
    inside = len(cells) == 1 or line.left > max(each.right for each in cells[-2])
    step = 1.5 if len(cells) == 1 else 2.6  # a later cell may hold several paragraphs
    return inside and 0 < last.y - line.y < step * line.size and line.left < last.right


def _is_tabular(cells: list[list[Line]]) -> bool:
    """A clause's number, with its text hanging beside it, is no table."""
    if len(cells) < 2 or any(len(cell) > _CELL_LINES for cell in cells):
        return False
    marker, rest = split_marker(f"{cells[0][0].text} Words")
    return len(cells) > 2 or not marker or rest != "Words"


def _adjoins(above: _Row, row: _Row) -> bool:
    foot = min(cell[-1].y for cell in above.cells)
    return 0 < foot - max(cell[0].y for cell in row.cells) < 4 * row.cells[0][0].size


def _columns(rows: list[_Row]) -> list[tuple[float, float]]:
    """The stretches of the page's width that the text covers."""
    columns: list[tuple[float, float]] = []
    lines = (line for row in rows for cell in row.cells for line in cell)
    for left, right in sorted((line.left, line.right) for line in lines):
        if columns and left <= columns[-1][1]:
            columns[-1] = (columns[-1][0], max(right, columns[-1][1]))
        else:
            columns.append((left, right))
    return columns


def _placed(rows: list[_Row], columns: list[tuple[float, float]]) -> Iterator[Line]:
    lefts = [left for left, _ in columns]
    for row in rows:
        top = max(cell[0].y for cell in row.cells)
        for line in (line for cell in row.cells for line in cell):
            column = bisect(lefts, line.left) - 1
            yield replace(line, row=top, column=column, limit=columns[column][1])
