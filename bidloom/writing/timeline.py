"""The timeline table: phases from the library, and dates from people. Another project's
dates are never ours."""

import re
from collections.abc import Iterable

from bidloom.library.model import Passage
from bidloom.text.figures import figures
from bidloom.writing.model import Line
from bidloom.writing.stock import Stock

COLUMNS = ("Phase", "What happens", "When")
_NUMBER = re.compile(r"(?:(?:phase|stage|milestone|step) ?)?#?\d+\b[.:)]? ?[–-]? ?", re.I)
_NAMED = re.compile(r"([^:.|]{3,40})[:.] (.{20,})")


def phase(row: str) -> tuple[str, str] | None:
    """The name and the description in a table row, or in a line like "Build: we ..."."""
    cells = [cell for raw in row.split(" | ") if (cell := _unnumbered(raw))]
    if len(cells) == 1 and (named := _NAMED.fullmatch(cells[0])):
        cells = list(named.groups())
    if len(cells) < 2 or len(cells[0].split()) > 5 or figures(cells[0]):
        return None
    description = max(cells[1:], key=len)
    return (cells[0], description) if 4 <= len(description.split()) <= 50 else None


def _unnumbered(cell: str) -> str:
    number = _NUMBER.match(cell)
    rest = cell[number.end() :] if number else cell
    return rest if not rest or rest[0].isupper() else cell


def phases(passages: Iterable[Passage], stock: Stock) -> list[Line]:
    """The first complete set of phases that is not particular to another project. The firm's
    standard method comes before any one bid's."""
    plans: dict[tuple[str, str], list[Line | None]] = {}
    for passage in sorted(passages, key=lambda passage: passage.case is not None):
        for row in passage.answer.splitlines():
            if found := phase(row):
                general = not stock.is_particular(". ".join(found), passage)
                line = Line(source=passage.id, quote=row, use="phase") if general else None
                plans.setdefault((passage.document, passage.heading), []).append(line)
    whole = (rows for rows in plans.values() if 3 <= len(rows) <= 8 and all(rows))
    return [line for line in next(whole, []) if line]
