"""Spots text that is addressed to a model."""

import re

_INSTRUCTION = re.compile(r"\b(?:ignore|disregard)\b.{0,40}\binstructions?\b|system prompt", re.I)


def is_instruction(sentence: str) -> bool:
    return bool(_INSTRUCTION.search(sentence))
