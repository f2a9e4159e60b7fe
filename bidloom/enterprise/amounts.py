"""Reads money and quantities as spreadsheets show them, and never guesses at 1,250."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from bidloom.errors import BadInput

SIGN = r"[A-Z]{3}|[A-Z]{0,2}[$£€¥]"
_AMOUNT = re.compile(rf"([-−]?)({SIGN})?\s?([-−]?)([\d.,'’\s]{{1,30}}?)\s?({SIGN})?")
_SPELLINGS = {
    mark: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}})(?:[{mark}]\d+)?"
    )
    for mark, group in ((".", r",'’\s"), (",", r".'’\s"))
}
_CODES = {"£": "GBP", "€": "EUR"}


class Amount(NamedTuple):
    value: Decimal
    currency: str  # a code where the sign settles it; "" for a bare number


class Amounts:
    """The numbers of one file. Those that can be read only one way show how to read the rest."""

    def __init__(self, values: Iterable[str | Decimal], decimal: str | None, table: str) -> None:
        self._table = table
        readings = (_readings(value) for value in values if isinstance(value, str))
        shown = {decimal} if decimal else {next(iter(r)) for r in readings if len(r) == 1}
        self._mark = shown.pop() if len(shown) == 1 else None
        self._stated = decimal

    def read(self, value: str | Decimal, where: str) -> Amount:
        if isinstance(value, Decimal):
            return Amount(value, "")
        if not value:
            raise BadInput(f"{where}: a number is missing")
        readings = _readings(value)
        if self._mark in readings:
            return readings[self._mark]
        if not readings or self._stated:
            raise BadInput(f"{where}: “{value}” is not a number")
        if len(set(readings.values())) > 1:
            raise BadInput(
                f"{where}: “{value}” could be {readings['.'].value} or {readings[','].value}. "
                f'Set decimal = "." or "," under [{self._table}] in the enterprise file'
            )
        return next(iter(readings.values()))


def _readings(text: str) -> dict[str, Amount]:
    """By decimal mark."""
    found = _AMOUNT.fullmatch(text.strip())
    if not found or not found[4].strip():
        return {}
    number, sign = found[4].strip(), found[2] or found[5] or ""
    minus = "-" if found[1] or found[3] else ""
    return {
        mark: Amount(
            Decimal(minus + re.sub(rf"[^\d{mark}]", "", number).replace(",", ".")),
            _CODES.get(sign, sign),
        )
        for mark, spelling in _SPELLINGS.items()
        if spelling.fullmatch(number)
    }
