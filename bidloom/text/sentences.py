"""Splits prose into sentences."""

import re

_BOUNDARY = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)\s+(?=[A-Z¿\"“(\[])|\s*\n\s*")


def split_sentences(text: str) -> list[str]:
    """Each sentence is a substring of `text`. A line break always ends a sentence."""
    return [sentence for part in _BOUNDARY.split(text) if (sentence := part.strip())]
