"""Finds the question and its answer in a row of a questionnaire or a compliance table."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from bidloom.documents.model import Block, Cell
from bidloom.library.quoting import BuyersWords

type Role = Literal["theirs", "answer", "question", "remark", "other"]

# The first that fits a column's heading. Forms often say which answer the buyer hopes for.
_ROLES: dict[Role, str] = {
    "theirs": r"guid|instruction|help|follow.?up|reason for|analyst|review|evaluat|assessor|scor"
    r"|weight|importance|override|example|sample|(expected|compliant|preferred|desired|default"
    r"|ideal|required|possible) (answer|response)|(answer|response) (type|option|format)"
    r"|\b(id|ref|code|number)\b|#|^no\.?$",
    "answer": r"\b(answers?|responses?(?! (time|target|within))|reply|compl(y|ies|iant|iance)$)"
    r"|\by(es)? ?/ ?no?\b",
    "question": r"question|requirement|criteri|\bquery\b|\bcontrol spec",
    "remark": r"comment|additional info|explanation|details|evidence|notes|description",
}


def question_and_answer(
    row: Block, columns: Sequence[str], buyers: BuyersWords
) -> tuple[str, str] | None:
    """`None` for an ordinary row. The answer is empty if nobody gave one."""
    cells = [cell for cell in row.cells if cell.text.strip()]
    # Empty cells may be left out of a row, so only the headings show that an answer was wanted.
    is_form = "answer" in map(_role, columns) and any(cell.column in columns for cell in cells)
    others = [cell for cell in cells if _role(cell.column) != "answer"]
    asking = [cell for cell in others if _asks(cell, is_form or len(cells) > 1, buyers)]
    if is_form and not asking:
        asking = sorted(others, key=lambda c: (_role(c.column) == "theirs", -len(c.text)))[:1]
    if not asking:
        return None
    wanted = ("answer", "remark") if is_form else ("remark", "other")
    after = cells[cells.index(asking[0]) + 1 :]
    replies = [cell for cell in after if _role(cell.column) in wanted and cell not in asking]
    if any(cell.column for cell in cells):  # what lies beyond the headings is not of the table
        replies = [cell for cell in replies if cell.column]
    replies.sort(key=lambda cell: _role(cell.column) != "answer")
    return asking[0].text, " | ".join(cell.text for cell in replies)


@lru_cache(maxsize=1024)
def _role(heading: str) -> Role:
    fitting = (role for role, words in _ROLES.items() if re.search(words, heading.strip(), re.I))
    return next(fitting, "other")


def _asks(cell: Cell, has_neighbours: bool, buyers: BuyersWords) -> bool:
    if has_neighbours and _role(cell.column) == "question":
        return True
    return cell.text.rstrip("* ").endswith("?") or not buyers.removed_from(cell.text)
