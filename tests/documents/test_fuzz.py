"""Whatever is inside a well-formed file, it is shredded or refused as bad input."""

import contextlib
import io
import json
import zipfile
from functools import cache

import openpyxl
from hypothesis import given, settings
from hypothesis import strategies as st

from bidloom.documents.model import Upload
from bidloom.documents.read import read_file
from bidloom.errors import BadInput
from bidloom.shredding.shred import shred
from tests.documents.files import pdf, saved, word, zipped

SINGLE = """Bids Questions due shall Date Requirement 1. (a) • - to : , ? ( Friday de ERP ² İ |
03/04/31 31FEB31 0000-00-00"""
WORDS = [*SINGLE.split(), "3 May 2031", "May 3", "99 May", " "]
TEXT = st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join)
VALUE = st.sampled_from(["", "0", "1", "-1", "9", "x", "²", "99999999999", "%1.%9", "lowerRoman"])
QUICK = settings(derandomize=True, deadline=None, max_examples=60)


def survives(name, data):
    with contextlib.suppress(BadInput):
        assert all(found.text for found in shred(read_file(Upload(name, data))).requirements)


def markup(tags, leaf):
    def wrap(inner):
        parts = st.tuples(st.sampled_from(tags), VALUE, st.lists(inner, max_size=3).map("".join))
        return parts.map(lambda part: part[0].format(*part[1:]))

    return st.recursive(leaf, wrap, max_leaves=10)


@QUICK
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 8), TEXT, st.booleans()), max_size=20))
def test_text_anywhere_on_a_page(pieces):
    def draw(canvas):
        for column, row, text, ruled in pieces:
            canvas.drawString(120 * column, 700 - 13 * row, text)
            if ruled:
                canvas.line(120 * column - 2, 580, 120 * column - 2, 720)

    survives("a.pdf", pdf(draw, draw))


NUMBERED = (
    '<w:p><w:pPr><w:numPr><w:ilvl w:val="{0}"/><w:numId w:val="1"/></w:numPr></w:pPr>{1}</w:p>'
)
WORD_TAGS = [
    NUMBERED,
    '<w:p><w:pPr><w:outlineLvl w:val="{0}"/><w:ind w:left="{0}"/></w:pPr>{1}</w:p>',
    '<w:tbl><w:tr><w:tc><w:tcPr><w:gridSpan w:val="{0}"/></w:tcPr>{1}</w:tc></w:tr></w:tbl>',
    "<w:p><w:r><w:txbxContent>{1}</w:txbxContent></w:r></w:p>",
]


@QUICK
@given(markup(WORD_TAGS, TEXT.map("<w:r><w:t>{}</w:t></w:r>".format)), VALUE, VALUE, VALUE)
def test_any_word_markup(body, start, style, label):
    numbering = (
        f'<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="{start}"/>'
        f'<w:numFmt w:val="{style}"/><w:lvlText w:val="{label}"/></w:lvl></w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    )
    first = NUMBERED.format(0, "<w:r><w:t>Mend it.</w:t></w:r>")
    survives("a.docx", word(first + body, numbering=numbering))


HTML_TAGS = [
    '<ol start="{0}" type="a">{1}</ol>',
    '<li value="{0}">{1}</li>',
    '<table><tr><td colspan="{0}" rowspan="{0}">{1}</td><td>{1}</td></tr></table>',
    "<h2>{1}</h2>",
    "<p>{1}</p>",
]


@QUICK
@given(markup(HTML_TAGS, TEXT))
def test_any_html(page):
    survives("a.html", page.encode())


@QUICK
@given(st.recursive(TEXT | st.floats(), lambda v: st.lists(v) | st.dictionaries(TEXT, v)))
def test_any_json(value):
    survives("a.json", json.dumps(value).encode())


@QUICK
@given(st.lists(st.lists(TEXT, max_size=4), max_size=6), st.sampled_from(["a.csv", "a.txt"]))
def test_any_schedule(rows, name):
    survives(name, "\n".join(map(";".join, rows)).encode())


@cache
def workbook_parts():
    book = openpyxl.Workbook()
    book.active.append(["Quality", 0.3])
    book.active["B1"].number_format = "0.0%"
    with zipfile.ZipFile(io.BytesIO(saved(book))) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


@QUICK
@given(st.data(), VALUE)
def test_any_attribute_of_a_workbook(data, value):
    name = data.draw(st.sampled_from([n for n in workbook_parts() if "theme" not in n]))
    pieces = workbook_parts()[name].split('"')
    pieces[data.draw(st.sampled_from(range(1, len(pieces), 2)))] = value
    survives("a.xlsx", zipped(workbook_parts() | {name: '"'.join(pieces)}))
