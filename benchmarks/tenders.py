"""Seeded, invented tenders of any size, as Markdown or PDF, for benchmarks to share."""

import io
import random
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

REQUIREMENTS_PER_PAGE = 14
_PER_SECTION = 20
_AREAS = """Hosting, Information security, Data migration, Integration, Reporting, Accessibility,
Training, Service desk, Testing, Business continuity, Case management, Document handling"""
_ACTIONS = """encrypt, monitor, back up, migrate, archive, validate, reconcile, index, audit,
export, classify, restore, document, test, report on"""
_THINGS = """customer records, payment files, scanned forms, audit logs, case notes, user accounts,
supplier invoices, inspection photographs, permit applications, correspondence, sensor readings,
staff rosters, asset registers, complaints, contracts, meeting minutes, map layers"""
_SITES = """the head office, each regional depot, the contact centre, the recovery site,
the archive, every branch library, the field teams, the finance unit, partner agencies"""
_TERMS = """within {n} hours of receipt, at least once every {n} days, with no more than {n} minutes
of downtime a month, and keep the evidence for {n} months, for up to {n} thousand items a day"""
_ASIDES = (
    "The Authority will give the Supplier access to its current systems after the award.",
    "Volumes have grown steadily in recent years, and most of this work is still done by hand.",
    "The Authority reserves the right to inspect the results at any reasonable time.",
    "A previous review found that staff spend much of the day rekeying the same information.",
)


class Tender(NamedTuple):
    markdown: str
    requirements: list[str]  # the sentences planted in it


def tender(requirements: int, seed: int = 0) -> Tender:
    """A tender with this many distinct requirements in its scope, among sentences that are none."""
    chance = random.Random(seed)
    planted = list(_sentences(requirements, chance))
    lines = [
        "# Request for Proposals: Records Platform",
        "Issued by: Eastmere Regional Authority",
        "Proposal due date: 14 March 2031",
        "## 1. Background",
        "Eastmere Regional Authority serves 900,000 residents from forty offices.",
    ]
    areas = _choices(_AREAS)
    for section, first in enumerate(range(0, requirements, _PER_SECTION), 2):
        lines.append(f"## {section}. {areas[section % len(areas)]} requirements")
        for item, sentence in enumerate(planted[first : first + _PER_SECTION], 1):
            lines.append(f"{section}.{item} {sentence} {chance.choice(_ASIDES)}")
    return Tender("\n\n".join(lines) + "\n", planted)


def tender_markdown(requirements: int, seed: int = 0) -> str:
    return tender(requirements, seed).markdown


def tender_pdf(pages: int, seed: int = 0) -> bytes:
    """About this many pages, with a running header and page numbers."""
    return to_pdf(tender_markdown(pages * REQUIREMENTS_PER_PAGE, seed))


def to_pdf(markdown: str) -> bytes:
    from reportlab.lib.pagesizes import A4
    from reportlab.lib.utils import simpleSplit
    from reportlab.pdfgen.canvas import Canvas

    file = io.BytesIO()
    canvas, y = Canvas(file, pagesize=A4, invariant=True), 780.0
    for paragraph in markdown.strip().split("\n\n"):
        font = "Helvetica-Bold" if paragraph.startswith("#") else "Helvetica"
        for line in simpleSplit(paragraph.lstrip("# "), font, 11, 450):
            if y < 70:
                canvas.showPage()
                canvas.setFont("Helvetica", 8)
                canvas.drawString(72, 810, "Eastmere Regional Authority, tender 2031/07")
                canvas.drawString(72, 40, f"Page {canvas.getPageNumber()}")
                y = 780.0
            canvas.setFont(font, 11)
            canvas.drawString(72, y, line)
            y -= 14
        y -= 8
    canvas.save()
    return file.getvalue()


def _sentences(count: int, chance: random.Random) -> Iterator[str]:
    duties = list(product(*map(_choices, (_ACTIONS, _THINGS, _SITES, _TERMS))))
    chance.shuffle(duties)
    for at in range(count):
        action, thing, site, term = duties[at % len(duties)]
        figure = 10 * (at // len(duties)) + chance.randint(2, 11)
        duty = f"{action} {thing} for {site} {term.format(n=figure)}"
        yield chance.choice(
            (
                f"The Supplier shall {duty}.",
                f"The system must {duty}.",
                f"The Supplier should {duty}.",
                f"Describe how you would {duty}.",
            )
        )


def _choices(listing: str) -> list[str]:
    return [" ".join(choice.split()) for choice in listing.split(",")]
