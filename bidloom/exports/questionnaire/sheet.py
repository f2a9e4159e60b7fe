"""One worksheet: which cells a person could type in, and typing in them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from lxml import etree  # type: ignore[import-untyped]

_ADDRESS = re.compile(r"([A-Z]{0,3})(\d{0,7})")
_ESCAPE_LIKE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")
_LAST_ROW, _LAST_COLUMN = 1_048_576, 16_384


class At(NamedTuple):
    """A cell's position, counted from 1."""

    row: int
    column: int

    @classmethod
    def of(cls, address: str) -> "At":
        """A part that the address leaves out, as in "C" or "12", is 0."""
        found = _ADDRESS.fullmatch(address.replace("$", "").upper())
        letters, digits = found.groups() if found else ("", "")
        column = 0
        for letter in letters:
            column = column * 26 + ord(letter) - 64
        return cls(int(digits or 0), column)

    def __str__(self) -> str:
        letters, column = "", self.column
        while column:
            column, letter = divmod(column - 1, 26)
            letters = chr(65 + letter) + letters
        return f"{letters}{self.row}"


class Area(NamedTuple):
    first: At
    last: At

    @classmethod
    def of(cls, reference: str) -> "Area":
        start, _, end = reference.partition(":")
        first, last = At.of(start), At.of(end or start)
        if not any(first) or not any(last):  # a formula, not a range
            return cls(At(1, 1), At(0, 0))
        return cls(
            At(first.row or 1, first.column or 1),
            At(last.row or _LAST_ROW, last.column or _LAST_COLUMN),
        )

    def holds(self, at: At) -> bool:
        first, last = self
        return first.row <= at.row <= last.row and first.column <= at.column <= last.column


