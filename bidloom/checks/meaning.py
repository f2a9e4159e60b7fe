"""Rules for what colours a statement: negations, hedges, limits and tense."""

from collections.abc import Iterator
from itertools import pairwise

from bidloom.checks import lexicon
from bidloom.checks.alignment import Alignment, Pair
from bidloom.checks.clauses import Clause
from bidloom.checks.verbs import BE
from bidloom.checks.words import Word

# Each hedge, and the marks that keep it alive in a claim.
_HEDGES = {
    "intent": ("intent", "chance"),
    "chance": ("chance", "ability", "intent"),
    "habit": ("habit", "most", "average", "some"),
    "average": ("average", "habit"),
    "most": ("most", "some", "habit"),
    "some": ("some",),
    "question": ("question",),
}
_DENIALS = ("not", "without")


def negations(text: Alignment) -> Iterator[str]:
    for pair in text.pairs:
        denied = pair.kept(*_DENIALS)
        said = _claimed(pair, *_DENIALS)
        if len(said) < len(denied) and not _is_exception(pair, denied):
            yield f"The evidence says “{denied[0].text}” here, and the sentence does not."
    for clause in text.compared:
        pairs = [pair for pair in text.pairs if pair.claim is clause]
        said = clause.marked(*_DENIALS)
        allowed = sum(len(pair.kept(*_DENIALS, "only", "except")) for pair in pairs)
        if len(said) > allowed:
            yield f"The sentence says “{said[-1].text}” where the evidence does not."
        if text.strict and not clause.marked(*_DENIALS, "only", "except", "condition"):
            for word in clause.content:
                if _is_only_denied(word, text):
                    yield f"The evidence mentions “{word.text}” only to deny it."


def _is_only_denied(word: Word, text: Alignment) -> bool:
    holders = text.holders.get(word.key, [])
    if not holders or word.neutral or any(c.marked("without", "condition") for c in holders):
        return False
    uses = (w for clause in holders for w in clause.content if w.key == word.key)
    return all(w.under("not") and not w.role for w in uses)


def _claimed(pair: Pair, *marks: str) -> list[Word]:
    on = (m for w in pair.claim.content if w.key in pair.source.keys for m in w.marks)
    return list(dict.fromkeys(mark for mark in on if mark.mark in marks))


def _is_exception(pair: Pair, denied: list[Word]) -> bool:
    """ "Not without consent" may become "only with consent", or "not unless they consent"."""
    both = {mark.mark for mark in denied} == set(_DENIALS)
    if any(mark.key == "unless" for mark in pair.source.marked("condition")):
        return bool(pair.claim.marked("only") and pair.claim.marked("condition"))
    needed = pair.claim.keys & lexicon.keys(["require"])
    return both and bool(pair.claim.marked("only", "condition") or needed)


def hedges(text: Alignment) -> Iterator[str]:
    for pair in text.pairs:
        for mark in pair.kept(*_HEDGES):
            hedged = {w.key for w in pair.source.content if w.figure and mark in w.marks}
            carriers = [w for w in pair.claim.content if w.key in hedged] or pair.claim.content
            if not any(w.under(*_HEDGES[mark.mark]) for w in carriers) and not _is_weaker(
                pair, mark
            ):
                yield f"The sentence drops the evidence's hedge: “{mark.text}”."


def _is_weaker(pair: Pair, mark: Word) -> bool:
    """An intention may be retold as a proposal, and a share by its figure."""
    proposed = any(m.key not in ("will", "shall") for m in pair.claim.marked("offer"))
    counted = any(word.figure for word in pair.claim.content)
    return (mark.mark == "intent" and proposed and not counted) or (
        mark.mark == "average" and not counted
    )


