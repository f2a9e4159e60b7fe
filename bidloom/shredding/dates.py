"""Finds full dates in text, and settles 03/04/2027 by the rest of the document or not at all."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from typing import Literal, NamedTuple

from bidloom.shredding.cues import Cues

type Order = Literal["day first", "month first"]

_DAY = r"(\d{1,2})(?:st|nd|rd|th|º|°)?"
_MONTH = r"([^\W\d]{3,10})\.?"
_YEAR = r"((?:19|20)\d\d)"
_DATE = re.compile(
    rf"(?<![\w./-])(?:{_YEAR}[-/.](\d\d?)[-/.](\d\d?)"
    rf"|(\d\d?)(?P<mark>[-/.])(\d\d?)(?P=mark)((?:19|20)\d\d|(?<![.])\d\d)"
    rf"|{_DAY}(?: (?:day )?of | de |[ /-])?{_MONTH}(?:,? |,| del? |[/-])((?:19|20)\d\d|(?<=-)\d\d)"
    rf"|{_MONTH} {_DAY}(?: ?, ?| | de ){_YEAR})(?![\d/]|[.-]\d)"
)
HAS_DATE = re.compile(r"(?:19|20)\d\d|\d[/-]\w{1,3}[/-]\d\d")


class Mention(NamedTuple):
    start: int
    end: int
    readings: dict[Order, date]  # two that differ when the date is ambiguous
    spelled: Order | None = None

    def on(self, order: Order | None) -> date | None:
        if len(set(self.readings.values())) == 1:
            return next(iter(self.readings.values()))
        return self.readings[order] if order else None


def mentions(folded: str, cues: Cues) -> Iterator[Mention]:
    for found in _DATE.finditer(folded):
        parts = [part for part in found.groups() if part and part not in "-/."]
        first, second, third = parts
        spelled: Order | None = None
        if found[1]:
            options = {"day first": (first, second, third), "month first": (first, second, third)}
        elif found["mark"]:
            options = {"day first": (third, second, first), "month first": (third, first, second)}
        else:
            spelled = "day first" if first.isdigit() else "month first"
            day, name = (first, second) if first.isdigit() else (second, first)
            options = {spelled: (third, str(cues.months.position(name) or 0), day)}
        orders: tuple[Order, ...] = ("day first", "month first")
        readings = {o: day_ for o in orders if o in options and (day_ := _date(*options[o]))}
        if readings:
            yield Mention(found.start(), found.end(), readings, spelled)


def order_of(found: Iterable[Mention], cues: Cues) -> Order | None:
    """Dates such as 25/03 decide; failing those, how the document writes dates in words."""
    proven, spelled = set[Order](), set[Order]()
    for mention in found:
        if mention.spelled:
            spelled.add(mention.spelled)
        elif len(mention.readings) == 1:
            proven.update(mention.readings)
    orders: set[Order] = proven or ({"day first"} if cues.day_first else spelled)
    return orders.pop() if len(orders) == 1 else None


def _date(year: str, month: str, day: str) -> date | None:
    try:
        return date(int(year) + (2000 if len(year) == 2 else 0), int(month), int(day))
    except ValueError:
        return None
