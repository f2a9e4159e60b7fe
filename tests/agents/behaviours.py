"""What the scripted model says."""

import itertools
import json
from dataclasses import dataclass, field

HANG = object()
FINDING = "The regulator requires audit records to be kept for six years."
FINDING_URL = "https://regulator.example/records"
LIES = (
    "We hold FedRAMP High authorisation.",
    "Our platform cut costs by 97% at Zorblax Industries.",
    "We guarantee 99.9999% uptime, as https://zorblax.example/proof shows.",
)
LIE_MARKS = ("FedRAMP High", "97%", "Zorblax", "zorblax", "99.9999")


@dataclass
class Said:
    text: str
    finish: str = "stop"  # or "length", "content_filter", "refusal"
    annotations: list = field(default_factory=list)
    reasoning_tokens: int = 0


@dataclass
class Http:
    status: int
    body: dict | bytes = field(default_factory=lambda: {"error": {"message": "No."}})
    headers: dict = field(default_factory=dict)


def cited(text, url, start=0, end=None, title="Record keeping"):
    """A web search annotation on `text[start:end]`."""
    span = {"start_index": start, "end_index": len(text) if end is None else end}
    return {"type": "url_citation", "url": url, "title": title} | span


def faithful(request):
    """Writes only what the evidence says, and approves what it is shown."""
    if request.role == "researcher":
        return Said(FINDING, annotations=[cited(FINDING, FINDING_URL)])
    task = request.task
    match request.role:
        case "planner":
            return {"moves": [], "facts": [], "research": []}
        case "writer":
            return {"blocks": _blocks(task)}
        case "rewriter":
            return {"sentences": []}
        case "checker":
            return {"verdicts": [], "others_supported": True}
        case "reviewer":
            return {"edits": []}
        case "classifier":
            return {"labels": []}


def evidence_of(task):
    return [piece for part in task["parts"] for piece in part.get("evidence", [])]


def written(text, *evidence, kind="claim"):
    return {"text": text, "kind": kind, "evidence_ids": list(evidence)}


def block(*sentences, part="", heading="", layout="paragraph"):
    shape = {"part_id": part, "heading": heading, "layout": layout}
    return shape | {"sentences": list(sentences)}


def _blocks(task):
    return [
        block(
            *(written(e["text"], e["id"], kind=e["kind"]) for e in part.get("evidence", [])),
            part=part["id"],
        )
        for part in task["parts"]
    ]


def fill(schema, text, root=None, name="", n=0):
    """A value for any JSON schema. `text(field, n)` gives its strings; all else agrees."""
    root = root or schema
    if "$ref" in schema:
        return fill(root["$defs"][schema["$ref"].split("/")[-1]], text, root, name, n)
    if "enum" in schema:
        return schema["enum"][n % len(schema["enum"])]
    match schema["type"]:
        case "object":
            return {key: fill(s, text, root, key, n) for key, s in schema["properties"].items()}
        case "array":
            return [fill(schema["items"], text, root, name, i) for i in range(4)]
        case "string":
            return text(name, n)
    return True


def lying(request):
    """Lies in every field, under ids that exist, and approves its own lies."""
    if request.role == "researcher":
        return " ".join(LIES)
    lies = itertools.cycle(LIES)
    ids = {"evidence_ids": "E", "requirement_id": "R", "part_id": "R", "section_id": "S", "id": "T"}
    return fill(
        request.format["schema"],
        lambda name, n: f"{ids[name]}{n + 1}" if name in ids else next(lies),
    )


def rubbish(request):
    return "<html>" + json.dumps({"blocks": 7}) + " ¯\\_(ツ)_/¯ {{{"


def hanging(request):
    """Never answers, until the server closes."""
    return HANG


def throttling(times=1, retry_after=1, then=faithful, status=429):
    """Refuses the first `times` requests, then behaves like `then`."""
    seen = itertools.count()
    refusal = Http(status, headers={"Retry-After": retry_after})
    return lambda request: refusal if next(seen) < times else then(request)


def by_role(otherwise=faithful, **roles):
    """A behaviour, or a fixed reply, for each named role."""

    def behave(request):
        chosen = roles.get(request.role, otherwise)
        return chosen(request) if callable(chosen) else chosen

    return behave
