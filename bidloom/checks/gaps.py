"""Gap notes. They ask a colleague for something, and may quote the buyer to say what."""

import re
from collections.abc import Sequence

from bidloom.checks import lexicon
from bidloom.checks.claims import Verdict, verdict
from bidloom.checks.clauses import Clause, parse
from bidloom.checks.plans import is_given, unknown_names
from bidloom.checks.sources import Cited, Sources
from bidloom.checks.words import plain

_GAP = re.compile(r"\[Input needed: ([^\[\]]+)\]\.?")
# The longest quotation first, since the buyer's words may hold quotation marks of their own.
_QUOTED = (re.compile(r'"(.+)"'), re.compile(r'"([^"]+)"'))
_BREAK = re.compile(r"(?<=[.?;:]) | [–—-] |\(")
_REQUESTS = lexicon.keys(lexicon.listed("requests"))


def check_gap(text: str, cited: Sequence[Cited], sources: Sources) -> Verdict:
    if not _GAP.fullmatch(text):
        return verdict(["A gap is one note of the form “[Input needed: …]”, and nothing else."])
    note = own_words(text, sources)
    reasons = list(unknown_names(note, sources))
    for word in (word for clause in parse(note) for word in clause.content):
        if word.figure and not (sources.is_asked(word.figure) or is_given(word, note, sources)):
            reasons.append(f"The figure “{word.text}” is not in what the buyer asks.")
    if any(map(_tells, _BREAK.split(sources.as_we(note)))):
        reasons.append("A gap asks for something; this one states a fact.")
    return verdict(reasons)


def own_words(text: str, sources: Sources) -> str:
    """A gap's note without what it quotes from the buyer."""
    found = _GAP.fullmatch(text)
    note = plain(found[1] if found else text)
    for quoted in _QUOTED:
        note = quoted.sub(lambda words: "this" if sources.is_buyers(words[1]) else words[0], note)
    for piece in (note, note.partition(": ")[2], *sources.asked):
        if piece in note and sources.is_echo(piece):
            note = note.replace(piece, "this")
    return note


def _tells(sentence: str) -> bool:
    asked = False
    for number, clause in enumerate(parse(sentence)):
        at = next((n for n, word in enumerate(clause.words) if word.verb), None)
        if at is None:
            continue
        lead = clause.words[: at + 1]
        opens = any(w.key in lexicon.QUESTIONS or w.key in _REQUESTS for w in lead)
        inverted = sentence.endswith("?") and (number == 0 or not clause.subject)
        continues = asked and not any(word.kind in ("firm", "breaks") for word in lead)
        asked = opens or inverted or continues
        if not asked and _is_statement(clause):
            return True
    return False


def _is_statement(clause: Clause) -> bool:
    relative = any(word.key == "that" for word in clause.words)  # "the tools that will be used"
    return any(
        word.key == "we"
        or (word.kind == "auxiliaries" and not relative)
        or word.credential
        or word.boast
        for word in clause.words
    )
