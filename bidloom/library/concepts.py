"""The things a text mentions: its stems, and the thesaurus entries that they spell."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from bidloom.text.words import stem, terms, words


@cache
def _phrases() -> dict[str, list[tuple[tuple[str, ...], str]]]:
    """By first stem: each phrase and its entry, longest first."""
    by_first: dict[str, list[tuple[tuple[str, ...], str]]] = {}
    for line in files("bidloom.library").joinpath("thesaurus.txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            phrases = line.split(", ")
            for phrase in phrases:
                stems = tuple(map(stem, words(phrase)))
                by_first.setdefault(stems[0], []).append((stems, f"~{phrases[0]}"))
    return {first: sorted(found, key=lambda p: -len(p[0])) for first, found in by_first.items()}


def entry_at(stems: Sequence[str], start: int) -> tuple[str | None, int]:
    """The thesaurus entry that begins at `start`, if any, and how many words it takes."""
    for phrase, entry in _phrases().get(stems[start], ()):
        if tuple(stems[start : start + len(phrase)]) == phrase:
            return entry, len(phrase)
    return None, 1


def concepts(text: str) -> list[str]:
    stems = [stem(word) for word in words(text)]
    phrases = _phrases()
    entries = (entry_at(stems, at)[0] for at, first in enumerate(stems) if first in phrases)
    return [*terms(text), *filter(None, entries)]
