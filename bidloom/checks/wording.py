"""Rules for the other words: a paraphrase may trade words, but not facts, and adds nothing."""

from collections.abc import Iterator
from itertools import groupby

from bidloom.checks import lexicon
from bidloom.checks.alignment import Alignment, Pair
from bidloom.checks.clauses import Clause
from bidloom.checks.words import Word

_MOST_NEW = 0.4  # of a sentence's telling words


def new_words(text: Alignment) -> list[Word]:
    return [
        word for word in text.words if text.is_new(word) and not word.neutral and not word.figure
    ]


def coverage(text: Alignment) -> Iterator[str]:
    telling = [word for word in text.words if not word.neutral or not text.is_new(word)]
    new = new_words(text)
    if not telling or len(new) > len(telling) * _MOST_NEW:
        yield f"The evidence does not mention {_listed(new or text.words)}."


def opposites(text: Alignment) -> Iterator[str]:
    for pair in text.pairs:
        for word in pair.claim.content:
            for source in pair.source.content:
                traded = word.key not in pair.source.keys and source.key not in text.said
                if traded and frozenset((word.key, source.key)) in lexicon.OPPOSITES:
                    yield f"The evidence says “{source.text}”, not “{word.text}”."


def doers(text: Alignment) -> Iterator[str]:
    for pair in text.pairs:
        verb, source = pair.claim.verb, pair.source.verb
        if not verb or not source or verb.key != source.key:
            continue
        said = {w.key for w in pair.claim.content if w.role == "subject"}
        proved = [w for w in pair.source.content if w.role == "subject"]
        done_to = {w.key for w in pair.source.content if w.role == ""}
        now_done_to = {w.key for w in pair.claim.content if w.role == ""}
        doer = {w.key for w in proved}
        turned = said & done_to and doer & now_done_to and not said & doer
        ours = _is_ours(pair.claim)
        theirs = doer & lexicon.OUTSIDERS or _is_theirs(pair.source)
        others = [w for w in pair.claim.subject if not w.neutral and not text.is_new(w)]
        swapped = (
            others and not pair.main and not doer & text.said and any(not w.neutral for w in proved)
        )
        if turned or swapped or (ours and theirs and not _told(proved, text)):
            yield f"In the evidence, it is {_listed(proved)} that does this."


def _is_ours(clause: Clause) -> bool:
    """Whether the doer is "we", or "our team"."""
    doer = [word for word in clause.words if word.role == "subject" or word.role == "by"]
    ours = any(w.key == "we" for w in clause.words) or any(w.key == "our" for w in doer)
    return ours and all(word.neutral for word in clause.content if word.role == "subject")


def _is_theirs(clause: Clause) -> bool:
    """ "The airport's own engineers", "their staff"."""
    doer = " ".join(word.key for word in clause.words if word.role == "subject")
    return " s own " in doer or doer.startswith("their ")


def _told(doer: list[Word], text: Alignment) -> bool:
    return any(word.key in text.said for word in doer if not word.neutral or len(doer) == 1)


def changes(text: Alignment) -> Iterator[str]:
    """Compares each clause with the one that it follows, slot by slot."""
    paired = {pair.claim for pair in text.pairs}
    for clause in text.compared:
        if clause not in paired and not all(word.neutral for word in clause.content):
            yield f"The evidence does not mention {_listed(clause.content)}."
    for pair in text.pairs:
        if pair.main:
            for run in _runs(pair):
                yield from _judge(run, pair, text)


def _runs(pair: Pair) -> Iterator[list[Word]]:
    """Stretches of the claim that its source lacks, each within one phrase and role."""
    own = pair.source.keys | {word.key for word in pair.source.subject}
    phrase = {word: n for n, words in enumerate(pair.claim.phrases) for word in words}
    for (known, *_), run in groupby(
        pair.claim.content, lambda w: (w.key in own, phrase[w], w.role, w.verb)
    ):
        if not known:
            yield list(run)


def _judge(run: list[Word], pair: Pair, text: Alignment) -> Iterator[str]:
    telling = [w for w in run if not w.neutral and not (w.figure and text.is_new(w))]
    new = [word for word in telling if text.is_new(word)]
    replaced = [w for w in _displaced(run, pair, text) if not w.neutral]
    if run[0].verb:
        # A verb that the evidence uses of something else is no paraphrase of this one.
        if telling and not new and replaced:
            yield f"The evidence says {_listed(replaced)}, not {_listed(run)}."
        elif any(word.key in lexicon.DECISIVE for word in new):
            yield f"The evidence does not say {_listed(new)}."
    elif replaced and (telling or _is_thing_for_person(run, replaced)):
        yield f"The evidence says {_listed(replaced)}, not {_listed(run)}."
    elif len(new) > 1 or (new and not new[0].lower.endswith("ly")):
        yield f"The evidence does not mention {_listed(new)}."


def _is_thing_for_person(run: list[Word], replaced: list[Word]) -> bool:
    return run[0].role == "subject" and any(w.key in lexicon.OUTSIDERS for w in replaced)


def _displaced(run: list[Word], pair: Pair, text: Alignment) -> list[Word]:
    """The source's words that stood where the run stands, and that the claim has dropped."""
    claim, source = pair.claim.content, pair.source.content
    start = claim.index(run[0])
    found: list[Word] = []
    for at, step, edge in ((start - 1, 1, run[0]), (start + len(run), -1, run[-1])):
        if not 0 <= at < len(claim):
            continue
        anchor = next((n for n, word in enumerate(source) if word.key == claim[at].key), None)
        if anchor is None or not 0 <= anchor + step < len(source):
            continue
        word = source[anchor + step]
        same_slot = word.role == edge.role and word.verb == edge.verb
        comparable = bool(word.figure) == bool(edge.figure) and (word.kind == "period") == (
            edge.kind == "period"
        )
        if same_slot and comparable and word.key not in pair.claim.keys and word not in found:
            found.append(word)
    return found


def _listed(words: list[Word]) -> str:
    return f"“{' '.join(word.text for word in words[:8])}”"
