"""Headings, table cells and gap notes: places where a claim might hide."""

import re
from collections.abc import Iterator, Sequence

from bidloom.checks import lexicon
from bidloom.checks.claims import Verdict, verdict
from bidloom.checks.clauses import Clause, is_past, parse
from bidloom.checks.plans import check_plan, is_credential, is_given, unknown_names
from bidloom.checks.sources import Cited, Sources
from bidloom.checks.words import LINK, Word, plain, squash

_MOST_WORDS = 16
_GAP = re.compile(r"\[Input needed: ([^\[\]]+)\]\.?")
_QUOTED = re.compile(r'"([^"]+)"')
# Where the buyer's sentence may be cut to make a heading of it: "(You shall) train our staff".
_BEFORE_ECHO = re.compile(
    r"(?:^|\b(?:must|shall|should|will|also|(?:required|expected) to|describe|explain|outline|"
    r"set out|tell us|about|detail|state|list)) $"
)
_SCHEDULE = re.compile(
    r"\b(?:week|month|day|phase|sprint|year)s? \d{1,3}(?: ?(?:[–-]|to|and) ?\d{1,3})?\b", re.I
)
_OFFER = re.compile(r"\b(?:will|shall|would|we propose)\b", re.I)
_ASKS = frozenset({"how", "what", "why", "who", "where", "when", "which", "whether", "if"})
_REQUESTS = lexicon.keys(
    [
        "confirm",
        "describe",
        "provide",
        "explain",
        "state",
        "supply",
        "add",
        "give",
        "list",
        "name",
        "evidence",
    ]
)
_NOUN = re.compile(r"(?:tions?|ance|ances|ates?)$")
_FINDINGS = lexicon.keys(lexicon.listed("presupposed")) - lexicon.keys(
    ["experience", "expertise", "track record"]
)


def check_label(text: str, cited: Sequence[Cited], sources: Sources) -> Verdict:
    if not text.strip() or is_echo(text, sources):
        return verdict([])
    said = _SCHEDULE.sub("phase", sources.as_buyer(sources.as_we(text)))
    said = _lowered(said) if _is_title_case(text) else said
    if _OFFER.search(said) and said.split()[0].lower() not in _ASKS:
        return check_plan(said, cited, sources)
    reasons = [*_weight(said, sources), *unknown_names(said, sources)]
    reasons += (
        f"A label may not credit “{other}”."
        for other in sources.other_customers(text, cited)
        if not sources.is_buyers(other)
    )
    if len(text.split()) > _MOST_WORDS or any(_states(c, said) for c in parse(said)):
        reasons.append("A heading or cell may not state anything: make it a claim, with evidence.")
    return verdict(reasons)


def is_echo(text: str, sources: Sources) -> bool:
    """Whether the text is the buyer's own wording of a requirement, or its opening."""
    said = _as_asked(text)
    if len(said.split()) < 2:
        return False
    for asked in sources.asked:
        before, found, _ = _as_asked(asked).partition(said)
        ours = re.match(r"(?i:we|our)\b", text) and not re.search(
            r"describe|explain|outline|out|us|about|detail|state|list", before[-12:]
        )
        if found and _BEFORE_ECHO.search(before + " ") and not ours:
            return True
    return False


def _as_asked(text: str) -> str:
    return re.sub(r"\b(?:we|you|your|our|yours|ours)\b", "_", squash(text))


def _is_title_case(text: str) -> bool:
    return all(word[0].isupper() for word in re.findall(r"\b[A-Za-z]{5,}", text))


def _lowered(text: str) -> str:
    """Title Case says nothing about names or verbs, except after a word that credits someone."""
    if text.isupper() and len(text) > 6:
        return text.lower()
    return re.sub(
        r"(?<!\bfor )(?<!\b[Bb]y )(?<!\bat )\b[A-Z][a-z]*\b", lambda word: word[0].lower(), text
    )