class Areas[T]:
    """Finds the area around a cell. Sheets have one merge or rule a row, so scanning is slow."""

    _BAND = 8  # rows

    def __init__(self, areas: Iterator[tuple[Area, T]], rows: int) -> None:
        self._bands: dict[int, list[tuple[Area, T]]] = defaultdict(list)
        for area, value in areas:
            last = min(area.last.row, rows + 1)
            for band in range(area.first.row // self._BAND, last // self._BAND + 1):
                self._bands[band].append((area, value))

    def around(self, at: At) -> T | None:
        near = self._bands.get(at.row // self._BAND, ())
        return next((value for area, value in near if area.holds(at)), None)


class Rule(NamedTuple):
    """A data validation."""

    kind: str
    operator: str
    formulas: list[str]


def is_on(flag: str | None) -> bool:
    return flag in ("1", "true")


class Sheet:
    def __init__(
        self,
        name: str,
        root: etree._Element,
        values: Sequence[Sequence[object]],
        unlocked: frozenset[str],
    ) -> None:
        self.name = name
        self.root = root
        self.changed = False
        self.width = max(map(len, values), default=0)
        self._values = values
        self._unlocked = unlocked
        self._namespace = etree.QName(root).namespace
        self._protected = any(is_on(p.get("sheet")) for p in root.iterfind("{*}sheetProtection"))

    def text(self, at: At) -> str:
        """What the cell showed when the buyer saved the file."""
        row = self._values[at.row - 1] if 0 < at.row <= len(self._values) else ()
        return str(row[at.column - 1]).strip() if 0 < at.column <= len(row) else ""

    def texts(self, reference: str) -> list[str]:
        first, last = Area.of(reference)
        return [
            text
            for row in range(first.row, min(last.row, len(self._values)) + 1)
            for column in range(first.column, min(last.column, self.width) + 1)
            if (text := self.text(At(row, column)))
        ]

    def merged(self, at: At) -> Area:
        return self._merges.around(at) or Area(at, at)

    def rule(self, at: At) -> Rule | None:
        return self._rules.around(at)

    def is_free(self, at: At) -> bool:
        """Empty, in view, and open to typing."""
        cell, column = self._cell(at), self._column(at)
        return not (
            at.row not in self._rows
            or at.column > _LAST_COLUMN
            or self.text(at)
            or (cell is not None and cell.find("{*}f") is not None)
            or self._arrays.around(at)
            or self.merged(at).first != at
            or (column is not None and is_on(column.get("hidden")))
            or (self._protected and self._style(at) not in self._unlocked)
        )

    def write(self, at: At, text: str) -> None:
        """Stores an inline string, which Excel never reads as a formula."""
        row, cell = self._rows[at.row], self._cell(at)
        if cell is None:
            cell = row.makeelement(self._tag("c"), r=str(at), s=self._style(at))
            before = sum(At.of(c.get("r", "")) < at for c in row.iterfind("{*}c"))
            row.insert(before, cell)
            row.attrib.pop("spans", "")
        del cell[:]
        cell.set("t", "inlineStr")
        content = etree.SubElement(etree.SubElement(cell, self._tag("is")), self._tag("t"))
        content.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
        content.text = _ESCAPE_LIKE.sub("_x005F_", text)
        if not is_on(row.get("customHeight")):
            row.attrib.pop("ht", "")  # the row then grows to fit, as it does under typing
        self.changed = True

    def _tag(self, name: str) -> etree.QName:
        return etree.QName(self._namespace, name)

    def _cell(self, at: At) -> etree._Element | None:
        row, address = self._rows.get(at.row), str(at)
        cells = () if row is None else row.iterfind("{*}c")
        return next((cell for cell in cells if cell.get("r") == address), None)

    def _column(self, at: At) -> etree._Element | None:
        return next((e for span, e in self._columns if at.column in span), None)

    def _style(self, at: At) -> str:
        """A cell that the file leaves out takes its row's style, or else its column's."""
        cell, row, column = self._cell(at), self._rows[at.row], self._column(at)
        if cell is not None:
            return str(cell.get("s", "0"))
        if is_on(row.get("customFormat")):
            return str(row.get("s", "0"))
        return "0" if column is None else column.get("style", "0")

    @cached_property
    def _columns(self) -> list[tuple[range, etree._Element]]:
        return [
            (range(int(column.get("min", 0)), int(column.get("max", 0)) + 1), column)
            for column in self.root.iterfind("{*}cols/{*}col")
        ]

    @cached_property
    def _rows(self) -> dict[int, etree._Element]:
        """Rows by number. Positions are optional in the format, so missing ones are added."""
        rows, number = {}, 0
        for row in self.root.iterfind("{*}sheetData/{*}row"):
            number = int(row.get("r", number + 1))
            rows[number] = row
            row.set("r", str(number))
            previous = ""
            for cell in row.iterfind("{*}c"):
                previous = cell.get("r") or str(At(number, At.of(previous).column + 1))
                cell.set("r", previous)
        return rows

    @cached_property
    def _merges(self) -> Areas[Area]:
        return self._areas("{*}mergeCells/{*}mergeCell")

    @cached_property
    def _arrays(self) -> Areas[Area]:
        return self._areas("{*}sheetData/{*}row/{*}c/{*}f[@t='array']")

    def _areas(self, path: str) -> Areas[Area]:
        areas = (Area.of(element.get("ref", "")) for element in self.root.iterfind(path))
        return Areas(((area, area) for area in areas), len(self._values))

    @cached_property
    def _rules(self) -> Areas[Rule]:
        """Rules that read another sheet are kept apart, in an extension with its own shape."""
        return Areas(
            (
                (Area.of(reference), rule)
                for element in self.root.iter("{*}dataValidation")
                if (rule := _rule(element)).kind != "none"
                for reference in (element.get("sqref") or element.findtext("{*}sqref", "")).split()
            ),
            len(self._values),
        )


def _rule(element: etree._Element) -> Rule:
    formulas = element.iter("{*}formula1", "{*}formula2")
    return Rule(
        element.get("type", "none"),
        element.get("operator", "between"),
        ["".join(map(str, formula.itertext())).strip().lstrip("=") for formula in formulas],
    )
