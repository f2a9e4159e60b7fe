import openpyxl
import pytest

from bidloom.documents.model import Upload
from bidloom.documents.read import read_file
from bidloom.shredding.shred import shred
from tests.documents.files import saved
from tests.shredding.helpers import shredded, texts, the

FORMAL = "".join(f"The Supplier shall sweep pier {n}. " for n in range(9))
SPANISH = "El contratista deberá limpiar los muelles y las grúas del puerto con su personal. " * 9


@pytest.mark.parametrize(
    ("sentence", "taken"),
    [
        ("The Port urges bidders to walk the quay first.", True),
        ("The Council will not accept bids sent by fax.", True),
        ("No night work is permitted.", True),
        ("Bidders are not to approach harbour pilots.", True),
        ("By signing, the Supplier represents that it is solvent.", True),
        ("Bids shall be binding for sixty days.", True),
        ("Change requests shall be logged.", True),
        ("PHA shall pay each invoice in a month.", False),
        ("ERP shall provide a ledger.", True),
        ("The Purchasing Division shall keep the register.", False),
        ("Such discounts shall be deducted monthly.", False),
        ("Venue shall be in the county court.", False),
    ],
)
def test_whose_duty_it_is(sentence, taken):
    assert (sentence in texts(shredded(f"{FORMAL}\n\n{sentence}"))) == taken


@pytest.mark.parametrize(("more", "bids"), [("", False), ("Hay sitio para los licitantes.", True)])
def test_licitante_is_the_bidder_where_there_are_many(more, bids):
    sentence = "El licitante deberá firmar el acta."
    assert (sentence in texts(shredded(f"{SPANISH}{more}\n\n{sentence}"))) == bids


def test_what_a_proposal_must_hold_needs_no_verb():
    text = f"{FORMAL}\n\n# Proposal contents\n\n## Firm background\n\nA short history of the firm."
    assert the(shredded(text), "short history").kind == "question"


def test_a_cited_clause_is_a_term():
    text = f"# Scope\n\n{FORMAL}\n\n- FAR 52.204-7, System for Award Management"
    assert the(shredded(text), "52.204").kind == "term"


def test_a_call_gives_its_need_as_background_and_no_links_as_requirements():
    result = shredded("""
        # Tide app

        ## Project description

        This RFP seeks a small team. We are seeking proposals for an app that shows the tides.

        ## Deliverables

        - Works offline
        - https://tides.example/spec

        ## Resources

        - A primer on tides
    """)
    assert texts(result)[-1] == "Works offline"
    assert "shows the tides" in result.background[-1].text
    assert result.facts.issuer is None


def test_a_sheet_that_repeats_the_questions_for_marking_is_left_out():
    book, asks = openpyxl.Workbook(), ["Do you encrypt backups?", "Do you test restores?"]
    for name, more in (("Security", []), ("Evaluation", ["Count towards the score?"])):
        sheet = book.create_sheet(name)
        for row in [["Question", "Answer"], *([ask] for ask in asks + more)]:
            sheet.append(row)
    assert texts(shred(read_file(Upload("a.xlsx", saved(book))))) == asks
