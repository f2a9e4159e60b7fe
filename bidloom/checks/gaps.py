"""Gap notes. They ask a colleague for something, and may quote the buyer to say what."""

import re
from collections.abc import Iterator, Sequence

from bidloom.checks import lexicon
from bidloom.checks.claims import Verdict, verdict
from bidloom.checks.clauses import Clause, parse
from bidloom.checks.labels import is_topic
from bidloom.checks.plans import is_given, unknown_names
from bidloom.checks.sources import Cited, Sources
from bidloom.checks.standing import boasts
from bidloom.checks.words import plain, squash

_GAP = re.compile(r"\[Input needed: ([^\[\]]+)\]\.?")
_BREAK = re.compile(r"(?<=[.?;:]) | [–—-] |\(")
_OPEN = re.compile(r"\b(?:whether|if|any|confirm that|(?:do|can|have|are) we)\b", re.I)
_OWNED = re.compile(r"\b(?:[Oo]ur|[Ww]hy we) ((?:(?!(?:to|on|with|about) )[\w,-]+ ?){1,5})")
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
    presumed = _presumed(sources.as_we(note), sources)
    reasons += (f"A gap may not take “{words}” for granted." for words in presumed)
    return verdict(reasons)


def own_words(text: str, sources: Sources) -> str:
    """A gap's note without what it quotes from the buyer."""
    found = _GAP.fullmatch(text)
    note = plain(found[1] if found else text)
    note = "".join(_unquoted(note.split('"'), sources))
    for piece in (note, note.partition(": ")[2], *sources.asked):
        if piece in note and sources.is_echo(piece):
            note = note.replace(piece, "this")
    return note


def _unquoted(pieces: list[str], sources: Sources) -> Iterator[str]:
    """A quotation runs as far as the buyer's words do: they may hold quotation marks too."""
    yield pieces[0]
    start = 1
    while start < len(pieces):
        end = start
        while end + 1 < len(pieces) and _may_quote(pieces[start : end + 1], sources):
            end += 1
        yield f"this {pieces[end]}" if end > start else f'"{pieces[start]}'
        start = end + 1


def _may_quote(pieces: list[str], sources: Sources) -> bool:
    words = '"'.join(pieces)
    cut_short = re.sub(r"\s\S*\.\.\.$", "", words)
    return not squash(words).strip() or sources.is_buyers(cut_short)


def _presumed(note: str, sources: Sources) -> Iterator[str]:
    """ "A copy of our FedRAMP certificate" says that we have one; "whether we have" does not."""
    for sentence in _BREAK.split(note):
        told = _OPEN.split(sentence)[0]
        yield from (words for words in boasts(told, []) if not sources.is_buyers(words))
        for owned in _OWNED.findall(told):
            words = (word for clause in parse(owned) for word in clause.content)
            weighty = (w for w in words if w.credential or (w.boast and not is_topic(w)))
            yield from (word.text for word in weighty if word.key not in sources.affirmed)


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
