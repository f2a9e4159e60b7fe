"""Finds when the bid and the questions are due, from the words beside each date."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from bidloom.documents.model import Block, Document, Place
from bidloom.shredding.cues import Cues, fold
from bidloom.shredding.dates import HAS_DATE, Mention, mentions, order_of
from bidloom.text.sentences import split_sentences

_NAMES = {"due_date": "due date", "questions_due": "deadline for questions"}
_NEAR = 250  # characters
_MOVED = 100  # an extension outweighs any number of mentions of the old date


class Claim(NamedTuple):
    fact: str
    day: date | None  # None when it could be read two ways
    written: str
    weight: int
    place: Place


def claims_in(document: Document, cues: Cues) -> list[Claim]:
    dated = [
        (text, label, block, found)
        for text, label, block in _statements(document.blocks)
        if (found := list(mentions(text, cues)))
    ]
    order = order_of((mention for *_, found in dated for mention in found), cues)
    return [
        Claim(fact, mention.on(order), text[mention.start : mention.end], weight, block.place)
        for text, label, block, found in dated
        for fact, mention, weight in _read(text, label, found, cues)
    ]


def settle(claims: list[Claim], fact: str, notes: list[str]) -> Claim | None:
    """The best-supported date. When two are level, or it is ambiguous, a note says so."""
    claims = [claim for claim in claims if claim.fact == fact]
    if moves := [claim for claim in claims if claim.weight >= _MOVED]:
        claims = moves[-1:]
    support: dict[date | str, list[Claim]] = defaultdict(list)
    for claim in claims:
        support[claim.day or claim.written].append(claim)
    ranked = sorted(support.values(), key=lambda same: -sum(claim.weight for claim in same))
    if not ranked:
        return None
    best = max(ranked[0], key=lambda claim: claim.weight)
    if best.day is None:
        notes.append(
            f'The {_NAMES[fact]} "{best.written}" ({best.place}) could be day or month first.'
        )
        return None
    if len(ranked) > 1:
        rival = ranked[1][0]
        notes.append(
            f'The {_NAMES[fact]} is given as "{best.written}" ({best.place})'
            f' and as "{rival.written}" ({rival.place}).'
        )
        if sum(c.weight for c in ranked[0]) == sum(c.weight for c in ranked[1]):
            return None
    return best


def _statements(blocks: list[Block]) -> Iterator[tuple[str, str, Block]]:
    """Folded sentences and rows that may hold a date, each with the short line above it."""
    above, listing = "", False
    for block in blocks:
        if HAS_DATE.search(block.text):
            if block.cells:
                headed = next((c.column for c in block.cells if HAS_DATE.search(c.text)), "")
                yield fold(block.text), fold(headed), block
            else:
                for sentence in split_sentences(block.text):
                    yield fold(sentence), above, block
                    above = fold(sentence) if len(sentence) < 80 else ""
        last = block.text[-_NEAR:].rpartition(". ")[2]
        is_label = len(block.text) < 80 or block.text[-1] == ":"
        # Events listed one under another have come apart from their column of dates.
        is_label &= not (listing and block.number)
        listing = block.kind == "item" and not HAS_DATE.search(block.text)
        above = fold(last) if is_label and not HAS_DATE.search(last) else ""


def _read(
    text: str, above: str, found: list[Mention], cues: Cues
) -> Iterator[tuple[str, Mention, int]]:
    start, carried = 0, ""
    for mention in found:
        before, start = text[start : mention.start][-_NEAR:], mention.end
        words = f"{carried} {before}".strip()
        carried = ""
        if cues.formerly.ends(before.rstrip(" :(")):  # "extended from 1 May to 8 May"
            carried = words
            continue
        fact = _fact(words, cues)
        if fact is None and len(found) == 1 and len(re.findall(r"[^\W\d]{4,}", words)) <= 3:
            # The label stands after the date, on the line above, or at the head of the column.
            after = text[mention.end :][:_NEAR]
            options = (f"{words} {after}", f"{above} {words}", "" if "|" in text else above)
            if not cues.other_event.search(words):
                fact = next(filter(None, (_fact(option, cues) for option in options)), None)
        if fact:
            labelled = len(words.split()) <= 10
            yield fact, mention, _MOVED if cues.moved.search(words) else 3 if labelled else 2


def _fact(words: str, cues: Cues) -> str | None:
    words = words.strip(" :|-–")
    if not any(cue.search(words) for cue in (cues.deadline, cues.moved, cues.due_label)):
        return None
    # In a long sentence, only the words nearest the date can make it some other event's.
    near = " ".join(words.split()[-10:])
    if cues.other_event.search(near) or cues.answering.search(words):
        return None
    words = " ".join(words.split()[-30:])
    query, bid = cues.queries.search(words), cues.response.search(words)
    if query and not (bid and bid.start() < query.start() and len(words.split()) > 10):
        return "questions_due"
    label = re.split(r" ?[:|] ", words)[0]
    return (
        "due_date" if bid or cues.due_label.search(words) or cues.due_label.search(label) else None
    )
