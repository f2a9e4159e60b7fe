"""Finds the sentences of a passage that still make sense when lifted out of it."""

import re
from collections.abc import Iterator

from bidloom.checks.tense import stance
from bidloom.library.model import Passage
from bidloom.text.sentences import split_sentences

_POINTS_AWAY = re.compile(
    r"https?://|www\.|\[[A-Z]+\]|[@#][a-z]|(?:^|\()see\b|\bthe following\b[^:]*$"
    r"|\b(?:shown|listed|described|as|table|figure) (?:below|above)\b"
    r"|\b(?:here|below|above|as follows)(?:[.)]|$)|\b(?:please|click|tbd|insert link|be found)\b"
    r"|\b(?:appendix|annex|section|figure|table) [A-Z\d]\b",
    re.I,
)
_LEANS = re.compile(
    r"(?:This|That|These|Those|It|Its|They|Their|He|She|His|Her|Such|Both|However|Also|Then|Thus|"
    r"Therefore|Instead|Otherwise|Besides|But|And|So|For example|For instance|As a result|Each one|"
    r"We also|We now|Second(?:ly)?|Third(?:ly)?|Finally|Furthermore|Moreover|Additionally|"
    r"In addition)\b"
)
_VERB = re.compile(r"\b(?:we|is|are|was|were|has|have|will|would|can|must|shall|does|do)\b", re.I)
_PROSE = re.compile(
    rf"(?i:{_VERB.pattern})|^(?:Our|An?|The|All|Each|Every|In|No)\b|^(?:[A-Z]\w+ ){{1,3}}[a-z]+s "
)
_NOTE = re.compile(r"(?:[\w/&-]+ ){0,3}[\w/&-]+(?::| [–-])\s")
_DANGLES = re.compile(r"\b(?:this|these|it|so)(?:[,.]|$)")
_VERDICT = re.compile(r"(?:yes|no|n/a|comply|compliant)\s*(?:[.,:;!–—-]\s*|$)", re.I)
_MAX_WORDS = 70


def leans(text: str) -> bool:
    """Whether a sentence needs the one before it, as "This halved the cost" does."""
    return bool(_LEANS.match(text))


def is_prose(text: str) -> bool:
    """False for a policy's orders, labelled notes and fragments, which read badly in a bid."""
    return bool(_PROSE.search(text) and not _NOTE.match(text))


def stands_alone(quote: str, passage: Passage) -> bool:
    if not 4 <= len(quote.split()) <= _MAX_WORDS or quote.endswith(("?", ":")):
        return False
    if _POINTS_AWAY.search(quote) or quote.count("(") != quote.count(")"):
        return False
    stopped = quote.rstrip('"”’)').endswith(".") and len(quote.split()) > 5
    if passage.case and "\n" not in quote:
        stopped = stopped and stance(quote) == "delivered" and bool(_PROSE.search(quote))
    return bool(_VERB.search(quote)) or stopped or ("\n" in quote and quote[0].isupper())


def paragraphs(passage: Passage) -> Iterator[list[str]]:
    """The sentences of each paragraph. A lead-in and its list make one sentence."""
    lines = passage.answer.split("\n")
    opening = next(iter(_answer(lines[0])), "")
    if passage.question and len(lines) == 1 and (not opening or _DANGLES.search(opening)):
        yield [passage.text]  # the answer means nothing without its question
        return
    at = 0
    while at < len(lines):
        sentences = _answer(lines[at])
        at += 1
        if sentences and sentences[-1].endswith(":"):
            items = _fragments(lines[at:])
            at += len(items)
            sentences[-1] = "\n".join([sentences[-1], *items])
        yield [sentence for sentence in sentences if sentence in passage.text]


def _answer(text: str) -> list[str]:
    """Sentences without an opening "Yes": that word answered someone else's question."""
    sentences = (s for cell in text.split(" | ") for s in split_sentences(cell))
    bare = (s[found.end() :] if (found := _VERDICT.match(s)) else s for s in sentences)
    return [sentence for sentence in bare if sentence]


def _fragments(lines: list[str]) -> list[str]:
    """The list items that complete a lead-in, where they are not sentences themselves."""
    items = []
    for line in lines:
        if _VERB.search(line) or " | " in line or line.endswith(":") or len(line.split()) > 14:
            break
        items.append(line)
    return items