def limits(text: Alignment) -> Iterator[str]:
    for pair in text.pairs:
        source = pair.source
        for mark in source.marked("only", "except", "condition", "without"):
            if mark.mark == "without" and not pair.kept("not"):
                continue
            limit = {w.key for w in source.content if mark in w.marks}
            kept = len(limit & text.said) * 2 >= len(limit)
            signs = ("except", "not", "without") if mark.mark == "except" else ()
            if not kept or (signs and not any(c.marked(*signs) for c in text.claim)):
                yield f"The sentence drops the evidence's limit: “{mark.text} …”."
        if pair.main:
            yield from _narrowing(pair, text)
            yield from _widened_denial(pair, text)
            yield from _widened_service(pair, text)
            yield from _widened_rule(pair, text)


def _narrowing(pair: Pair, text: Alignment) -> Iterator[str]:
    words = pair.source.words
    for at, word in enumerate(words):
        if word.key in text.said or _is_sibling(word, pair):
            continue
        # "Two of our engineers" are not "our engineers".
        whole = [w for w in words[at + 2 : at + 5] if w.content][:1]
        share = word.figure and whole and words[at + 1].key == "of" and not word.figure.is_money
        if (share and whole[0].key in pair.claim.keys and not _is_counted(pair)) or (
            word.content and word.key in lexicon.NARROWING
        ):
            yield f"The sentence drops the evidence's limit: “{word.text}”."


def _is_sibling(word: Word, pair: Pair) -> bool:
    """In "urgent jobs take a day and others a week", "urgent" does not limit the week."""
    taken = [
        (word in phrase, any(w.key in pair.claim.keys for w in figures))
        for phrase in pair.source.phrases
        if (figures := [w for w in phrase if w.figure])
    ]
    return (True, False) in taken and (False, True) in taken


def _widened_denial(pair: Pair, text: Alignment) -> Iterator[str]:
    """ "No patient data left" is not "no data left"."""
    if any(map(text.is_new, pair.claim.content)) or any(w.key == "or" for w in pair.source.words):
        return
    for mark in pair.kept("not"):
        denied = (w for w in pair.source.content if mark in w.marks and not w.neutral)
        if dropped := next((word for word in denied if word.key not in text.said), None):
            yield f"The sentence drops the evidence's limit: “{dropped.text}”."


def _widened_service(pair: Pair, text: Alignment) -> Iterator[str]:
    """A service level holds for whom and where it was given: "within an hour in Leeds"."""
    for phrase in pair.source.phrases if pair.source.stance != "delivered" else ():
        if not any(_is_service_level(w) and w.key in pair.claim.keys for w in phrase):
            continue
        scope = [
            word
            for word in phrase
            if (word.role == "for" and word.kind == "word" and not word.neutral)
            or (word.role == "in" and word.kind == "name")
        ]
        if scope and not any(word.key in text.said for word in scope):
            yield f"The sentence drops the evidence's limit: “{scope[0].role} {scope[0].text}”."


def _widened_rule(pair: Pair, text: Alignment) -> Iterator[str]:
    """ "Every late order" is not "every order", and "may leave after a year" not "may leave"."""
    words = pair.source.words
    for mark, kind, noun in zip(words, words[1:], words[2:], strict=False):
        narrows = mark.mark == "all" and kind.kind == "word" and not (kind.neutral or kind.verb)
        kept = noun.content and not noun.verb and noun.key in pair.claim.keys
        if narrows and kept and kind.key not in text.said and pair.claim.marked("all"):
            yield f"The sentence drops the evidence's limit: “{kind.text}”."
    keys = [word.key for word in words]
    if "after" in keys and pair.source.marked("chance", "ability"):
        wait = {word.key for word in words[keys.index("after") + 1 :] if word.content}
        if wait and not wait & text.said:
            yield "The sentence drops the evidence's limit: “after …”."


def _is_service_level(word: Word) -> bool:
    timed = word.figure and word.figure.dimension == "time" and word.role == "within"
    return bool(timed) or word.key == lexicon.key("24/7")


