"""Reads scanned pages with RapidOCR, from the optional `ocr` extra."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from bidloom.documents.line import Line


def is_installed() -> bool:
    return find_spec("rapidocr") is not None


def recogniser() -> Callable[[Any, float, int], list[Line]]:
    """A function from a page's pixels, their scale and its number to its lines."""
    settings = {"Global.log_level": "error", "Global.use_cls": False}
    return partial(_recognise, import_module("rapidocr").RapidOCR(params=settings))


def _recognise(engine: Any, pixels: Any, scale: float, page: int) -> list[Line]:
    result = engine(pixels)
    pieces = []
    for box, text in zip(result.boxes, result.txts, strict=True) if result.txts else ():
        left, right = float(box[:, 0].min()) / scale, float(box[:, 0].max()) / scale
        middle = (len(pixels) - float(box[:, 1].mean())) / scale
        if text.strip():
            # Box heights vary with the letters in them, so they say nothing about headings.
            pieces.append(Line(text.strip(), left, right, middle, 11, page=page))
    rows: list[list[Line]] = []
    for piece in sorted(pieces, key=lambda piece: -piece.y):
        if rows and rows[-1][0].y - piece.y < 5:
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [_joined(sorted(row, key=lambda piece: piece.left)) for row in rows]


def _joined(row: list[Line]) -> Line:
    first = row[0]
    first.text, first.right = " ".join(piece.text for piece in row), row[-1].right
    return first
