"""Reads an addendum's sentences that say what becomes of the original."""

import re
from typing import Literal, NamedTuple

from bidloom.shredding.cues import Cues, fold

_QUOTE = re.compile(r"“([^”]{1,2000})”|\"([^\"]{1,2000})\"|(?<!\w)[‘']([^‘’']{1,2000})[’'](?!\w)")
_NUMBER = r"(?:[a-z]{1,6}[-_.]?)?\d{1,4}(?:\.\d{1,4})*(?: ?\(\w{1,4}\))*"
_BARE_NUMBER = re.compile(r"(?:[a-z]{1,6}[-_.]\d{1,4}|[qr]\d{1,4}|\d{1,3}\.\d)[\d.]*(?:\(\w+\))*")
_VALUE = r"[$€£]?\d[\d,.:]*(?<![,.]) ?%?"


class Directive(NamedTuple):
    action: Literal["remove", "rewrite", "swap", "add"]
    numbers: tuple[str, ...] = ()  # the buyer's own, as `number_key` writes them
    spans: tuple[tuple[str, str], ...] = ()  # "3.2 to 3.5"
    old: str = ""  # the words it quotes from the original, or its description of them
    new: str = ""  # empty when the new text follows in later sentences
    quoted: bool = False
    partial: bool = False  # it speaks of one sentence of the clause, not all of it


def number_key(number: str | None) -> str:
    """ "3.2(a)", "3.2 (a)" and "3.2.A." are the same number."""
    parts = re.findall(r"[a-z]+|\d+", (number or "").lower())
    return ".".join(part.lstrip("0") or "0" for part in parts).removesuffix(".0")


def read_directive(sentence: str, cues: Cues) -> Directive | None:
    # The new wording may say anything, so only the words around it are read.
    masked = _QUOTE.sub(lambda quote: '"' + "_" * (len(quote[0]) - 2) + '"', sentence)
    text = "".join(fold(char)[0] for char in masked)
    verbs = {a: _verb(text, getattr(cues, a).regex, cues) for a in ("removes", "rewrites", "adds")}
    first = min(filter(None, verbs.values()), key=lambda verb: verb.start(), default=None)
    if first is None:
        return None
    colon = text.find(":", first.end())
    colon = colon if colon > 0 and not text[colon + 1 : colon + 2].isdigit() else len(text)
    head = text[:colon]
    numbers, spans = _references(head, cues)
    quotes = [next(filter(None, q.groups())) for q in _QUOTE.finditer(sentence[:colon])]
    after = sentence[colon + 1 :].strip()
    pointed = numbers or quotes or cues.original.search(head)
    # "Records shall be deleted after a year" is a requirement, not a change to one.
    if not pointed and not cues.unwanted.search(head):
        return None
    found = Directive("remove", numbers, spans, quoted=bool(quotes))
    found = found._replace(partial=bool(cues.part_only.search(head)))
    rewrites = verbs["rewrites"] and verbs["rewrites"].start() < colon
    if verbs["adds"] and verbs["adds"].start() < colon and not verbs["removes"]:
        return found._replace(action="add", new=after or "".join(quotes[-1:]))
    if verbs["removes"] and verbs["removes"].start() < colon and not cues.instead.search(head):
        old = quotes[0] if quotes else after or cues.removes.regex.sub("", head)
        return found._replace(old=old.strip('"“”'), quoted=bool(quotes or after))
    if not (rewrites or verbs["removes"]):
        return None
    if len(quotes) >= 2:
        old, new = quotes[-2:][:: -1 if cues.reversed_swap.search(head) else 1]
        return found._replace(action="swap", old=old, new=new)
    span = (
        rf"{cues.swap_from.pattern} ({_VALUE})(?: \w+){{0,2}}? ?{cues.through.pattern} ({_VALUE})"
    )
    if values := re.search(span, head):
        return found._replace(action="swap", old=values[1].strip(), new=values[2].strip())
    old = quotes[0] if quotes and head.find('"') < first.start() else ""
    new = after or ("" if old else "".join(quotes))
    return found._replace(action="rewrite", old=old, new=new, quoted=bool(old))


def _verb(text: str, verbs: re.Pattern[str], cues: Cues) -> re.Match[str] | None:
    """A verb of change, as an order or in the passive, and not denied."""
    for verb in verbs.finditer(text):
        before = text[: verb.start()].rstrip()
        opens = not before or before[-1] in ",:;-–" or cues.joiner.ends(before)
        stated = opens or cues.passive.ends(before) or cues.plain_change.starts(verb[0])
        if stated and not cues.negation.search(before[-60:]):
            return verb
    return None


def _references(head: str, cues: Cues) -> tuple[tuple[str, ...], tuple[tuple[str, str], ...]]:
    link = rf"(?:,? (?:and|y|&) |, | ?[-–] ?| {cues.through.pattern} )"
    listed = re.finditer(
        rf"{cues.reference.pattern} (?:no\.? |#)?(?P<list>{_NUMBER}(?:{link}{_NUMBER})*)", head
    )
    listings = [found["list"] for found in listed]
    if not listings:
        unvalued = cues.swap_from.regex.split(head)[0]
        listings = [n[0] for n in _BARE_NUMBER.finditer(unvalued) if unvalued[n.end() :][:1] != "%"]
    numbers = [number_key(n) for listing in listings for n in re.findall(_NUMBER, listing)]
    # "Section 3, requirement 3.2" means the narrower one.
    narrowest = [n for n in numbers if not any(other.startswith(f"{n}.") for other in numbers)]
    span = rf"({_NUMBER})(?: ?[-–] ?| {cues.through.pattern} )({_NUMBER})"
    spans = [(number_key(a), number_key(b)) for text in listings for a, b in re.findall(span, text)]
    return tuple(narrowest), tuple(spans)


def is_named(key: str, change: Directive) -> bool:
    if key and any(f"{key}.".startswith(f"{number}.") for number in change.numbers):
        return True
    return bool(key) and any(_order(a) <= _order(key) <= _order(b) for a, b in change.spans)


def _order(key: str) -> list[str]:
    return [part.zfill(6) for part in key.split(".")]
