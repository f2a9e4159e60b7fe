"""Who a clause is about: the supplier, the buyer, or something else."""

import re
from collections import Counter
from typing import Literal

from bidloom.documents.model import Document
from bidloom.shredding.cues import Cues, fold

type Party = Literal["supplier", "buyer", "procedure", "response", "solution", "pronoun", "other"]

_BRACKETS = re.compile(r"\([^()]{0,200}\)|[\"“”]")
_NAME_BEFORE = re.compile(r"((?:[A-ZÁÉÍÓÚ][\w.&'’-]* ){1,6})(?:\([^()]{1,60}\),? )?(?:also )?$")
_SHORT_NAME = re.compile(r"\((?:the |hereinafter )?[\"“]?([A-Z][A-Za-z.]{1,11})[\"”]?\)")


class Parties:
    def __init__(self, cues: Cues, documents: list[Document]) -> None:
        self._cues = cues
        self.acting: Counter[str] = Counter()  # names seen doing what only a buyer does
        self._buyers: set[str] = set()
        self._papers: set[str] = set()  # short names of the buyer's own documents
        for document in documents:
            for block in document.blocks:
                self._learn(block.text)

    def subject(self, words: str) -> Party:
        """The party that the folded words before a verb refer to."""
        cues = self._cues
        pieces = [p.strip() for p in _BRACKETS.sub("", words[-400:]).split(",") if p.strip()]
        main = [piece for piece in pieces if not cues.opener.starts(piece)]
        if not main:  # "If asked the supplier"
            last = " ".join(pieces[-1].split()[-3:]) if pieces else ""
            return self.named(last) or "other"
        found: list[Party] = []
        for piece in dict.fromkeys((main[-1], main[0])):
            clause = cues.that.regex.split(piece)[-1].strip() if cues.that.search(piece) else piece
            found += [self._head(clause), self._head(piece)]
        return next((party for party in found if party != "other"), "other")

    def named(self, words: str) -> Literal["supplier", "buyer"] | None:
        """The party whose name these folded words end with."""
        if self._cues.supplier.ends(words):
            return "supplier"
        last = words.rpartition(" ")[2].replace(".", "")
        return "buyer" if last in self._buyers or self._cues.buyer.ends(words) else None

    def opening(self, words: str) -> Literal["supplier", "buyer"] | None:
        """The party named in the first few folded words."""
        first = [word.strip(".,;") for word in words.split()[:3]]
        return next(filter(None, (self.named(" ".join(first[:n])) for n in (1, 2, 3))), None)

    def _head(self, phrase: str) -> Party:
        cues = self._cues
        cut = cues.qualifier.regex.search(phrase, 1)
        head = (phrase[: cut.start()] if cut else phrase).strip()
        if party := self.named(head):
            return party
        if cues.response.search(head) and not cues.people.ends(head):
            return "response"
        if cues.supplier.search(head):
            return "supplier"
        words = [word.removesuffix("'s") for word in head.split()]
        if cues.people.ends(head) and any(self.named(word) == "buyer" for word in words):
            return "buyer"
        if cues.procedure.ends(head) or not self._papers.isdisjoint(words[-1:]):
            return "procedure"
        if cues.solution.search(head):
            return "solution"
        return "pronoun" if cues.pronoun.is_all_of(head) else "other"

    def _learn(self, text: str) -> None:
        cues = self._cues
        for act in cues.buyer_acts.regex.finditer(text):
            name = _NAME_BEFORE.search(text[max(0, act.start() - 140) : act.start()])
            if name and not cues.supplier.search(folded := fold(name[1]).strip()):
                self.acting[name[1].strip()] += 1
                last = folded.rpartition(" ")[2].replace(".", "")
                if not any(
                    cue.is_all_of(last) for cue in (cues.solution, cues.pronoun, cues.response)
                ):
                    self._buyers.add(last)
        for short in _SHORT_NAME.finditer(text):
            name = fold(short[1]).replace(".", "")
            words = text[max(0, short.start() - 100) : short.start()].split()
            # The long name starts with the word that gives the short one its first letter.
            starts = [at for at, word in enumerate(words) if word[0] == short[1][0]]
            start = next((at for at in starts if at >= len(words) - 2 * len(name)), len(words))
            long = fold(" ".join(words[start:]))
            head = cues.qualifier.regex.split(long)[0].strip()
            if cues.buyer.ends(head) and not cues.supplier.search(long):
                self._buyers.add(name)
            elif cues.procedure.starts(long) and cues.tender_name.starts(long):
                self._papers.add(name)
