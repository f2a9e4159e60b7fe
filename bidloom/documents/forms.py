"""Pairs the values on a printed form with their labels, which the file stores apart."""

from collections import Counter
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

type Spot = tuple[float, float]  # from the left, from the top


class Box(NamedTuple):
    text: str
    font: str
    spot: Spot
    height: float


def nearest_label(value: Spot, labels: list[Spot], line_height: float) -> int | None:
    """The index of the label just above the value or to its left."""
    near = [
        (across + 4 * abs(down), at)
        for at, (x, y) in enumerate(labels)
        if -line_height / 2 <= (across := value[0] - x) <= 15 * line_height
        and -line_height / 8 <= (down := value[1] - y) <= 2 * line_height
    ]
    return min(near)[1] if near else None


def form_lines(boxes: list[Box]) -> Iterator[str]:
    """Boxes in reading order. Those in another font than the form's are what was filled in."""
    printed = Counter(box.font for box in boxes).most_common(1)[0][0]
    ordered = sorted(boxes, key=lambda box: box.spot[::-1])
    labels = [box for box in ordered if box.font == printed]
    spots, line_height = [box.spot for box in labels], median(box.height for box in boxes)
    values: dict[int | None, list[str]] = {}
    for box in (box for box in ordered if box.font != printed):
        label = None if "\n" in box.text else nearest_label(box.spot, spots, line_height)
        values.setdefault(label, []).extend(box.text.splitlines())
    for at, box in enumerate(labels):
        yield f"{box.text.rstrip(':')}: {' | '.join(values[at])}" if at in values else box.text
    yield from values.get(None, [])
