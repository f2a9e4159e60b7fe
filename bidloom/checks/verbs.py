"""Finds the verb of a phrase from its form, its neighbours and a list of common verbs."""

import re
from itertools import takewhile

from bidloom.checks import lexicon
from bidloom.checks.words import Word

BE = frozenset({"is", "are", "was", "were", "be", "been", "being"})
_VERB_MARKS = ("intent", "offer")
_NOUN = re.compile(r"(?:ion|ment|ing|al|(?<!man)age)s?$")


def is_past(word: Word) -> bool:
    first = word.lower.split()[0]
    regular = first.endswith("ed") and not first.endswith("eed") and len(first) > 3
    irregular = first in lexicon.PAST_FORMS or first in ("was", "were", "had", "did", "agreed")
    return regular or irregular


def is_third_person(word: Word) -> bool:
    return word.lower.endswith("s") and not word.lower.endswith("ss")


def flag_verb(phrase: list[Word], continues: bool) -> bool:
    """Flags the phrase's verb group, if it has one. A phrase that `continues` a clause may open
    with its verb."""
    # A condition belongs to the clause that it limits, whatever verb it holds.
    phrase = list(takewhile(lambda word: word.mark not in ("condition", "except"), phrase))
    signs = [(rank, at) for at in range(len(phrase)) if (rank := _sign(phrase, at, continues))]
    if not signs:
        return False
    auxiliary = ""
    for word in phrase[min(signs)[1] :]:
        if word.kind == "word":
            if word.lower.endswith("ly"):
                continue
            # After "is" or "has" comes a participle, or no verb at all.
            linked = auxiliary in (*BE, "has", "have") and not word.lower.endswith("ing")
            word.verb = is_past(word) or not linked
            break
        if word.content or (_leads_noun(word) and word.key != "to"):
            break
        word.verb = True
        auxiliary = word.lower if word.kind == "auxiliaries" else auxiliary
    return True


def _sign(phrase: list[Word], at: int, continues: bool) -> int:
    """How surely the word opens the verb group: 1 is surest, and 0 is not at all."""
    word, rest = phrase[at], phrase[at + 1 :]
    previous = phrase[at - 1] if at and not phrase[at - 1].separates else None
    marked = word.mark in _VERB_MARKS
    if word.kind == "auxiliaries" or (marked and word.lower.split()[0] in (*BE, "have")):
        return 1
    if word.kind != "word" and not marked:
        return 0
    if previous and previous.key in ("we", "it", "they", "he", "she"):
        return 1
    if _leads_noun(previous) if previous else not continues:
        return 0
    if is_past(word):
        return 3 if previous and previous.key == "that" else 2
    if _is_present(word, rest, opens=previous is None):
        return 3
    # An unlisted verb shows itself by its place: "the filter blocks every attack".
    placed = previous and previous.content and rest and rest[0].lower in lexicon.DETERMINERS
    return 4 if placed and is_third_person(word) else 0


def _leads_noun(word: Word) -> bool:
    governs = word.kind == "prepositions" or word.mark in ("without", "some", "most")
    return governs or word.lower in lexicon.DETERMINERS or word.key == "s"


def _is_present(word: Word, rest: list[Word], *, opens: bool) -> bool:
    first = word.lower.split()[0]
    listed = lexicon.root(first) in lexicon.VERBS or word.mark in _VERB_MARKS
    has_object = any(w.content or w.key in ("them", "it", "us") for w in rest)
    if not listed or not has_object or _NOUN.search(first):
        return False
    following = rest[0]
    if following.kind == "prepositions":
        return following.key != "of" and word.key not in lexicon.WEIGHTY_NOUNS
    # In "the review process runs", the verb is the last of the words that could be one.
    if following.kind == "word" and lexicon.root(following.lower) in lexicon.VERBS:
        return is_third_person(word)
    return not (opens and following.kind == "word" and len(rest) == 1)
