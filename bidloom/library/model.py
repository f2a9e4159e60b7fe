"""Cases, the passages that can be cited, and what a search finds."""

from typing import Literal

from bidloom.record import Record

type Tier = Literal["library", "opportunity", "web", "enterprise", "expert"]
type Status = Literal["answered", "partial", "gap"]
type Action = Literal["added", "updated", "unchanged", "removed", "skipped", "failed"]


class Case(Record):
    """One past bid."""

    id: str
    title: str = ""
    customer: str | None = None
    descriptor: str | None = None  # "a regional hospital group"
    industry: str | None = None
    date: str | None = None  # YYYY, YYYY-MM or YYYY-MM-DD
    outcome: Literal["won", "lost", "unknown"] = "unknown"
    may_name: bool = False


class Passage(Record):
    id: str  # derived from content
    tier: Tier = "library"
    document: str  # internal: it may name a past customer
    title: str = ""  # of the document; internal too
    heading: str = ""
    text: str  # one paragraph, list item or table row on each line
    # In a completed questionnaire, the words that `text` begins with. They are the asker's, and
    # no evidence about the firm.
    question: str = ""
    page: int | None = None
    date: str | None = None
    url: str | None = None
    case: Case | None = None  # None for reference material and the other tiers

    @property
    def answer(self) -> str:
        """The firm's own words: `text` without its question."""
        return self.text.removeprefix(self.question).lstrip(" |\n") if self.question else self.text


class Match(Record):
    """A past opportunity that resembles the new one."""

    case: Case
    score: float


class Question(Record):
    id: str
    text: str
    context: str = ""


class Finding(Record):
    """What the library holds on one question."""

    id: str  # the question's
    status: Status
    reason: str  # for a person in the firm
    declined: bool = False  # the answer is "we do not offer that"
    passages: list[Passage] = []  # the nearest, best first, for a gap too
    supporting: list[str] = []  # ids of the passages that answer it; none for a gap
    missing: list[str] = []  # the things asked for that no passage mentions, in the asker's words
    flags: list[str] = []  # stale evidence, figures that disagree


class Entry(Record):
    """A case, a reference document or a saved answer: what is added and removed as one."""

    id: str  # for a case, the case's id
    kind: Literal["case", "reference", "answer"]
    title: str
    files: list[str]
    case: Case | None = None
    guessed: list[str] = []  # the fields of `case` that were worked out, not given
    passages: int
    notes: list[str] = []


class Contents(Record):
    entry: Entry
    passages: list[Passage]


class Change(Record):
    action: Action
    name: str
    entry: Entry | None = None
    reason: str = ""


class AddReport(Record):
    changes: list[Change] = []
    embedded: int = 0  # how many texts went through the embedding model
    dry_run: bool = False

    @property
    def failed(self) -> list[Change]:
        return [change for change in self.changes if change.action == "failed"]
