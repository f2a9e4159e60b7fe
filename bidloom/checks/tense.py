"""Tells what was done from what was only offered."""

import re
from typing import Literal

_OFFERED = re.compile(r"\b(?:will|would|shall|propose[sd]?|plans? to|intends? to)\b|'ll\b", re.I)
_DELIVERED = re.compile(r"(?<!\bis )(?<!\bare )\b(?:\w{3,}ed|was|were|ran|cut|fell|built)\b", re.I)


def stance(sentence: str) -> Literal["delivered", "offered", "standing"]:
    if _OFFERED.search(sentence):
        return "offered"
    return "delivered" if _DELIVERED.search(sentence) else "standing"
