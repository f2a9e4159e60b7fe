"""Numbers the cited passages, and names each in a way that the buyer may read."""

import re
from pathlib import PurePosixPath

from bidloom.checks.disclosure import Disclosure
from bidloom.library.model import Passage
from bidloom.writing.model import Citation, Sentence
from bidloom.writing.proposal import Source
from bidloom.writing.stock import fingerprint

_KINDS = {
    "library": "Company document",
    "opportunity": "Your request",
    "expert": "Statement by our team",
    "enterprise": "Company records",
    "web": "Web page",
}
_FORMAL_TITLE = re.compile(
    r"[^\d_]*\b(?:polic|standard|procedure|profile|catalog|method)[^\d_]*", re.I
)


class Numbering:
    def __init__(self, passages: dict[str, Passage], disclosure: Disclosure) -> None:
        self._passages = passages
        self._disclosure = disclosure
        self._sources: dict[str, Source] = {}

    @property
    def sources(self) -> list[Source]:
        return list(self._sources.values())

    def numbered(self, sentence: Sentence) -> Sentence:
        citations = [
            Citation(source=self._number(c.source), quote=c.quote) for c in sentence.citations
        ]
        return sentence.but(citations=citations)

    def _number(self, passage_id: str) -> str:
        if passage_id not in self._sources:
            passage = self._passages[passage_id]
            fields = {**dict(passage), "id": f"S{len(self._sources) + 1}"}
            if passage.url and self._disclosure.identifying(passage.url):
                fields["url"] = None
            self._sources[passage_id] = Source(**fields, label=self._label(passage))
        return self._sources[passage_id].id

    def _label(self, passage: Passage) -> str:
        kind = _KINDS[passage.tier]
        if passage.tier in ("opportunity", "expert"):
            return kind
        if passage.tier == "web":
            return f"{self._safe(passage.title, passage) or kind} (unverified summary)"
        if case := passage.case:
            name, date = f"Our bid to {self._disclosure.describe(case)}", case.date
        else:
            name, date = self._safe(_title(passage), passage) or kind, passage.date
        heading = self._safe(passage.heading.rpartition(" > ")[2].rstrip(":"), passage)
        heading = "" if passage.case and re.search(r"\d{4}", heading) else heading
        dated = f"{name} ({date[:4]})" if date else name
        return f"{dated}, “{heading}”" if heading and heading != name else dated

    def _safe(self, text: str, passage: Passage) -> str:
        return "" if self._disclosure.leaks(text, passage.case) else text


def _title(passage: Passage) -> str:
    """A document with no title goes by its file's name, which may be anything."""
    from_file = fingerprint(passage.title) == fingerprint(PurePosixPath(passage.document).stem)
    if passage.tier == "library" and from_file and not _FORMAL_TITLE.fullmatch(passage.title):
        return ""
    if passage.tier == "enterprise" and " " not in passage.title:
        return ""  # the name of a server
    return passage.title[:1].upper() + passage.title[1:]