def _weight(said: str, sources: Sources) -> Iterator[str]:
    words = [word for clause in parse(said) for word in clause.words]
    owned = any(word.kind == "firm" for word in words)
    for word in words:
        if word.figure and not is_given(word, said, sources):
            yield f"A label may not hold the figure “{word.text}”."
        elif _is_boast(word, owned) or word.key in ("no", "never", "always", "without"):
            yield f"A label may not say “{word.text}”."
        elif is_credential(word) or word.kind == "code" and len(word.text) > 2:
            # In a table, a bare credential reads as one that we hold.
            if word.key not in sources.affirmed:
                yield f"A label may not bring in “{word.text}”."
    yield from (f"A label may not hold the link “{link}”." for link in LINK.findall(said))


def _is_boast(word: Word, owned: bool) -> bool:
    topic = _NOUN.search(word.lower) and not (owned and word.lower.endswith("tion"))
    listed = word.key in lexicon.BOASTS or word.key in lexicon.QUANTITIES
    return word.content and ((listed and not topic) or (owned and word.key in _FINDINGS))


def _states(clause: Clause, said: str) -> bool:
    words = clause.words
    verb = next((word for word in words if word.verb), None)
    if (
        verb is None
        or said.endswith("?")
        or any(w.key in _ASKS for w in words[: words.index(verb)])
    ):
        return False
    if said.endswith(":") and all(
        word.neutral or word.key == "follow" for word in clause.content[1:]
    ):
        return False
    rest = words[words.index(verb) + 1 :]
    if words[words.index(verb) - 1].key == "to":
        return False
    if verb.kind == "auxiliaries":
        return not any(word.mark == "intent" for word in rest)
    if any(word.key == "we" for word in words):
        return True
    # "Lessons applied" and "Services used" are headings; "Costs reduced" is a result.
    changed = verb.key in lexicon.keys(["reduce", "increase", "improve", "complete", "pass"])
    if is_past(verb):
        return changed or (bool(rest) and rest[0].kind != "prepositions" and bool(clause.subject))
    return (
        bool(clause.subject)
        and verb.lower.endswith("s")
        and any(w.content for w in rest)
        and rest[0].kind != "prepositions"
    )


def check_gap(text: str, cited: Sequence[Cited], sources: Sources) -> Verdict:
    note = own_words(text, sources)
    if not _GAP.fullmatch(text.strip()):
        return verdict(["A gap is one note of the form “[Input needed: …]”, and nothing else."])
    reasons = list(unknown_names(note, sources))
    reasons += (f"A gap may not hold the link “{link}”." for link in LINK.findall(note))
    for clause in parse(note):
        for word in clause.content:
            asked = word.figure and any(map(word.figure.equals, sources.buyers_figures))
            if word.figure and not asked and not is_given(word, note, sources):
                reasons.append(f"The figure “{word.text}” is not in what the buyer asks.")
    if _tells(note):
        reasons.append("A gap asks for something; this one states a fact.")
    return verdict(reasons)


def own_words(text: str, sources: Sources) -> str:
    """A gap's note without what it quotes from the buyer."""
    found = _GAP.fullmatch(text.strip())
    note = plain(found[1] if found else text)
    theirs = _as_asked(sources.buyers_words)
    note = _QUOTED.sub(lambda q: "this" if _as_asked(q[1]) in theirs else q[0], note)
    for piece in (note, note.partition(": ")[2], *(plain(asked) for asked in sources.asked)):
        if piece in note and is_echo(piece, sources):
            note = note.replace(piece, "this")
    return note


def _tells(note: str) -> bool:
    for sentence in re.split(r"(?<=[.?;:]) | [–—-] |\(", note):
        for number, clause in enumerate(parse(sentence)):
            words = clause.words
            verb = next((word for word in words if word.verb), None)
            if verb is None or not any(
                w.kind == "firm" or is_credential(w) or w.figure or w.key in lexicon.BOASTS
                for w in words
            ):
                continue
            lead = words[: words.index(verb) + 1]
            asks = any(w.key in _ASKS or w.key in _REQUESTS for w in lead)
            question = sentence.endswith("?") and (
                number == 0 or lead[-1].kind == "auxiliaries" and not clause.subject
            )
            continues = (
                number > 0
                and not any(w.kind == "firm" for w in lead)
                and not clause.words[0].kind == "breaks"
            )
            if not (asks or question or continues):
                return True
    return False
