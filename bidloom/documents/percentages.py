"""Finds the cells that a workbook shows as percentages, since it stores 30% as 0.3."""

import re
from collections.abc import Iterator
from html import unescape
from zipfile import ZipFile

from bidloom.documents import limits
from bidloom.documents.archives import read_member

_BUILT_IN = {"9", "10"}  # 0% and 0.00%
_ATTRIBUTE = re.compile(r'\b(\w+)="([^"]*)"')
_LITERAL = re.compile(r'"[^"]*"|\\.')


def percentage_cells(archive: ZipFile) -> dict[str, set[str]]:
    """Their addresses, by the name of the sheet."""
    styles = _part(archive, "xl/styles.xml")
    formats = _BUILT_IN | {
        each.get("numFmtId")
        for each in _tags(styles, "numFmt")
        if "%" in _LITERAL.sub("", unescape(each.get("formatCode", "")))
    }
    listed = enumerate(_tags("".join(styles.split("cellXfs")[1:2]), "xf"))
    percent = {str(at) for at, style in listed if style.get("numFmtId") in formats}
    if not percent:
        return {}
    links = _tags(_part(archive, "xl/_rels/workbook.xml.rels"), "Relationship")
    paths = {link.get("Id"): link.get("Target", "").removeprefix("/xl/") for link in links}
    return {
        unescape(sheet.get("name", "")): {
            cell.get("r", "")
            for cell in _tags(_part(archive, f"xl/{paths.pop(sheet.get('id'), '')}"), "c")
            if cell.get("s") in percent
        }
        for sheet in _tags(_part(archive, "xl/workbook.xml"), "sheet")
    }


def _part(archive: ZipFile, name: str) -> str:
    if name not in archive.NameToInfo:
        return ""
    return read_member(archive, name, limits.MAX_XML_BYTES).decode(errors="replace")


def _tags(xml: str, name: str) -> Iterator[dict[str, str]]:
    for tag in re.finditer(rf"<(?:\w{{1,9}}:)?{name} ([^<>]{{1,2000}})>", xml):
        yield dict(_ATTRIBUTE.findall(tag[1]))
