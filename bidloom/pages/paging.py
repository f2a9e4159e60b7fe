"""Long lists come a page at a time."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple


class Leaf[T](NamedTuple):
    items: Sequence[T]
    number: int
    of: int


def leaf[T](items: Sequence[T], number: int | None, size: int = 100) -> Leaf[T]:
    pages = max(1, ceil(len(items) / size))
    number = min(number or 1, pages)
    return Leaf(items[(number - 1) * size : number * size], number, pages)
