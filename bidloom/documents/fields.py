"""Reads what was typed into a PDF's form fields, which is no part of the page's text."""

from collections.abc import Iterator
from ctypes import POINTER, c_ushort, cast, create_string_buffer
from typing import Any

import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from bidloom.documents.forms import nearest_label
from bidloom.documents.line import Line

_TYPED = (pdfium.FPDF_FORMFIELD_TEXTFIELD, pdfium.FPDF_FORMFIELD_COMBOBOX)
_SIZE = 10
_MAX_FIELDS = 1000  # on a page


def field_values(page: Any, number: int) -> Iterator[Line]:
    if not page.formenv:
        return
    form, box = page.formenv.raw, pdfium.FS_RECTF()
    for index in range(min(pdfium.FPDFPage_GetAnnotCount(page.raw), _MAX_FIELDS)):
        field = pdfium.FPDFPage_GetAnnot(page.raw, index)
        shown = not pdfium.FPDFAnnot_GetFlags(field) & pdfium.FPDF_ANNOT_FLAG_HIDDEN
        typed = shown and pdfium.FPDFAnnot_GetFormFieldType(form, field) in _TYPED
        text = _value(form, field) if typed else ""
        pdfium.FPDFAnnot_GetRect(field, box)
        pdfium.FPDFPage_CloseAnnot(field)
        if text:
            y = max(box.bottom + 2, box.top - 1.6 * _SIZE)
            yield Line(text, box.left, box.right, y, _SIZE, page=number)


def _value(form: Any, field: Any) -> str:
    size = pdfium.FPDFAnnot_GetFormFieldValue(form, field, None, 0)
    buffer = create_string_buffer(size)
    pdfium.FPDFAnnot_GetFormFieldValue(form, field, cast(buffer, POINTER(c_ushort)), size)
    return " ".join(buffer.raw[:-2].decode("utf-16-le", "replace").split())


def filled_in(lines: list[Line], values: list[Line]) -> list[Line]:
    """Each value joins the label to its left or above it, or else stands last."""
    spots, loose = [(line.left, -line.y) for line in lines], []
    for value in values:
        beside = [
            (line.left, at)
            for at, line in enumerate(lines)
            if abs(line.y - value.y) < 0.7 * _SIZE and line.left < value.left
        ]
        at = max(beside)[1] if beside else nearest_label((value.left, -value.y), spots, _SIZE)
        if at is None:
            loose.append(value)
        else:
            lines[at].text, lines[at].parts = f"{lines[at].text.rstrip(':_ ')}: {value.text}", None
    return [*lines, *loose]
