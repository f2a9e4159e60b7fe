"""Makes a descriptor such as "a retail bank" read naturally where a name stood."""

import re

from bidloom.checks import lexicon
from bidloom.checks.customers import ORDINARY

_ARTICLE = re.compile(r"^(?:an?|the|one) ", re.I)
_VOWEL = re.compile(r"(?!uni|uti|eu|u[sk]\b|one)[aeiou]|nhs\b", re.I)
_OWNER = re.compile(r"\b(?:an?|our|their|each|all|\d+) $", re.I)
_NEEDLESS = re.compile(r"\b(?:(?:(?:our|the) )?(?:client|customer)|the|an?) $", re.I)
_OPENING = re.compile(r"(?:[.!?|] |\n)[\s\"“(*#-]{0,6}$")
_POSSESSIONS = lexicon.listed("names.possessions")
_LOOK_BACK = 24


def bare(descriptor: str) -> str:
    return _ARTICLE.sub("", descriptor)


def lower_words(text: str) -> str:
    return " ".join(word.lower() if word.istitle() else word for word in text.split())


def with_article(descriptor: str) -> str:
    first, space, rest = descriptor.strip().rstrip(".").partition(" ")
    if _ARTICLE.match(first + space) or first.lower() in ("our", "two", "several"):
        return f"{first.lower()} {rest}"
    if first.lower() in ORDINARY and not first.endswith(("an", "ish")):  # but "a British bank"
        first = lower_words(first)
    return f"{'an' if _VOWEL.match(first) else 'a'} {first}{space}{rest}"


def fitted(before: str, wording: str, after: str, *, owns: bool, first: bool) -> str:
    """`before` and then the wording, with the article, capital and possessive that fit there.
    `first` says that `before` starts the text."""
    head, lead = before[:-_LOOK_BACK], before[-_LOOK_BACK:]
    following = found[1].lower() if not owns and (found := re.match(r" (\w+)", after)) else ""
    listed = following in _POSSESSIONS or following.removesuffix("s") in _POSSESSIONS
    noun = listed or _may_be_noun(following)
    if noun and _OWNER.search(lead):  # "our Acme project"
        return head + re.sub(r"\b([Aa])n $", r"\1 ", lead) + "client"
    lead, had_article = _NEEDLESS.subn("", lead)
    if owns or listed or (noun and had_article):  # "the Acme rollout"
        # "A bank in Wales's staff" does not read.
        wording = "the client" if re.search(r" (?:in|of|with|that|for) ", wording) else wording
        wording += "'" if wording.endswith("s") else "'s"
    if _OPENING.search(f"\n{lead}" if first and not head else lead):
        wording = wording[0].upper() + wording[1:]
    return head + lead + wording


def _may_be_noun(word: str) -> bool:
    grammar = (word,) in lexicon.CLASSES or (word,) in lexicon.MARKS
    verb = word.endswith(("ed", "s", "ly")) or word in lexicon.PAST_FORMS
    return bool(word) and not grammar and not verb
