"""Works out which cells the buyer means a question's answer to go in."""

import re
from bisect import bisect
from collections.abc import Collection
from typing import Literal, NamedTuple

from bidloom.exports.questionnaire.sheet import At, Sheet

type Role = Literal["theirs", "comment", "choice", "answer"]

# The first that matches a column's heading decides.
_CUES: dict[Role, str] = {
    "theirs": r"analyst|evalua|review|assessor|auditor|scor(e|ing)|guidance|instruction|example"
    r"|internal|use only|do not|buyer|authority|agency|client|customer|expected|price|cost|date"
    r"|owner|puntaje|precio",
    "comment": r"comment|(additional|further|supporting) info|detail|expla|descri|notes?\b|remark"
    r"|justif|narrative|statement|observa|comentario|detalle|kommentar|bemerkung|erläuter",
    "choice": r"(yes|y|s[ií]|ja|oui) ?(/|or|,) ?n(o|on|ein)?\b|compl(y|ies|ian)|meets?\b|cumple"
    r"|code\b",
    "answer": r"answer|response|reply|respuesta|resposta|antwort|réponse",
}
_ROLES = {role: re.compile(rf"\b(?:{cue})", re.IGNORECASE) for role, cue in _CUES.items()}
_THEIR_SHEET = re.compile("analyst|evalua|scor|review|instruction", re.IGNORECASE)
_ASIDE = re.compile(r"\([^()]*\)")
_PROMPT = re.compile(r"(?:\w+ )?(?:answer|response|respuesta) ?:", re.IGNORECASE)
_CLOSED = re.compile(r"(?:do|does|did|is|are|was|were|has|have|can|will|would)\b", re.IGNORECASE)
_HEADING_WORDS = 10
_REACH = 40  # columns to the right of a question


class Slots(NamedTuple):
    text: At | None = None
    choice: At | None = None  # takes Yes or No, or an entry of its drop-down


class Columns:
    """The tables of one sheet whose questions stand in one column."""

    def __init__(self, sheet: Sheet, column: int, question_rows: Collection[int]) -> None:
        self._sheet = sheet
        self._right = range(column + 1, min(sheet.width + 1, column + _REACH) + 1)
        self._headers = {
            row: roles
            for row in range(1, max(question_rows))
            if row not in question_rows and (roles := self._header(row))
        }
        self._header_rows = list(self._headers)
        # Where no heading says, the first unused column takes the answers.
        self._blank = [
            column
            for column in self._right
            if not _THEIR_SHEET.search(sheet.name)
            and not any(sheet.text(At(row, column)) for row in range(1, min(question_rows)))
        ]

    def slots(self, question: At) -> Slots:
        """Only free cells are offered. A filled answer never pushes ours into another column."""
        above = bisect(self._header_rows, question.row)
        if prompted := self._beside_prompt(question):
            cells: list[tuple[At, Role]] = [(prompted, "answer")]
        elif above:
            roles = self._headers[self._header_rows[above - 1]]
            cells = [(At(question.row, column), role) for column, role in roles.items()]
        else:
            edge = self._sheet.merged(question).last.column
            cells = [(At(question.row, c), "answer") for c in self._blank if c > edge][:1]
        text, choice = self._choose(cells, closed=bool(_CLOSED.match(self._sheet.text(question))))
        return Slots(*(at if at and self._sheet.is_free(at) else None for at in (text, choice)))

    def _choose(self, cells: list[tuple[At, Role]], closed: bool) -> Slots:
        own = [(at, role) for at, role in cells if self._sheet.merged(at).first == at]
        kinds = [(at, self._narrowed(at, role)) for at, role in own]
        first = next((at for at, kind in kinds if kind in ("answer", "choice")), At(0, 0))
        # A description to the left of the answer is the buyer's.
        choice, answer, comment = (
            next((at for at, kind in kinds if kind == wanted and at >= first), None)
            for wanted in ("choice", "answer", "comment")
        )
        if closed and comment and not choice:
            return Slots(comment, answer)
        return Slots(answer or comment, choice)

    def _narrowed(self, at: At, role: Role) -> Role:
        """What the cell's own validation lets it hold counts for more than its heading."""
        rule = self._sheet.rule(at)
        if rule is None or rule.kind == "textLength":
            return role
        return "choice" if rule.kind == "list" else "theirs"

    def _beside_prompt(self, question: At) -> At | None:
        """Forms put "Answer:" on the line below the question, and the box beside it."""
        row = self._sheet.merged(question).last.row + 1
        for column in range(1, question.column + 1):
            if _PROMPT.fullmatch(self._sheet.text(At(row, column))):
                return At(row, self._sheet.merged(At(row, column)).last.column + 1)
        return None

    def _header(self, row: int) -> dict[int, Role]:
        """The bidder's columns, if this row heads any."""
        roles: dict[int, Role] = {}
        for column in self._right:
            at = At(row, column)
            if self._sheet.text(at) and (role := _role(self._sheet.text(at))):
                roles |= self._under(at, role)
        if set(roles.values()) <= {"theirs"} and len(roles) < 2:
            return {}
        for column in self._right:
            # The other half of a header that takes two rows.
            top = self._sheet.merged(At(row - 1, column))
            upper = _role(self._sheet.text(top.first))
            if upper == "theirs" and top.first.column in self._right:
                roles[column] = upper
            elif upper and top.last.row >= row and top.first.column == column:
                roles.setdefault(column, upper)
        return {column: roles[column] for column in sorted(roles) if roles[column] != "theirs"}

    def _under(self, at: At, role: Role) -> dict[int, Role]:
        """A heading across tick boxes ("Yes | No | N/A") offers no cell for words."""
        first, last = self._sheet.merged(at)
        below = (At(last.row + 1, column) for column in range(first.column, last.column + 1))
        split = last.column > first.column and all(map(self._sheet.text, below))
        return {} if split else {at.column: role}


def _role(heading: str) -> Role | None:
    bare = _ASIDE.sub(" ", heading.partition("\n")[0])
    if len(bare.split()) > _HEADING_WORDS:
        return None
    role = next((role for role, cue in _ROLES.items() if cue.search(bare)), None)
    if role in (None, "answer") and _ROLES["choice"].search(heading):
        return "comment" if _ROLES["comment"].search(heading) else "choice"
    return role
