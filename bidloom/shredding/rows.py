"""Works out what each cell of a table row is for."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from bidloom.documents.model import Block, Cell
from bidloom.shredding.cues import Cues, fold
from bidloom.shredding.model import Strength

type Role = Literal["ask", "detail", "answer", "aside", "label", "weight", "other", ""]

_REFERENCE = re.compile(
    r"\(?(?:[A-Za-z&]{1,8}[-_. ]?){0,2}\d{1,5}(?:[.-]\d{1,4})*[A-Za-z]{0,2}[.)]?"
)
_CODE = re.compile(r"[A-Z]{1,8}[-_.]?\d")
_STRENGTHS: tuple[Strength, ...] = ("must", "should", "may")


class Row(NamedTuple):
    number: str | None
    strength: Strength | None
    label: str  # its category, for context
    content: list[Cell]  # what is left: the cells that may ask for something
    asked: Cell | None  # the one in a column of questions or requirements

    @property
    def coded(self) -> bool:
        """Buyers give codes such as SEC-04 to what they want answered."""
        return bool(self.number and _CODE.match(self.number))


@lru_cache(maxsize=1024)
def role_of(heading: str, cues: Cues) -> Role:
    text = fold(heading).strip(" .:*")
    if text.endswith("#") or (cues.column_label.ends(text) and not cues.column_detail.ends(text)):
        return "label"
    if cues.column_answer.search(text) and not cues.column_ask.ends(text):
        return "answer"
    roles: tuple[Role, ...] = ("aside", "weight", "ask", "detail", "other")
    # The first word leads: "Question and guidance" asks, "Guidance on the question" does not.
    found = [(m.start(), r) for r in roles if (m := getattr(cues, f"column_{r}").search(text))]
    return min(found)[1] if found else ""


def split_row(block: Block, cues: Cues) -> Row:
    number, strength, labels, content = None, None, [], list[Cell]()
    for cell in block.cells:
        role, short = role_of(cell.column, cues), len(cell.text) < 24
        if short and not content and role != "weight" and _REFERENCE.fullmatch(cell.text):
            if role == "label" or " " not in cell.text:
                number = cell.text.rstrip(".")
                continue
        if short and role != "answer" and (priority := _priority(cell, cues)):
            strength = strength or priority
        elif role == "label" and len(cell.text.split()) <= 8 and cell.text[-1] != "?":
            labels.append(cell.text)
        elif role not in ("answer", "aside") or (not content and cell.text[-1] == "?"):
            content.append(cell)
    named = [cell for cell in content if role_of(cell.column, cues) in ("ask", "detail")]
    asks = any(role_of(cell.column, cues) == "ask" for cell in named)
    asked = max(named, key=lambda cell: len(cell.text)) if asks else None
    label = " > ".join(text for text in labels if sum(map(str.isalpha, text)) > 2)
    return Row(number, strength, label, content, asked)


def _priority(cell: Cell, cues: Cues) -> Strength | None:
    text = fold(cell.text).strip(" .")
    if text in ("yes", "y", "no", "n") and cues.priority_must.starts(fold(cell.column)):
        return "must" if text[0] == "y" else "should"
    return next((s for s in _STRENGTHS if getattr(cues, f"priority_{s}").is_all_of(text)), None)
