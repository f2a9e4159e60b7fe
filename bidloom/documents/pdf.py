"""Reads PDF files: each line of text with its position, size and weight."""

import re
import threading
from bisect import bisect, bisect_left
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_double, c_float, create_string_buffer
from typing import Any

import pypdfium2  # type: ignore[import-untyped]
import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from bidloom.documents import limits, ocr
from bidloom.documents.builder import Builder
from bidloom.documents.fields import field_values, filled_in
from bidloom.documents.line import Line
from bidloom.documents.lines import HYPHEN, LONE_DATE, add_pages
from bidloom.documents.rules import Box, Rules
from bidloom.errors import BadInput

# PDFium is not thread-safe, even across documents. Every object is closed under this lock.
_PDFIUM = threading.Lock()
_LINE = re.compile(rf"[^\s{HYPHEN}][^\r\n{HYPHEN}]*{HYPHEN}?")
_GAP = re.compile(r"(?<=\S) +(?=\S)")
_SPARSE = 200  # characters: a stamp or a footer on a scan has fewer
_ODD_SCANS = 0.1  # of the pages
_LETTER = 0.55  # of the type size: wider than the mean letter of prose
_TABLE_LINES = 10
_MAX_RULES = 3000  # more than this is a drawing
_OCR_PIXELS = 1800  # along the longer side


def read_pdf(data: bytes, builder: Builder) -> None:
    try:
        pages, scanned, pictured = _read_pages(data)
        if scanned:
            builder.notes.append(_read_scans(data, scanned, pages))
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise BadInput("it is protected by a password; send a copy without one") from error
        raise BadInput("it is damaged or was cut short") from error
    if pictured:
        builder.notes.append(f"Any text inside pictures was not read: {_ranges(pictured)}.")
    add_pages(pages, builder)


def _read_scans(data: bytes, scanned: list[int], pages: list[list[Line]]) -> str:
    """Fill in the scanned pages, and return the note that says what became of them."""
    if not ocr.is_installed():
        problem = (
            f"there is no readable text on {_ranges(scanned)}, which must be scanned;"
            " install the extra that reads scans: pip install 'bidloom[ocr]'"
        )
        # A map or a signed form must not keep a team from the rest of a long tender.
        if len(scanned) > _ODD_SCANS * len(pages):
            raise BadInput(problem)
        return f"Not read: {problem}"
    limits.check_count(len(scanned), limits.MAX_OCR_PAGES, "scanned pages")
    recognise = ocr.recogniser()
    for number in scanned:
        pages[number - 1] = recognise(*_picture(data, number), number) or pages[number - 1]
    return f"Read by OCR, so check figures and dates: {_ranges(scanned)}."


def _read_pages(data: bytes) -> tuple[list[list[Line]], list[int], list[int]]:
    """The lines of every page; the pages that are scans; those with a large picture."""
    pages, scanned, pictured, characters = [], [], [], 0
    with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as document:
        limits.check_count(len(document), limits.MAX_PAGES, "pages")
        if document.get_formtype() == pdfium.FORMTYPE_ACRO_FORM:
            document.init_forms()
        for number in range(1, len(document) + 1):
            with closing(document[number - 1]) as page, closing(page.get_textpage()) as text:
                shapes, picture_share = _drawn(page)
                rules = Rules(shapes if len(shapes) < _MAX_RULES else [])
                values = list(field_values(page, number))
                printed = _PageText(text, number, page.get_rotation()).lines(rules, bool(values))
                lines = filled_in(list(printed), values)
            size = sum(len(line.text) for line in lines)
            characters += size
            limits.check_count(characters, limits.MAX_CHARACTERS, "characters of text")
            outlined = not size and len(shapes) > 200  # letters drawn as shapes
            photographed = size < _SPARSE and picture_share > (0.6 if size else 0.1)
            if photographed or outlined or _is_garbled(lines, size):
                scanned.append(number)
            elif picture_share > 0.25 and size < 5 * _SPARSE:
                pictured.append(number)
            pages.append(lines)
    if scanned == [1] and pages[0] and len(pages) > 1:  # a cover: a title over a photograph
        return pages, [], [1, *pictured]
    return pages, scanned, pictured


