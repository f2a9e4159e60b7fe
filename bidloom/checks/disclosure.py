"""Keeps past customers out of what goes to the buyer."""

import re
from collections.abc import Iterator, Sequence

from bidloom.checks import confidential, lexicon
from bidloom.checks.customers import BODIES, Mention, core, is_same, names
from bidloom.checks.words import LINK, fold, visible
from bidloom.library.model import Case

_ARTICLE = re.compile(r"^(?:an?|the|one) ", re.I)
_LEGAL = "|".join(lexicon.listed("names.legal"))
# What belongs to a name without being part of it: "Ltd", "(ACM)", a possessive.
_TAIL = re.compile(
    rf"(?:,? (?=[A-Z]|plc)(?i:{_LEGAL})\b(?:\.(?= [a-z(]|,))?)?"
    r"(?: \((?:the )?[\"“]?[A-Z][\w&.]{1,24}[\"”]?\))?(?P<owns>['’]s\b|(?<=s)['’](?!\w))?"
)
_LEAD = re.compile(r"\b(?:(?P<the>[Tt]he)|(?P<other>[Aa]n?|[Oo]ur|[Tt]heir|[Ee]ach|[Aa]ll|\d+)) $")
_ROLE = re.compile(r"\b(?:client|customer),? $")
_NEXT = re.compile(r" ([^\W\d_]+)")
_THINGS = lexicon.keys(
    ["staff", "team", "project", "programme", "data", "system", "user", "site", "contract", "pilot"]
)


class Disclosure:
    def __init__(
        self, cases: Sequence[Case], customer: str | None, firm: str | None = None
    ) -> None:
        self._customer = customer
        self._open = tuple(name for name in (customer, firm) if name)
        # Of two bids to one customer, the one that forbids naming speaks for it.
        ordered = sorted(cases, key=lambda case: (not case.may_name, bool(case.descriptor)))
        self._cases = {case.customer: case for case in ordered if case.customer}

    def describe(self, case: Case) -> str:
        """What the buyer's copy calls the case's customer."""
        if case.customer and (case.may_name or self._is_current(case.customer)):
            return case.customer
        industry = case.industry and f"a client in {_lower(case.industry)}"
        for wording in (case.descriptor, industry):
            if wording and not any(
                self._mentions(wording, case.model_copy(update={"may_name": False}))
            ):
                return _with_article(wording.strip().rstrip("."))
        return "a past client"

    def clean(self, text: str, case: Case | None = None) -> str:
        """Replaces past customers' names. `case` is the bid that the text comes from."""
        shown = visible(text)
        links = [link.span() for link in LINK.finditer(shown)]
        out, position, last = "", 0, None
        for mention, owner in self._mentions(shown, case):
            linked = any(start <= mention.start < end for start, end in links)
            if linked or mention.start < position or self._is_unclear(mention, shown, case):
                continue
            tail = _TAIL.match(shown, mention.end)
            assert tail
            wording = "the client" if owner.customer == last else self.describe(owner)
            before = out + shown[position : mention.start]
            out = _joined(before, wording, bool(tail["owns"]), shown[tail.end() : tail.end() + 40])
            position, last = tail.end(), owner.customer
        return out + shown[position:] if position else text

    def leaks(self, text: str, case: Case | None = None) -> list[str]:
        """The words of the text that the buyer may not see."""
        return list(
            dict.fromkeys([*self.identifying(text, case), *confidential.prices(visible(text))])
        )

    def identifying(self, text: str, case: Case | None = None) -> list[str]:
        """The leaks other than prices."""
        text = visible(text)
        found = self.names_in(text, case)
        for link in LINK.finditer(text):
            if any(self._mentions(link[0].upper(), case)) or self._is_own_site(link[0], case):
                found.append(link[0])
        found += confidential.contacts(text, from_a_bid=case is not None)
        return [*found, *confidential.paths(text)]

    def names_in(self, text: str, case: Case | None = None) -> list[str]:
        return [text[mention.start : mention.end] for mention, _ in self._mentions(text, case)]

    def _is_current(self, name: str) -> bool:
        return bool(self._customer and is_same(name, self._customer))

    def _mentions(self, text: str, case: Case | None) -> Iterator[tuple[Mention, Case]]:
        own = case.customer if case else None
        extra = (own,) if own and own not in self._cases else ()
        for mention in names((*self._open, *self._cases, *extra)).find(text, own):
            owner = case if case and mention.customer == own else self._cases.get(mention.customer)
            if owner and not owner.may_name and not self._is_current(mention.customer):
                yield mention, owner

    def _is_unclear(self, mention: Mention, text: str, case: Case | None) -> bool:
        """A short form inside another name ("Acme Portal") is left for `leaks` to refuse."""
        following = _NEXT.match(text, mention.end)
        if not following or not following[1].istitle() or mention.whole:
            return False
        return (
            not (case and case.customer == mention.customer)
            and not _TAIL.match(text, mention.end)[0]
        )  # type: ignore[index]

    def _is_own_site(self, link: str, case: Case | None) -> bool:
        if not case or not case.customer or self.describe(case) == case.customer:
            return False
        words = core(case.customer)
        stems = ("".join(words[:2]), words[0]) if words else ()
        return any(len(stem) > 5 and stem in fold(link) for stem in stems)


