"""Decides whether the nearest passages answer a question, and says why."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from bidloom.library.flags import flags
from bidloom.library.model import Finding, Status
from bidloom.library.needs import Ask, Need
from bidloom.library.ranking import Ranked
from bidloom.library.scrutiny import (
    declines,
    lacks_quantity,
    reservation,
    says_as_asked,
    unaffirmed,
    unmet_figures,
)

NEAREST = 5
_RELEVANT = 0.415  # the least score of a passage that says something on the question
_PER_OMISSION = 0.025  # a long requirement resembles everything: more for each thing left out
_RELEVANT_IF_LINKED = 0.38  # like work for another customer is told in that customer's words
_AS_GOOD = 0.8  # of the best score, for a further passage
_THOROUGH = 2 / 3  # the least cover of a full answer
_RARE = 0.85  # a word this rare in the library is unlikely to be there in other words
# By meaning alone: below this shared words are an accident, and above that they are no accident.
_UNRELATED, _SIMILAR, _SAME = 0.3, 0.4, 0.6
_MOST_NAMED = 5


class _Verdict(NamedTuple):
    status: Status
    reason: str
    missing: Sequence[str] = ()


def judge(ask: Ask, ranked: Sequence[Ranked], linked: Collection[str]) -> Finding:
    nearest = ranked[:NEAREST]
    relevant = [found for found in ranked if _is_relevant(ask, found, linked)]
    telling = [found for found in relevant[:NEAREST] if not lacks_quantity(ask, found)]
    refusals = [found for found in telling if declines(ask, found)]
    # A no to something merely similar is neither a no nor a yes to this.
    supporting = [found for found in telling if found not in refusals or _is_about(ask, found)]
    if not supporting:
        return _gap(ask, nearest, [] if telling else relevant)
    best, declined = supporting[0], supporting[0] in refusals
    as_good = [found for found in supporting if found.score >= _AS_GOOD * best.score]
    supporting = [found for found in as_good if (found in refusals) == declined]
    verdict = _refusal(ask, best) if declined else _weigh(ask, supporting)
    warnings = flags(ask, supporting)
    if rival := next((f for f in as_good if f not in supporting and _is_exact(ask, f)), None):
        no, yes = (best, rival) if declined else (rival, best)
        verdict = _Verdict("partial", f"{no.source} says no to this, and {yes.source} does not.")
        warnings.insert(0, verdict.reason)
    others = [found for found in nearest if found not in supporting]
    return Finding(
        id="",
        **verdict._asdict(),
        declined=declined,
        passages=[found.passage for found in (*supporting, *others)][:NEAREST],
        supporting=[found.passage.id for found in supporting],
        flags=warnings,
    )


def _refusal(ask: Ask, best: Ranked) -> _Verdict:
    if _is_exact(ask, best) or any(need.kind == "standard" for need in ask.needs):
        return _Verdict("answered", f"The answer is no: {best.source} says so.")
    return _Verdict("partial", f"The answer seems to be no: see {best.source}.")


def _weigh(ask: Ask, supporting: Sequence[Ranked]) -> _Verdict:
    best = supporting[0]
    unmet, short = unaffirmed(ask, supporting), unmet_figures(ask, supporting)
    missing = [*_phrases(ask, unmet), *short]
    if doubt := reservation(ask, best):
        return _Verdict("partial", f"{best.source} {doubt}.", missing)
    denied = any(need.met_by(best.candidate.everything) for need in unmet)
    crucial = any(need.kind != "word" or need.weight >= _RARE for need in unmet)
    if not (short or denied or crucial) and _is_exact(ask, best):
        return _Verdict("answered", f"{best.source} covers this.")
    if missing:
        reason = f"{best.source} covers part of this, but not {_list(missing)}."
        return _Verdict("partial", reason, missing)
    return _Verdict("partial", f"{best.source} comes close, but may not be about the same thing.")


def _is_relevant(ask: Ask, found: Ranked, linked: Collection[str]) -> bool:
    """A passage on SOC 2 says nothing about FedRAMP, however alike the two read."""
    if standards := [need for need in ask.needs if need.kind == "standard"]:
        if not any(need.met_by(found.candidate.everything) for need in standards):
            return False
    elif found.meaning < _UNRELATED:
        return False
    if (case := found.passage.case) and case.id in linked:
        return found.score >= _RELEVANT_IF_LINKED
    return found.score >= _RELEVANT + _PER_OMISSION * min(max(found.omitted - 3, 0), 5)


def _is_exact(ask: Ask, found: Ranked) -> bool:
    if found.cover < _THOROUGH or ask.wording.endswith(":"):
        return False
    if all(need.kind == "standard" for need in ask.needs) and ask.needs:
        return True
    if found.meaning >= _SAME or found.meaning < _SIMILAR:
        return found.meaning >= _SAME
    # Having the figure that was asked for is a sign of its own that the topic is the same.
    return bool(ask.quantity and found.cover > 0.85) or says_as_asked(ask, found)


def _gap(ask: Ask, nearest: Sequence[Ranked], relevant: Sequence[Ranked]) -> Finding:
    unmet = _unmet(ask, nearest)
    missing = _phrases(ask, unmet)
    if standards := [need.words for need in unmet if need.kind == "standard"]:
        reason = f"Nothing found in the library mentions {_list(standards)}."
    elif relevant:
        reason = f"{relevant[0].source} is on the topic, but does not say {ask.quantity}."
    elif missing:
        reason = f"The nearest passages do not mention {_list(missing)}."
    else:
        reason = "The library has nothing on this."
    passages = [found.passage for found in nearest]
    return Finding(id="", status="gap", reason=reason, passages=passages, missing=missing)


def _is_about(ask: Ask, found: Ranked) -> bool:
    """Whether the passage mentions most of the question, or the rarest thing in it."""
    rarest = max(need.weight for need in ask.needs)
    unmet = _unmet(ask, [found])
    named = any(need.kind == "standard" for need in ask.needs)
    mentions = found.cover > 0.5 or all(need.weight < rarest for need in unmet)
    return named or (mentions and found.meaning >= _SIMILAR)


def _unmet(ask: Ask, passages: Sequence[Ranked]) -> list[Need]:
    needs = (need for need in ask.needs if need.kind != "aside")
    return [n for n in needs if not any(n.met_by(found.candidate.everything) for found in passages)]


def _phrases(ask: Ask, unmet: Sequence[Need]) -> list[str]:
    """The unmet needs in the asker's words, each with what it qualifies: "drug testing"."""
    runs: list[list[Need]] = []
    for need in (need for need in ask.needs if need.kind != "aside"):
        last = runs[-1][-1] if runs else None
        adjoins = last and ask.wording[last.end : need.start] in (" ", "-")
        if last and adjoins and last in unmet and (need in unmet or last.kind == "word"):
            runs[-1].append(need)
        elif need in unmet:
            runs.append([need])
    return [ask.wording[run[0].start : run[-1].end] for run in runs]


def _list(things: Sequence[str]) -> str:
    *others, last = (f"“{thing}”" for thing in things[:_MOST_NAMED])
    return f"{', '.join(others)} or {last}" if others else last
