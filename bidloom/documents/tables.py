"""Finds a table's column headings, wherever they stand, and names each cell by them."""

import re
from collections.abc import Sequence

from bidloom.documents.builder import Builder, clean
from bidloom.documents.model import Cell

_COLUMN_WORDS = """# id no nº n° nr ref reference item number code question questions requirement
requirements description specification specifications criteria criterion answer answers response
responses comment comments note notes guidance information category section area domain topic
priority weight weighting points score compliance comply compliant evidence deliverable deliverables
event activity milestone date type status details control feature quantity unit price task mandatory
yes/no y/n pregunta preguntas requisito requisitos requerimiento descripción respuesta observaciones
comentarios criterio criterios puntos cumple fecha prioridad cantidad código frage antwort
definition meaning rating output outputs factor etapa actividad definición
anforderung réponse exigence"""
_COLUMN = frozenset(_COLUMN_WORDS.split())
_WORD = re.compile(r"[\w#°]+(?:/no?\b)?")


class Table:
    """Takes rows in order. A later row of headings replaces the earlier one."""

    def __init__(self, builder: Builder, sheet: str | None = None) -> None:
        self._builder, self._sheet = builder, sheet
        self._columns: dict[int, str] = {}
        self._started = False

    def add(self, texts: Sequence[str], *, header: bool = False, row: int | None = None) -> None:
        """`header` is the format's own word for it; `row` gives the cells addresses."""
        filled = {at: text for at, raw in enumerate(texts) if raw and (text := _cell_text(raw))}
        if not filled:
            return
        header = header or self._is_header(list(filled.values()), len(texts))
        if header:
            self._columns = {at: clean(text) for at, text in filled.items()}
        self._started |= len(filled) > 1 or len(texts) == 1
        cells = tuple(
            Cell(
                text=text,
                column=self._columns.get(at, ""),
                address=address(at, row) if row else None,
            )
            for at, text in filled.items()
        )
        self._builder.add_row(cells, header, self._sheet)

    def _is_header(self, texts: list[str], width: int) -> bool:
        if any(len(text) > 90 for text in texts) or any(t[-1] == ":" for t in texts[:1]):
            return False
        words = [_WORD.findall(text.lower()) for text in texts]
        if any(cell and all(word.isdigit() for word in cell) for cell in words):
            return False
        exact = sum(0 < len(cell) <= 2 and cell[-1] in _COLUMN for cell in words)
        named = sum(len(cell) <= 6 and not _COLUMN.isdisjoint(cell) for cell in words)
        if len(texts) == 1:
            return width == 1 and not self._started and exact == 1
        if any(char.isdigit() for char in texts[0]) or any(
            text[-1] in ".?" and len(text.split()) > 3 for text in texts
        ):
            return False
        if self._started:
            return (exact >= 2 or not self._columns) and exact >= 1 and 2 * named > len(texts)
        plain = not any(char.isdigit() for text in texts for char in text)
        return named >= 2 or (plain and (exact >= 1 or len(texts) >= 3))


def _cell_text(raw: str) -> str:
    return "\n".join(line for part in raw.splitlines() if (line := clean(part)))


def address(column: int, row: int) -> str:
    return f"{_letters(column)}{row}"


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)