def bare(descriptor: str) -> str:
    return _ARTICLE.sub("", descriptor)


def _lower(text: str) -> str:
    return " ".join(word.lower() if word.istitle() else word for word in text.split())


def _with_article(descriptor: str) -> str:
    first, _, rest = descriptor.partition(" ")
    if _ARTICLE.match(descriptor) or first.lower() in ("our", "two", "several"):
        return f"{first.lower()} {rest}"
    if (
        first.lower() in BODIES
        or lexicon.roots(first.lower())
        and first.lower() in lexicon.listed("names.ordinary")
        and not first.lower().endswith(("an", "ish"))
    ):
        descriptor = _lower(first) + descriptor[len(first) :]
    vowel = re.match(r"(?!uni|uti|eu|u[sk]\b|one)[aeiou]|nhs\b", descriptor, re.I)
    return f"{'an' if vowel else 'a'} {descriptor}"


def _joined(before: str, wording: str, owns: bool, after: str) -> str:
    """`before` and then the wording, with the article, capital and possessive that fit there."""
    following = _NEXT.match(after)
    noun = following is not None and _is_noun(following[1]) and not owns
    lead = _LEAD.search(before[-12:])
    if lead and lead["other"] and noun:  # "our Acme project"
        return re.sub(r"\b([Aa])n $", r"\1 ", before) + "client"
    if lead and (lead["the"] or lead[0].lower() in ("a ", "an ")):
        before = before[: -len(lead[0])]
    elif _ROLE.search(before[-12:]) and not before.endswith(", "):  # "our client Acme"
        before = re.sub(r"(?:\b(?:[Oo]ur|[Tt]he) )?(?:client|customer) $", "", before)
    if noun and not (lead or lexicon.key(following[1].lower()) in _THINGS if following else False):
        noun = False
    if owns or noun:
        # "A bank in Wales's staff" does not read.
        wording = "the client" if re.search(r" (?:in|of|with|that|for) ", wording) else wording
        wording += "'" if wording.endswith("s") else "'s"
    opens = re.search(
        r"(?:^|[.!?|] |\n)[\s\"“(*#-]*$", before[-12:] if len(before) < 12 else "x" + before[-12:]
    )
    return before + (wording[0].upper() + wording[1:] if opens else wording)


def _is_noun(word: str) -> bool:
    """Whether the word after a name can be what the name qualifies, as in "Acme staff"."""
    lower = word.lower()
    if lexicon.key(lower) in _THINGS and not lower.endswith("ed"):
        return lower not in ("uses", "pilots", "contracts", "staffs")
    grammar = (lower,) in lexicon.CLASSES or (lower,) in lexicon.MARKS
    verb = lower.endswith(("ed", "s", "ly")) or lower in lexicon.PAST_FORMS
    return not grammar and not verb
