"""Small section briefs, made by hand."""

from bidloom.writing.model import Ask, Line, SectionBrief
from tests.writing.bids import CLINIC, passage

CASES = [CLINIC]
ENCRYPTION = "Customer data is encrypted at rest with AES-256."
KEYS = "Encryption keys are rotated every 90 days."
BACKUPS = "Backups are taken nightly and kept for 35 days."
RESULT = "For Marlow Clinics, we cut the waiting time by 40%."


def ask(id, text, *sentences, use="fact", case=CLINIC, status="answered", **fields):
    """A requirement, and the passage that holds its sentences."""
    origin = {"case": case, "document": "Marlow Clinics/proposal.md"} if use == "result" else {}
    source = passage(" ".join(sentences), **origin)
    lines = [Line(source=source.id, quote=sentence, use=use) for sentence in sentences]
    evidence = [source.id] if lines else []
    return Ask(id=id, text=text, status=status, evidence=evidence, lines=lines, **fields), source


def brief_of(*asks):
    return SectionBrief(
        id="security",
        title="Security",
        customer="Ashby Council",
        asks=[one for one, _ in asks],
        passages=[source for _, source in asks if source.text],
    )


def security():
    return brief_of(
        ask("encrypt", "The Supplier shall encrypt customer data.", ENCRYPTION, KEYS),
        ask("backup", "The Supplier shall take backups.", BACKUPS),
    )
