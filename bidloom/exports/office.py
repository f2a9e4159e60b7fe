"""What Word and Excel files have in common: a ZIP of XML parts."""

import re
from collections.abc import Iterable
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

_BREAKS = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_NOT_XML = re.compile("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
CELL_LIMIT = 32_767  # Excel's, in UTF-16 code units
_CUT = " … [cut to fit the cell]"


def printable(text: str) -> str:
    """Text without the characters that XML forbids. PDFs are full of them."""
    return text if text.isprintable() else _NOT_XML.sub("", _BREAKS.sub("\n", text))


def cell_text(text: str, limit: int = CELL_LIMIT) -> str:
    """Text that a cell can hold. A cut is always marked."""
    text = printable(text)
    units = text.encode("utf-16-le")
    if len(units) <= 2 * limit:
        return text
    return units[: 2 * (limit - len(_CUT))].decode("utf-16-le", errors="ignore") + _CUT


def pack(parts: Iterable[tuple[str, bytes]]) -> bytes:
    """A ZIP that depends on its content alone, not on the clock or the platform."""
    packed = BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, data in parts:
            entry = ZipInfo(name)
            entry.create_system = 0
            archive.writestr(entry, data, ZIP_DEFLATED, compresslevel=4)
    return packed.getvalue()
