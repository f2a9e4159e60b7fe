"""Headings, column titles and table cells. They name a topic and assert nothing."""

import re
from collections.abc import Iterator, Sequence

from bidloom.checks import lexicon
from bidloom.checks.claims import Verdict, verdict
from bidloom.checks.clauses import Clause, parse
from bidloom.checks.plans import borrowed_names, check_plan, is_given
from bidloom.checks.sources import Cited, Sources
from bidloom.checks.standing import boasts
from bidloom.checks.verbs import is_past, is_third_person
from bidloom.checks.words import Word, is_title_case

_MOST_WORDS = 16
_SCHEDULE = re.compile(
    r"\b(?:week|month|day|phase|sprint|year)s? \d{1,3}(?: ?(?:[–-]|to|and) ?\d{1,3})?\b", re.I
)
_OFFER = re.compile(r"\b(?:will|shall|would|we propose)\b", re.I)
_TOPIC = re.compile(r"(?:tion|ance|ate)s?$")  # "compliance" is a topic; "compliant" is a claim
_OUR_TOPICS = lexicon.keys(["experience", "expertise", "track record"])
_RESULTS = lexicon.CHANGES | lexicon.keys(["complete", "pass"])


def check_label(text: str, cited: Sequence[Cited], sources: Sources) -> Verdict:
    if not text or sources.is_echo(text):
        return verdict([])
    said = _SCHEDULE.sub("phase", sources.as_buyer(sources.as_we(text)))
    said = _lowered(said) if is_title_case(text) else said
    if _OFFER.search(said) and said.split()[0].lower() not in lexicon.QUESTIONS:
        return check_plan(said, cited, sources)
    reasons = [*_weight(said, sources), *borrowed_names(said, cited, sources)]
    reasons += (f"A heading or cell may not say “{words}”." for words in boasts(said, cited))
    if len(text.split()) > _MOST_WORDS or any(_states(c, said) for c in parse(said)):
        reasons.append("A heading or cell may not state anything: make it a claim, with evidence.")
    return verdict(reasons)


def _lowered(text: str) -> str:
    """Title Case says nothing about names, except after a word that credits someone."""
    if text.isupper() and len(text) > 6:
        return text.lower()
    capitalised = r"(?<!\bfor )(?<!\b[Bb]y )(?<!\bat )\b[A-Z][a-z]*\b"
    return re.sub(capitalised, lambda word: word[0].lower(), text)


def _weight(said: str, sources: Sources) -> Iterator[str]:
    words = [word for clause in parse(said) for word in clause.words]
    owned = any(word.kind == "firm" for word in words)
    for word in words:
        # In a table, a bare credential reads as one that we hold.
        credential = word.credential or (word.kind == "code" and len(word.text) > 2)
        if (
            (word.figure and not is_given(word, said, sources))
            or (credential and word.key not in sources.affirmed)
            or word.key in ("no", "never", "always", "without")
            or _is_boast(word, owned)
        ):
            yield f"A heading or cell may not say “{word.text}”."


def _is_boast(word: Word, owned: bool) -> bool:
    if owned and word.key in lexicon.PRESUPPOSED - _OUR_TOPICS:
        return True
    return word.boast and not is_topic(word)


def is_topic(word: Word) -> bool:
    return bool(_TOPIC.search(word.lower))


def _states(clause: Clause, said: str) -> bool:
    words = clause.words
    at = next((n for n, word in enumerate(words) if word.verb), None)
    if at is None or words[at - 1].key == "to":
        return False
    if f"-{words[at].text}" in said:  # "Role-based access"
        return False
    verb, rest = words[at], words[at + 1 :]
    has_object = any(w.content for w in rest) and rest[0].kind != "prepositions"
    if asks := next((w.key for w in words[:at] if w.key in lexicon.QUESTIONS), None):
        # "How we work" asserts nothing; "How we beat the rest" and "Why it is safe" do.
        return has_object and (clause.stance == "delivered" or asks == "why") and at > 1
    if said.endswith(":") and all(word.neutral for word in clause.content[1:]):
        return False
    if verb.kind == "auxiliaries" or any(word.key == "we" for word in words):
        return True
    # "Lessons applied" and "Services used" are headings; "Costs reduced" is a result.
    if is_past(verb) and verb.key in _RESULTS:
        return True
    return (is_past(verb) or is_third_person(verb)) and has_object and bool(clause.subject)
