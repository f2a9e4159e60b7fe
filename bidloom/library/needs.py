"""Takes a question or requirement apart into the things that an answer has to mention."""

import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from bidloom.library.concepts import entry_at
from bidloom.library.model import Question
from bidloom.text.words import STOP_WORDS, stem, words

# The words that frame a request, whatever it is about.
_FILLER = """ability able above according accordance across actual actually additional address
adequate after against along already among another applicable apply approach appropriate around ask
aspect associated attach available based basis before below between bidder both brief briefly
capability capable carry case certain circumstance clear clearly company complete concern condition
conduct confirm consider consultant contractor copy cover current currently define deliver demonstrate
describe description detail do done during e eg either employ enable engage ensure especially etc
every evidence example exist expect explain far firm follow formal frequently full fully further g
general get give given goal go handle happen help her here his ie identify implement include
indicate intend involve just kind like list long look made maintain make manner many mandatory
matter me mean measure mechanism meet method might minimum more most much my name necessary need new
next objective obtain offer offeror often once one ongoing only operate order organisation
organization other otherwise out outline over overview own part particular per perform place please
possible practice procedure process product proper properly proposal propose proposer provide
provision put quickly rather regard regular regularly relate relevant request require requirement
respect respondent responsible result run s same say see seek several share show solution some soon
specific specify state step subject submit successful sufficient suitable summarise summarize
supply support sure take tell tenderer thing through throughout time together toward type typical
typically under undergo undertake until up upon use usual utilise utilize various very via want way
well whether whom whose why wish within without work yes"""
FILLER = frozenset(map(stem, _FILLER.split()))

_TOKEN = re.compile(r"[^\W_]+")
_ASKED_OF = re.compile(
    r"^(?:the |each |a |any )?(?:(?:successful|selected|winning|proposed|chosen) )?"
    r"(?:contractor|vendor|supplier|offeror|bidder|tenderer|proposer|respondent|consultant|provider"
    r"|firm|company|solution|system)s?,? (?:shall|must|should|will|may|is \w+ to)(?: also)?"
    r"(?: be (?:able|responsible|required|expected) (?:to|for))?:? ",
    re.I,
)
_STANDARD = re.compile(
    r"\b(?:(?:ISO|IEC|SOC|FIPS|WCAG|NIST|SSAE|ISAE|CMMC|CMMI|BS|EN|PAS|IL|TLS|AES|HL|SHA)"
    r"(?:[ /](?:IEC|SP|ISO|EN))?[ -]?(?:Level )?\d+(?:[.-]\d+)*"
    r"|(?i:fedramp|stateramp|govramp|tx-ramp|fisma|hipaa|hitrust|ferpa|coppa|ccpa|gdpr|cjis|itar|irap"
    r"|tisax|pci|vpat|glba|sox|scim|saml|fhir|section 508|cyber essentials(?: plus)?|csa star"
    r"|privacy shield|data privacy framework))\b"
)
_CREDENTIAL = re.compile(r"certif|accredit|attest|complian|comply|conform|licen[sc]ed", re.I)
_EXAMPLES = re.compile(
    r"\b(?:such as|e\.g\.|for example|for instance|like)\b[^;?)]*?(?=[;?)]|\.\s|$)"
)
_FIGURES: dict[str, re.Pattern[str]] = {
    "how often": re.compile(r"\bhow (often|frequently|regularly)\b|\bfrequency\b", re.I),
    "how long": re.compile(
        r"\bhow (long|soon|quickly|fast|many (hours|days|weeks|months|years))\b", re.I
    ),
    "how many": re.compile(
        r"\bhow (many|much)\b|\bwhat\b[^.?]{0,40}\b(minimum|maximum|percentage|number of)\b", re.I
    ),
}
_SHORT = 5  # things; a requirement with fewer leans on its lead-in
_MOST_WORDS = 40


class Need(NamedTuple):
    words: str  # the asker's own
    stems: frozenset[str]
    entry: str | None  # in the thesaurus
    weight: float
    # A standard must be named in the answer. Any other name must, for a full answer.
    kind: Literal["word", "name", "standard", "aside"]
    position: int

    def met_by(self, concepts: frozenset[str]) -> bool:
        return self.entry in concepts or self.stems <= concepts


class Ask(NamedTuple):
    text: str  # what is embedded and searched for
    needs: tuple[Need, ...]
    figure: str | None  # "how often", "how long" or "how many", if it asks for one

    @property
    def concepts(self) -> list[str]:
        return [c for need in self.needs for c in (*need.stems, need.entry) if c]


def parse(question: Question, rarity: Callable[[str], float], buyer: str = "") -> Ask:
    text = _ASKED_OF.sub("", " ".join(question.text[:2000].split()))
    theirs = {*words(buyer), "".join(w[0] for w in words(buyer) if w not in STOP_WORDS)}
    needs = list(_needs(text, rarity, theirs))
    figure = next((kind for kind, asks in _FIGURES.items() if asks.search(text)), None)
    text = " ".join(text.split()[:_MOST_WORDS])
    if len(needs) < _SHORT and not text.endswith("?") and question.context:
        above = _ASKED_OF.sub("", question.context.rpartition(" > ")[2].strip() + " ")
        above = " ".join(above.split()[-_MOST_WORDS // 2 :]).rstrip(":")
        around = list(_needs(above, rarity, theirs))
        # However long the lead-in, the item itself is what is asked for.
        share = min(0.3, sum(n.weight for n in needs) / (3 * sum(n.weight for n in around) or 1))
        needs += (n._replace(kind="aside", weight=n.weight * (share or 1)) for n in around)
        text = f"{text} ({above})" if around else text
    unique = {need.entry or need.stems: need for need in reversed(needs)}
    return Ask(text, tuple(reversed(unique.values())), figure)


def _needs(text: str, rarity: Callable[[str], float], theirs: set[str]) -> Iterator[Need]:
    tokens = list(_TOKEN.finditer(text))
    stems = [stem(token[0].lower()) for token in tokens]
    standards = {found.start(): found.end() for found in _STANDARD.finditer(text)}
    examples = [range(*found.span()) for found in _EXAMPLES.finditer(text)]
    shouting = sum(map(str.isupper, text)) > len(text) / 2 and len(tokens) > 3
    at = 0
    while at < len(tokens):
        start, word = tokens[at].start(), tokens[at][0]
        entry, length = entry_at(stems, at)
        kind: Literal["word", "name", "standard", "aside"] = "word"
        if start in standards:
            length = sum(token.end() <= standards[start] for token in tokens[at : at + 8]) or 1
            kind, entry = "standard", entry if length == 1 else None
        elif not shouting and not entry and _is_name(word, text[max(0, start - 4) : start]):
            kind = (
                "standard" if _CREDENTIAL.search(text, max(0, start - 30), start + 40) else "name"
            )
        own = frozenset(
            stems[n]
            for n in range(at, at + length)
            if tokens[n][0].lower() not in STOP_WORDS and tokens[n][0] not in ("IEC", "SP")
        )
        framing = length == 1 and (stems[at] in FILLER or word.lower() in theirs or word.isdigit())
        if own and not framing:
            weight = min(rarity(entry), max(map(rarity, own))) if entry else max(map(rarity, own))
            if any(start in example for example in examples):
                kind, weight = "aside", weight / 3
            yield Need(text[start : tokens[at + length - 1].end()], own, entry, weight, kind, at)
        at += length


def _is_name(word: str, before: str) -> bool:
    """An acronym or a product. After "the" it is usually something of the buyer's."""
    return len(word) > 2 and sum(map(str.isupper, word)) > 1 and before.lower() != "the "
