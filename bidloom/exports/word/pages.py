"""Predicts where pages will break, for the contents list and the page limit.

Word shows a contents list as it was saved, and asking it to refresh one on opening brings up a
prompt. So the page numbers have to be worked out here.
"""

from functools import cache, lru_cache
from math import ceil

from bidloom.exports.word.blocks import Block, Paragraph, Run, Table
from bidloom.exports.word.styles import Styles

# Arial's character widths, in thousandths of the font size.
_BY_WIDTH = {
    191: "'",
    222: "ijl‘’",
    278: " !,./:;I[\\]ft|íì\xa0",
    333: "()-`r{}“”",
    370: '"*',
    500: "Jcksvxyz^",
    611: "FTZ¿",
    667: "&ABEKPSVXYÁÉ",
    722: "CDHNRUwÑÚ",
    778: "GOQÓ",
    833: "Mm",
    889: "%",
    1000: "W@—…",
}
_WIDTHS = {character: width / 1000 for width, group in _BY_WIDTH.items() for character in group}
_SPACE = _WIDTHS[" "]
_CITATION_SIZE = 8
CELL_PADDING = 9  # points, both sides together
TABLE_GAP = 8  # points below a table
_RULE = 0.5
_LEADING = 2  # the space under a page's last line may fall in the margin


class Pager:
    """Lays blocks down the page as a word processor does. All lengths are in points."""

    def __init__(self, styles: Styles, width: float, height: float) -> None:
        self.page = 1
        self._measures = cache(styles.measures)
        self._width, self._height = width, height + _LEADING
        self._used = self._owed = 0.0  # how far down the page, and the space due after that

    def place(self, blocks: list[Block]) -> list[int]:
        """The page that each block starts on."""
        starts = []
        for index, block in enumerate(blocks):
            if isinstance(block, Table):
                starts.append(self._table(block))
            else:
                starts.append(self._paragraph(block, self._kept_with(blocks, index)))
        return starts

    def _paragraph(self, paragraph: Paragraph, kept: float) -> int:
        style = self._measures(paragraph.style)
        lines = self._lines(paragraph.runs, paragraph.style, self._width)
        gap = max(self._owed, paragraph.space_before or style.before)
        # Neither page may be left with a single line.
        least = lines if lines < 4 or kept else 2
        if self._used and (paragraph.new_page or style.new_page):
            self._turn()
            gap = style.before
        elif self._used and self._used + gap + least * style.line + kept > self._height:
            self._turn()
            gap = 0
        start, self._used = self.page, self._used + gap
        while lines > (room := max(1, int((self._height - self._used) // style.line))):
            lines = max(2, lines - room) if room > 1 else lines - 1
            self._turn()
        self._used += lines * style.line
        self._owed = style.after
        return start

    def _kept_with(self, blocks: list[Block], index: int) -> float:
        """The room that must be left below a heading or lead-in for the start of what follows."""
        block = blocks[index]
        if isinstance(block, Table) or not block.keep_with_next or index + 1 == len(blocks):
            return 0
        after, following = self._measures(block.style).after, blocks[index + 1]
        if isinstance(following, Table):
            return after + sum(self._row_heights(following._replace(rows=following.rows[:2])))
        style = self._measures(following.style)
        lines = self._lines(following.runs, following.style, self._width)
        below = 2 * style.line + style.after if following.keep_with_next else 0
        return max(after, style.before) + (lines if lines < 4 else 2) * style.line + below

    def _table(self, table: Table) -> int:
        header, *rows = self._row_heights(table)
        self._used += self._owed
        if self._used + header + sum(rows[:1]) > self._height:
            self._turn()
        start, self._used = self.page, self._used + header
        for row, height in zip(table.rows[1:], rows, strict=True):
            if self._used + height > self._height and stays_whole(row):
                self._turn()
                self._used = header
            self._used += height
            while self._used > self._height:
                self.page += 1
                self._used -= max(self._height - header, self._height / 2)
        self._used, self._owed = self._used + TABLE_GAP, 0
        return start

    def _row_heights(self, table: Table) -> list[float]:
        widths = [share * self._width - CELL_PADDING for share in table.shares]
        heights = []
        for index, row in enumerate(table.rows):
            name = "BidTableText" if index else "BidTableHeading"
            style = self._measures(name)
            cells = zip(row, widths, strict=True)
            lines = max(self._lines(runs, name, width) for runs, width in cells)
            heights.append(lines * style.line + style.before + style.after + _RULE)
        return heights

    def _lines(self, runs: list[Run], name: str, width: float) -> int:
        style = self._measures(name)
        room = max((width - style.indent) / (style.em or 1), 1)
        lines, used = 1, 0.0
        for run in runs:
            scale = _CITATION_SIZE / (style.em or 1) if run.style == "BidCitation" else 1
            for word in run.text.replace("-", "- \0").split():
                wide = text_width(word) * scale
                if word[0] == "\0":  # a line may break after a hyphen, where there is no space
                    used -= _SPACE
                if used + wide > room:
                    lines += (used > 0) + ceil(wide / room) - 1
                    used, wide = 0, wide % room
                used += wide + _SPACE * scale
            lines += run.text.count("\n")
        return lines

    def _turn(self) -> None:
        self.page += 1
        self._used = 0


def stays_whole(row: list[list[Run]]) -> bool:
    """Word hides the end of a row that may not split and is taller than the page."""
    return all(sum(len(run.text) for run in cell) < 600 for cell in row)


@lru_cache(maxsize=65536)
def text_width(text: str) -> float:
    """In multiples of the font size. East Asian characters are square."""
    return sum(_WIDTHS.get(c, 0.556 if c < "\u2e80" else 1) for c in text if c != "\0")
