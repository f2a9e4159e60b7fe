"""Whether a passage says anything on a question: the line between evidence and a gap."""

import re
from collections.abc import Collection

from bidloom.library.needs import Ask
from bidloom.library.ranking import Ranked
from bidloom.library.scrutiny import only_cites

# The past bids that a tender resembles, which may be none. `None` for a question asked on its own.
type Linked = Collection[str] | None

_ENOUGH = 0.62
_ENOUGH_IF_LINKED = 0.55  # like work for another customer is told in that customer's words
_ENOUGH_IF_UNFAMILIAR = 0.7
_PER_OMISSION = 0.04  # a long requirement resembles everything: more for each thing left out
_UNRELATED = 0.28  # by meaning alone: below this, shared words are an accident
LEAST_COVER = 0.3  # of a requirement in a tender that resembles no past one
_FORM_LABEL = re.compile(
    r"((?!(for|of|by|to|and|or|with|via) )\w+ ){0,5}"
    r"(name|title|e-?mail|number|address|date|description|url):?\*?",
    re.I,
)


def is_unfamiliar(ask: Ask, linked: Linked) -> bool:
    """Whether it asks for work in a tender unlike any that the firm has bid for."""
    return linked is not None and not linked and not ask.is_question


def is_relevant(ask: Ask, found: Ranked, linked: Linked) -> bool:
    if found.meaning < _UNRELATED and not ask.standards:
        return False
    if _FORM_LABEL.fullmatch(ask.wording):  # only the particular itself will do
        return ask.wording.rstrip(":*").lower() in found.passage.text.lower()
    if not ask.wording or _lacks_the_name(ask, found):
        return False
    if is_unfamiliar(ask, linked) and found.cover < LEAST_COVER:
        return False
    return _strength(found) >= _bar(ask, found, linked)


def _strength(found: Ranked) -> float:
    """Mostly meaning. All of a question's words count for little if they are few and common."""
    return found.meaning + 0.24 * found.cover + 0.09 * min(found.mentioned, 2)


def _bar(ask: Ask, found: Ranked, linked: Linked) -> float:
    for_omissions = _PER_OMISSION * min(max(found.omitted - 3, 0), 5)
    if ask.is_question:
        return _ENOUGH + for_omissions
    if is_unfamiliar(ask, linked):
        return _ENOUGH_IF_UNFAMILIAR + for_omissions
    named = (need for need in ask.needs if need.kind in ("name", "standard"))
    whole = all(need.met_by(found.candidate.everything) for need in named)
    return _ENOUGH_IF_LINKED if linked and whole else _ENOUGH


def _lacks_the_name(ask: Ask, found: Ranked) -> bool:
    """A passage on SOC 2 says nothing about FedRAMP, nor one on SAP about Salesforce."""
    mentions = found.candidate.everything
    if ask.standards:
        return not any(need.met_by(mentions) for need in ask.standards) or only_cites(ask, found)
    names = [need for need in ask.needs if need.kind == "name" and need.words[0].isalpha()]
    unknown = sum(need.weight == 1 for need in names)
    return 3 * unknown > sum(need.weight for need in ask.own) and unknown == len(names)
