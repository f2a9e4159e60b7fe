from hypothesis import given, settings
from hypothesis import strategies as st

from bidloom.writing.assemble import assemble
from bidloom.writing.edits import editable_text, edited_section
from bidloom.writing.outline import plan_outline
from tests.writing.bids import answered, bid_for, draft, found, passage, requirement, text_of, write

ENCRYPT = requirement("The Supplier shall encrypt backups.", number="5.1")
PENTEST = requirement("The Supplier shall run a penetration test.", number="5.2")
AGAIN = requirement("Backups must be encrypted.", number="5.3", context="Security")
POLICY = passage("We encrypt all backups.")
BID = bid_for([ENCRYPT, PENTEST, AGAIN], [found(ENCRYPT, POLICY), found(AGAIN, POLICY)])
GAP = "[Input needed: Can we meet this, and how?]"


def seen(proposal, name="security"):
    return next(section for section in proposal.sections if section.id == name)


def with_edit(bid, before, text):
    plan = plan_outline(bid, None)
    [brief] = [brief for brief in plan.sections if brief.id == before.id]
    sections = [
        edited_section(brief, section, text, "Ana", before) if section.id == brief.id else section
        for section in draft(plan)
    ]
    return assemble(bid, plan, sections, [])


def edit(old, new, later=BID):
    before = seen(write(BID))
    assert old in editable_text(before)
    return with_edit(later, before, editable_text(before).replace(old, new))


def tiers(proposal):
    by_id = {source.id: source.tier for source in proposal.sources}
    return {claim.text: by_id[claim.citations[0].source] for claim in proposal.claims}


def statuses(proposal):
    return [row.status for row in proposal.requirements]


def test_saving_a_section_unchanged_changes_nothing():
    proposal = write(BID)
    for section in proposal.sections:
        after = with_edit(BID, section, editable_text(section))
        assert seen(after, section.id).parts == section.parts
        assert after.requirements == proposal.requirements


def test_new_words_cite_the_editor_and_old_ones_keep_their_source():
    proposal = edit(POLICY.text, f"{POLICY.text} Our keys are kept offline.")
    assert tiers(proposal) == {POLICY.text: "library", "Our keys are kept offline.": "expert"}
    assert proposal.sources[1].document == "Edit by Ana"


def test_writing_over_a_gap_answers_its_requirement():
    proposal = edit(GAP, "An outside firm tests us yearly.")
    assert statuses(proposal) == ["answered"] * 3
    assert proposal.requirements[1].answer == "An outside firm tests us yearly."


def test_deleting_a_gap_answers_nothing():
    proposal = edit(GAP, "")
    assert statuses(proposal)[1] == "gap"
    assert PENTEST.id in [gap.id for gap in proposal.gaps]


def test_a_deleted_sentence_stays_deleted():
    assert POLICY.text not in text_of(edit(POLICY.text, "Backups are sealed."))


def test_an_edit_survives_a_later_answer():
    later = answered(BID, PENTEST.id, "We test yearly.")
    text = text_of(edit(POLICY.text, f"{POLICY.text} Keys are offline.", later), "security")
    assert "Keys are offline. 5.2 Run a penetration test We test yearly. 5.3" in text


def test_an_edit_survives_an_amendment():
    new = requirement("The Supplier shall report a security breach.", number="5.1")
    moved = ENCRYPT.but(number="5.2")
    later = bid_for([new, moved], [found(ENCRYPT, POLICY)])

    assert text_of(edit(POLICY.text, f"{POLICY.text} Keys are offline.", later), "security") == (
        f"5.2 Encrypt backups {POLICY.text} Keys are offline. 5.1 Report a security breach {GAP}"
    )


def test_an_editor_cannot_name_a_private_customer():
    assert "Marlow" not in text_of(edit(GAP, "We tested the systems of Marlow Clinics."))


BEFORE = seen(write(BID))
PIECES = [
    "\n",
    "\n\n",
    "|",
    "| --- |",
    "### ",
    "- ",
    " ",
    "Word",
    ". ",
    GAP,
    POLICY.text,
    "\\",
    "[",
]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_edit_gives_a_sound_proposal(text):
    proposal = with_edit(BID, BEFORE, text)
    sources = {source.id: source.text for source in proposal.sources}

    assert all(c.quote in sources[c.source] for claim in proposal.claims for c in claim.citations)
    assert text_of(proposal, "security").count("Word") == text.count("Word")
    assert len(proposal.requirements) == 3
