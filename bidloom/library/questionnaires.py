"""Finds the question and its answer in a row of a questionnaire or a compliance table."""

import re
from collections.abc import Sequence

from bidloom.documents.model import Block, Cell
from bidloom.library.quoting import BuyersWords

_QUESTION = re.compile(r"question|requirement|criteri|\bquery\b|\bcontrol spec", re.I)
_NUMBERING = re.compile(r"\b(id|no|number|ref|type|code)\b|#", re.I)
_ANSWER = re.compile(
    r"\b(answers?|responses?(?! (time|target|within))|reply|compl(y|ies|iant|iance))\b|y(es)? ?/ ?n",
    re.I,
)
_REMARK = re.compile(r"comment|additional info|explanation|details|evidence", re.I)


def question_and_answer(
    row: Block, columns: Sequence[str], buyers: BuyersWords
) -> tuple[str, str] | None:
    """`None` for an ordinary row. The answer is empty if nobody gave one."""
    cells = [cell for cell in row.cells if cell.text.strip()]
    # Empty cells may be left out of a row, so only the headings show that an answer was wanted.
    is_form = any(map(_ANSWER.search, columns)) and any(cell.column in columns for cell in cells)
    others = [cell for cell in cells if not _ANSWER.search(cell.column)]
    asking = [cell for cell in others if _asks(cell, is_form or len(cells) > 1, buyers)]
    if is_form and not asking:
        asking = [cell for cell in others if not _REMARK.search(cell.column)]
        asking = sorted(asking, key=lambda cell: -len(cell.text))[:1]
    if not asking:
        return None
    replies = [cell for cell in cells[cells.index(asking[0]) + 1 :] if cell not in asking]
    if is_form:
        answers = [cell for cell in cells if cell not in others]
        replies = answers + [c for c in replies if c in others and _REMARK.search(c.column)]
    return asking[0].text, " | ".join(cell.text for cell in replies)


def _asks(cell: Cell, has_neighbours: bool, buyers: BuyersWords) -> bool:
    headed = _QUESTION.search(cell.column) and not _NUMBERING.search(cell.column)
    if has_neighbours and headed:
        return True
    return cell.text.rstrip("* ").endswith("?") or not buyers.removed_from(cell.text)
