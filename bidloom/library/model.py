"""Cases, the passages that can be cited, and what a search finds."""

from typing import Literal

from bidloom.record import Record

type Tier = Literal["library", "opportunity", "web", "enterprise", "expert"]
type Status = Literal["answered", "partial", "gap"]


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
    page: int | None = None
    date: str | None = None
    url: str | None = None
    case: Case | None = None  # None for reference material and the other tiers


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