def _is_counted(pair: Pair) -> bool:
    shares = any(w.figure and w.figure.bound for w in pair.claim.content)
    return shares or bool(pair.claim.marked("some"))


def absolutes(text: Alignment) -> Iterator[str]:
    """A claim is no stronger than its evidence."""
    for clause in text.compared:
        sources = [pair.source for pair in text.pairs if pair.claim is clause]
        near = [c for c in text.evidence if c.sentence in {s.sentence for s in sources}]
        for mark in clause.marked("all", "only", "most"):
            signs = {"all": ("all", "not"), "only": ("only", "without", "except", "condition")}
            proved = any(s.marked(*signs.get(mark.mark, ("most", "all", "habit"))) for s in sources)
            # "All 40 sites" adds nothing to "40 sites", unless the evidence gives a share.
            following = (
                clause.words[clause.words.index(mark) + 1 :][:2] if mark in clause.words else []
            )
            shares = (w for s in sources for w in s.content if _is_share(w, clause))
            counted = any(w.figure for w in following) and not any(shares)
            if not proved and not counted:
                yield f"The evidence does not say “{mark.text}”."
        for word in clause.content:
            strong = word.key in lexicon.STRONG and not word.under("not")
            if strong and not any(word.key in c.implied for c in near):
                yield f"The evidence does not say “{word.text}” of this."


def _is_share(word: Word, claim: Clause) -> bool:
    return bool(word.figure and word.figure.unit == "%") and word.key not in claim.keys


def alternatives(text: Alignment) -> Iterator[str]:
    """ "A or B" is not "A and B"."""
    for pair in text.pairs:
        said, proved = _joins(pair.claim), _joins(pair.source)
        for item in said.keys() & proved.keys():
            if said[item] != proved[item] and not pair.source.marked(*_DENIALS):
                yield f"The evidence says “{proved[item]}”, not “{said[item]}”."
        if not pair.source.marked(*_DENIALS, "ability", "chance", "condition"):
            yield from _dropped_alternative(pair, text)


def _dropped_alternative(pair: Pair, text: Alignment) -> Iterator[str]:
    """Of "a nurse or a doctor approves" and "tutors are teachers or trainees", half is untrue."""
    for before, phrase in pairwise(pair.source.phrases):
        sides = [[w for w in words if w.content and not w.verb] for words in (before, phrase)]
        if phrase[0].key != "or" or not all(sides):
            continue
        one, other = sides[0][-1], sides[1][0]
        describes = not one.role and any(word.lower in BE for word in before)
        names_who = other.role == "subject" or describes
        if names_who and (one.key in text.said) != any(w.key in text.said for w in sides[1][:2]):
            yield f"The evidence says “{one.text} or {other.text}”."


def _joins(clause: Clause) -> dict[tuple[str, ...], str]:
    """The conjunction that stands between each two words."""
    words = [word for word in clause.words if word.content or word.key in ("and", "or")]
    trios = zip(words, words[1:], words[2:], strict=False)
    return {(a.key, b.key): join.key for a, join, b in trios if not join.content}


def tenses(text: Alignment) -> Iterator[str]:
    for pair in text.pairs:
        said, proved = pair.claim, pair.source
        unsure = said.marked("intent", "chance")
        if proved.stance == "offered" and said.stance != "offered" and not unsure:
            yield "The evidence offers this; it does not say that it was done."
        elif proved.stance == "delivered" and not proved.marked("intent") and _promises(pair):
            yield "The evidence reports a past result, which cannot become a promise."


def _promises(pair: Pair) -> bool:
    claim = pair.claim
    if claim.stance == "offered" or claim.marked("intent"):
        return pair.main or any(w.figure and w.key in pair.shared for w in claim.content)
    measured = any(w.figure and w.figure.unit == "%" for w in claim.content)
    dated = any(w.figure and w.figure.unit == "date" for w in claim.content)
    present = claim.stance == "standing" and claim.verb is not None
    return present and measured and not dated and pair.main
