"""The shapes in which the agents answer.

They are flat and every field is required, which strict structured output demands and small
models need. A model names evidence by the short id it was shown: it never copies a quote, so
it cannot misquote, and it spends no time on words that code already has.
"""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict


def _close(schema: dict[str, Any]) -> None:
    schema["additionalProperties"] = False


class Reply(BaseModel):
    # Servers are told to add nothing; one that adds a field anyway is still understood.
    model_config = ConfigDict(frozen=True, defer_build=True, json_schema_extra=_close)


class Move(Reply):
    requirement_id: str
    section_id: str


class SharedFact(Reply):
    name: Literal["duration", "solution"]
    value: str


class ResearchTask(Reply):
    requirement_id: str
    question: str


class Planning(Reply):
    moves: list[Move]
    facts: list[SharedFact]
    research: list[ResearchTask]


class Written(Reply):
    text: str
    kind: Literal["claim", "context", "plan", "gap"]
    evidence_ids: list[str]


class Block(Reply):
    part_id: str
    heading: str
    layout: Literal["paragraph", "bullets", "table"]
    sentences: list[Written]


class Draft(Reply):
    blocks: list[Block]


class Correction(Written):
    id: str


class Corrections(Reply):
    sentences: list[Correction]


class Judgement(Reply):
    id: str
    supported: bool
    reason: str


class Judgements(Reply):
    verdicts: list[Judgement]
    others_supported: bool


class Edit(Reply):
    id: str
    text: str


class Edits(Reply):
    edits: list[Edit]


class Label(Reply):
    id: str
    kind: Literal["question", "work", "instruction", "criterion", "term", "none"]


class Labels(Reply):
    labels: list[Label]
