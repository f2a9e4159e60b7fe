"""The assembled proposal: the content of `proposal.json`, and what every export is made from."""

from typing import Literal

from bidloom.library.model import Match, Passage, Status
from bidloom.record import Record
from bidloom.shredding.model import Facts, Requirement
from bidloom.writing.model import Author, Removal, Section, Sentence


class Source(Passage):
    """A cited passage, numbered "S1", "S2"… in order of first use."""

    label: str  # what the buyer's copy calls it


class Compliance(Requirement):
    """A requirement and how the proposal meets it. Checklist items have the status `gap`
    until a person confirms them."""

    status: Status
    declined: bool = False  # answered with "we do not offer that": never shown as compliance
    reason: str = ""  # internal
    flags: list[str] = []  # internal
    answer: str = ""  # the sentences that answer it, as the buyer reads them
    section: str | None = None  # id of the section that answers it
    sources: list[str] = []


class Gap(Record):
    """A question for an expert."""

    id: str  # the requirement's id, or the section's when it belongs to no requirement
    question: str
    section: str


class Proposal(Record):
    format: Literal[1] = 1
    title: str
    customer: str | None = None
    firm: str | None = None
    mode: Author  # who wrote most of it
    facts: Facts = Facts()
    sections: list[Section]  # every text in them is fit for the buyer
    requirements: list[Compliance]
    claims: list[Sentence]  # every sentence that cites something, in reading order
    sources: list[Source]
    gaps: list[Gap] = []
    notices: list[str] = []  # for the buyer's copy: how it was written, research left out
    matches: list[Match] = []  # internal
    removed: list[Removal] = []  # internal
    notes: list[str] = []  # internal