def _is_garbled(lines: list[Line], size: int) -> bool:
    """Fonts without a character map yield control codes instead of letters."""
    codes = sum(len(re.findall("[\x01-\x08\x0e-\x1f\ufffd]", line.text)) for line in lines)
    return size > _SPARSE and 5 * codes > size


def _drawn(page: Any) -> tuple[list[Box], float]:
    """The bounds of the page's shapes, and the share of it that pictures cover."""
    shapes, area = [], 0.0
    left, bottom, right, top = c_float(), c_float(), c_float(), c_float()
    for index in range(pdfium.FPDFPage_CountObjects(handle := page.raw)):
        item = pdfium.FPDFPage_GetObject(handle, index)
        kind = pdfium.FPDFPageObj_GetType(item)
        if kind == pdfium.FPDF_PAGEOBJ_TEXT:
            continue
        pdfium.FPDFPageObj_GetBounds(item, left, bottom, right, top)
        if kind == pdfium.FPDF_PAGEOBJ_PATH:
            shapes.append((left.value, bottom.value, right.value, top.value))
        elif _holds_picture(item):
            area += (right.value - left.value) * (top.value - bottom.value)
    width, height = page.get_size()
    return shapes, area / max(width * height, 1)


def _holds_picture(item: Any, depth: int = 0) -> bool:
    kind = pdfium.FPDFPageObj_GetType(item)
    if kind != pdfium.FPDF_PAGEOBJ_FORM or depth > 5:
        return bool(kind == pdfium.FPDF_PAGEOBJ_IMAGE)
    inner = range(pdfium.FPDFFormObj_CountObjects(item))
    return any(_holds_picture(pdfium.FPDFFormObj_GetObject(item, at), depth + 1) for at in inner)


