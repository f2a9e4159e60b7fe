"""Finds what a plan, heading or note says in passing about the firm's record and standing."""

import re
from collections.abc import Iterator, Sequence

from bidloom.checks import lexicon
from bidloom.checks.clauses import parse
from bidloom.checks.sources import FIRM_TIERS, Cited, Sources
from bidloom.checks.verbs import is_past
from bidloom.checks.words import Word, squash


def _any(name: str) -> str:
    return f"(?:{'|'.join(sorted(lexicon.listed(f'standing.{name}')))})"


_SIGNS = re.compile(
    "|".join(
        rf"\b{sign}\b"
        for sign in (
            # Other work: "at other landlords", "lessons from previous projects".
            rf"(?<!your )(?<!the ){_any('others')} (?:[\w-]+ ){{0,2}}?{_any('record')}"
            r"(?! (?:in|of|at|across) your)",
            rf"(?:years?|decades?|history) (?:of|in|with) (?:[\w-]+ )?{_any('skill')}",
            rf"{_any('depth')} (?:[\w-]+ ){{0,2}}?{_any('skill')}",
            rf"{_any('verdicts')} (?:by|across|in|at) (?!(?:the |a |an )?(?:your?|client)\b)\w+",
            # Praise, which its form gives away: "battle-tested", "error-free", "unbeatable".
            rf"\w+-{_any('endings')}",
            rf"{_any('degrees')} {_any('virtues')}",
            r"(?:the|a|\w+'s) (?:leading|most (?:trusted|advanced|secure|reliable|experienced))"
            r"(?! (?:causes?|indicators?|role))",
            r"(?:never|ever) (?:be |been |had an? )?(?:los[et]|fail|breach|miss|go down)\w*",
            _any("phrases"),
        )
    ),
    re.I,
)
_TOPICS = re.compile(_any("topics"), re.I)
_DELIVERY = lexicon.keys(lexicon.listed("standing.delivery"))
_PLANNED = lexicon.keys(lexicon.listed("standing.planned"))


def credits(said: str, cited: Sequence[Cited]) -> Iterator[str]:
    """The words that give the firm a credit which its cited evidence does not."""
    signs = (sign[0] for sign in _SIGNS.finditer(said))
    assets = (word.text for word in _owned(said) if _is_asset(word))
    return _unproved([*signs, *assets], cited)


def possessions(said: str, cited: Sequence[Cited], sources: Sources) -> Iterator[str]:
    """Anything but a delivery team and its work: "our housing practice" says that we have one."""
    owned = (word for word in _owned(said) if word.kind == "word" and not word.neutral)
    unusual = (word for word in owned if word.key not in _DELIVERY | _PLANNED)
    return _unproved([word.text for word in unusual if word.key not in sources.affirmed], cited)


def _unproved(phrases: list[str], cited: Sequence[Cited]) -> Iterator[str]:
    proved = squash(" ".join(found.text for found in cited if found.tier in FIRM_TIERS))
    return (words for words in phrases if squash(words) not in proved)


def boasts(said: str, cited: Sequence[Cited]) -> Iterator[str]:
    """The credits that are more than a topic, as "similar projects" is in a heading."""
    return (words for words in credits(said, cited) if not _TOPICS.match(words))


def _owned(said: str) -> Iterator[Word]:
    """The words of each phrase that opens with "our"."""
    for clause in parse(said):
        ours = False
        for word in clause.words:
            describes = (
                word.content or word.mark in ("some", "all") or word.key in ("other", "own", "of")
            )
            ours = word.key == "our" or (ours and describes and (is_past(word) or not word.verb))
            if ours:
                yield word


def _is_asset(word: Word) -> bool:
    """ "Our audited platform" and "our hospital clients" take a fact for granted."""
    done = word.content and is_past(word) and not word.verb and word.key not in _PLANNED
    return done or word.lower in lexicon.listed("standing.assets")
