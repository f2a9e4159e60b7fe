"""The few words that the reuse writer adds: captions, open items and the framing of old text."""

import re
from collections.abc import Iterator, Sequence

from bidloom.checks.disclosure import Disclosure
from bidloom.checks.tense import stance
from bidloom.library.model import Passage
from bidloom.text.words import STOP_WORDS
from bidloom.writing.model import Ask, Citation, Line, Sentence

GAP_OPENING = "[Input needed: "
SEE = "See also "
WE_WILL = re.compile(
    r"We(?: will| would| shall|['’]ll| propose to| plan to) (?:also |then )?(?!not)"
)
_BIDDER = (
    r"(?:(?:the|each|all|any) )?(?:(?:successful|selected|awarded) )?(?:supplier|contractor|vendor|"
    r"bidder|offeror|proposer|respondent|tenderer|consultant|provider|firm|you)s?"
)
_PRODUCT = r"the (?:proposed )?(?:solution|system|platform|software|service|application)"
_DUTY = re.compile(
    rf"(?:{_BIDDER}|{_PRODUCT}) (?:shall|must|should|will|(?:is|are) (?:required|expected) to) "
    r"(?:also )?(?!not\b|also\b|be\b|have\b)",
    re.I,
)
_GOAL = re.compile(r"[A-Z][^,;]{1,60}? (?:wants?|would like|aims?|seeks?|is seeking) (?:to )?")
_DESCRIBE = re.compile(
    r"(?:please )?(?:briefly )?(?:describe|explain|outline|set out|tell us|detail|state|list)"
    r"(?: in detail)? (?:about )?",
    re.I,
)
_YOU = re.compile(r"\b((?:how|what|whether|that|when|where|which|why|if) )you\b")
# Where a sentence can be cut and still read whole, the cleanest first.
_BREAKS = (
    re.compile(r"[.;:?] | \(| [–—-] |,? (?:including|such as|so that|in order to|which|e\.g\.)\b"),
    re.compile(r", (?:and|with|but|or|using|covering|from|to|by|in|at|for|each|where|when)\b"),
    re.compile(r" (?:with|within|by|before|after|using|through|throughout|during|without|that)\b"),
)
_CAPTION_WORDS = 16
_PLACED = re.compile(r"^(?:For|At|In|On) |\bfor an? |^We (?:learn|found that)")
_COMMON_OPENERS = STOP_WORDS | {"every", "after", "within", "most", "both", "one", "two", "three"}


def shorten(text: str, limit: int) -> str | None:
    """The opening of a sentence, cut at a clause, in at most `limit` words."""
    text = " ".join(text.split()).rstrip(".;:,")
    if len(text.split()) <= limit:
        return text
    for pattern in _BREAKS:
        cuts = (text[: found.start()].rstrip(",") for found in pattern.finditer(text[: limit * 20]))
        whole = [c for c in cuts if 4 <= len(c.split()) <= limit and c.count("(") == c.count(")")]
        if whole:
            return whole[-1]
    return None


def caption(ask: Ask, limit: int = _CAPTION_WORDS) -> str:
    """A requirement as a heading: "The Supplier shall train staff" gives "Train staff"."""
    text = ask.text
    if duty := _DUTY.match(text) or _GOAL.match(text):
        text = text[duty.end() :]
    if asked := _DESCRIBE.match(text):
        text = text[asked.end() :]
        if not re.search(r"\b(?:we|our|us)\b", text, re.I):
            text = re.sub(r"\byour\b", "our", _YOU.sub(r"\1we", text))
    if "?" in text:
        question = text[: text.index("?") + 1]
        text, limit = question, 2 * limit
    short = shorten(text, limit) or shorten(text, limit + 8)
    short = short or " ".join(text.split()[:limit]).rstrip(",;:") + "…"
    return short[:1].upper() + short[1:]


def label(text: str, requirements: Sequence[str] = ()) -> Sentence:
    return Sentence(text=text, kind="label", requirements=list(requirements))


def gap(what: str, requirements: Sequence[str] = ()) -> Sentence:
    inside = what.replace("[", "(").replace("]", ")")
    return Sentence(text=f"{GAP_OPENING}{inside}]", kind="gap", requirements=list(requirements))


def listing(items: Sequence[str], last: str = " and ") -> str:
    return last.join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def lower_first(text: str) -> str:
    """Lowers the first letter unless the word may be a name."""
    first = re.split(r"\W", text, maxsplit=1)[0]
    common = first.lower() in _COMMON_OPENERS and first != "I" and first.istitle()
    return text[0].lower() + text[1:] if common else text


def framings(
    line: Line, passage: Passage, disclosure: Disclosure, *, opens: bool = True
) -> Iterator[Sentence]:
    """Ways to say a line, the most natural first. `opens` is false when the sentence before it
    came from the same passage and has already said whose story this is."""
    text = disclosure.clean(_as_sentence(line.quote), passage.case)
    cited = [Citation(source=line.source, quote=line.quote)]
    if line.use == "context":
        if (
            not re.search(r"\b(?:[Ww]e|[Oo]ur|us|[Yy]our?)\b", text)
            or passage.tier != "opportunity"
        ):
            yield Sentence(text=text, kind="context", citations=cited)
        lead = "You tell us:" if opens else "You add:"
        yield Sentence(text=f"{lead} “{text}”", kind="context", citations=cited)
    elif line.use == "precedent":
        for framed in _precedents(text, passage, disclosure, opens):
            yield Sentence(text=framed, kind="claim", citations=cited)
    else:
        if (
            line.use == "result"
            and opens
            and passage.case
            and not _placed(text, passage, disclosure)
        ):
            lowered = lower_first(text)
            lead = "On an earlier project," if lowered != text else "From an earlier project:"
            yield Sentence(text=f"{lead} {lowered}", kind="claim", citations=cited)
        if line.use == "plan" or stance(text) == "offered":
            yield Sentence(text=text, kind="plan", citations=cited)
        if line.use != "plan":
            yield Sentence(text=text, kind="claim", citations=cited)


def _placed(text: str, passage: Passage, disclosure: Disclosure) -> bool:
    """Whether a result already says where it happened. We never add the bid's own customer:
    bids often tell of work done for someone else."""
    named = passage.case and disclosure.describe(passage.case).lower() in text.lower()
    return bool(named or _PLACED.search(text))


def _precedents(text: str, passage: Passage, disclosure: Disclosure, opens: bool) -> Iterator[str]:
    if passage.question and text.startswith(passage.question):
        question, answer = passage.question, text.removeprefix(passage.question).lstrip(" |")
        yield f"Asked “{question}” in an earlier questionnaire, we answered “{answer}”"
        return
    case = passage.case
    whom = disclosure.describe(case) if case and (case.descriptor or case.may_name) else ""
    whom = "" if whom.lower() in text.lower() else whom
    if offer := WE_WILL.match(text):
        lead = f"For {whom}, we" if whom else "In an earlier bid, we"
        yield f"{lead if opens else 'We also'} proposed to {text[offer.end() :]}"
    lead = f"Our proposal to {whom} said:" if whom else "An earlier proposal of ours said:"
    yield f"{lead if opens else 'It added:'} “{text}”"


def _as_sentence(quote: str) -> str:
    """One line with a capital and a full stop. A list runs on from its lead-in."""
    lead, *items = (line.strip() for line in quote.splitlines())
    text = f"{lead} {'; '.join(item.rstrip('.;,') for item in items)}".strip()
    text = text if re.search(r"[.!?…][\"”’)]?$", text) else text.rstrip(";,:") + "."
    return text[0].upper() + text[1:] if text.split()[0].islower() else text