class _PageText:
    def __init__(self, text_page: Any, number: int, rotation: int) -> None:
        self._handle, self._number, self._rotation = text_page.raw, number, rotation
        self._text: str = text_page.get_text_range(errors="replace")
        self._wide = [found.start() for found in re.finditer("[\U00010000-\U0010ffff]", self._text)]
        self._aligned = not self._wide and len(self._text) == text_page.count_chars()
        self._box, self._font = pdfium.FS_RECTF(), create_string_buffer(128)
        self._matrix, self._origin = pdfium.FS_MATRIX(), (c_double(), c_double())
        self._since_gap = _TABLE_LINES

    def lines(self, rules: Rules, has_fields: bool) -> Iterator[Line]:
        is_form = any(LONE_DATE.fullmatch(line.strip()) for line in self._text.splitlines())
        for found in _LINE.finditer(self._text):
            line = self._line(found.start(), found.end())
            edges = [] if self._rotation else rules.columns(line.y + line.size / 4)
            if edges and edges[0] - 2 <= line.left < edges[-1]:
                yield from self._cells(found.start(), found.end(), edges, rules)
            elif has_fields or (is_form and line.text.isupper()):
                yield from self._pieces(found.start(), found.end(), 2 * line.size)
            else:
                line.parts = self._parts(line, found.start(), found.end())
                if rules.has_bullet(line.left, line.y):
                    line.text = f"• {line.text}"
                yield line

    def _parts(self, line: Line, start: int, end: int) -> tuple[Line, ...]:
        """Measuring every gap is slow, so only lines that are wide for their words are measured,
        and those that follow one with a gap."""
        self._since_gap += 1
        wide = line.right - line.left > _LETTER * line.size * len(line.text)
        if not wide and self._since_gap > _TABLE_LINES:
            return ()
        pieces = tuple(self._pieces(start, end, 0.7 * line.size))
        if len(pieces) > 2 or (len(pieces) == 2 and len(pieces[0].text) > 4):
            self._since_gap = 0
        return pieces if len(pieces) > 1 else ()

    def _pieces(self, start: int, end: int, wide: float) -> Iterator[Line]:
        """Labels or cells that stand side by side come as one line. Cut it at wide gaps."""
        for gap in _GAP.finditer(self._text, start, end):
            if self._bounds(gap.end())[0] - self._bounds(gap.start() - 1)[2] > wide:
                yield self._line(start, gap.start())
                start = gap.end()
        yield self._line(start, end)

    def _cells(self, start: int, end: int, edges: list[float], rules: Rules) -> Iterator[Line]:
        """Cut a line where it crosses from one cell to the next."""
        words = [word.start() for word in re.compile(r"\S+").finditer(self._text, start, end)]
        columns = [
            min(max(bisect(edges, self._bounds(at)[0] + 2), 1), len(edges) - 1) for at in words
        ]
        cuts = [at for at in range(len(words)) if not at or columns[at] != columns[at - 1]]
        for cut, stop in zip(cuts, [*(words[at] for at in cuts[1:]), end], strict=True):
            line, column = self._line(words[cut], stop), columns[cut]
            line.column, line.limit = column - 1, edges[column] - 6
            middle = (edges[column - 1] + edges[column]) / 2
            line.row = rules.above(middle, line.y + line.size / 4)
            yield line

    def _line(self, start: int, end: int) -> Line:
        text = self._text[start:end].rstrip()
        last = start + len(text) - 1
        left, _, _, _ = self._bounds(start)
        _, _, right, _ = self._bounds(last)
        # A bullet or number is often set in another font, so the words give size and weight.
        inner = start + min(len(text) - len(text.partition(" ")[2].lstrip()), len(text) - 1)
        _, bottom, _, top = self._bounds(inner)
        size = max((top - bottom) / 1.15, 1)
        y = bottom + size / 5
        # Where a font states no height, the box hugs the letter.
        if not self._rotation and size < 0.85 * (stated := self._type_size(inner)):
            pdfium.FPDFText_GetCharOrigin(self._handle, self._index(inner), *self._origin)
            size, y = stated, self._origin[1].value
        bold = self._is_bold(inner) and self._is_bold(last - (len(text) > 1 and text[-1] in ".:"))
        return Line(text, left, right, y, size, bold, self._number)

    def _type_size(self, at: int) -> float:
        pdfium.FPDFText_GetMatrix(self._handle, index := self._index(at), self._matrix)
        return float(pdfium.FPDFText_GetFontSize(self._handle, index) * abs(self._matrix.d))

    def _index(self, at: int) -> int:
        if self._aligned:
            return at
        unit = at + bisect_left(self._wide, at)
        return int(pdfium.FPDFText_GetCharIndexFromTextIndex(self._handle, unit))

    def _bounds(self, at: int) -> Box:
        """A character's box as the reader sees it, on a turned page too."""
        pdfium.FPDFText_GetLooseCharBox(self._handle, self._index(at), box := self._box)
        left, bottom, right, top = box.left, box.bottom, box.right, box.top
        for _ in range(self._rotation // 90):
            left, bottom, right, top = bottom, -right, top, -left
        return left, bottom, right, top

    def _is_bold(self, at: int) -> bool:
        self._font.value = b""
        pdfium.FPDFText_GetFontInfo(self._handle, self._index(at), self._font, 128, None)
        return b"bold" in self._font.value.lower()


def _picture(data: bytes, number: int) -> tuple[Any, float]:
    """A page as pixels, and how many make a point. OCR itself runs outside the lock."""
    with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as file, closing(file[number - 1]) as page:
        scale = _OCR_PIXELS / max(page.get_size())
        with closing(page.render(scale=scale)) as bitmap:
            return bitmap.to_numpy().copy(), scale


def _ranges(numbers: list[int]) -> str:
    present = set(numbers)
    starts = [number for number in numbers if number - 1 not in present]
    ends = [number for number in numbers if number + 1 not in present]
    spans = (str(a) if a == b else f"{a}-{b}" for a, b in zip(starts, ends, strict=True))
    return f"{'pages' if len(numbers) > 1 else 'page'} {', '.join(spans)}"
