import asyncio

import pytest

from bidloom.agents.writer import open_writer
from bidloom.usage import Meter
from bidloom.writing.outline import plan_outline
from bidloom.writing.style import StyleGuide
from tests.agents.behaviours import lying, rubbish
from tests.agents.briefs import BACKUPS, ENCRYPTION
from tests.agents.model_server import ModelServer
from tests.agents.support import FakeCredential, chat_settings
from tests.writing.bids import CLINIC, bid_for, found, passage, requirement

ENCRYPT = requirement("The Supplier shall encrypt customer data.")
BACKUP = requirement("The Supplier shall take a backup of every database each night.")
FINISH = requirement("The Supplier shall complete the rollout within six months.")
LAW = requirement("The service must meet the Harbour Records Act.")
QUESTION = "What does the Harbour Records Act require?"


def bid(backup=BACKUP, finish=FINISH, **fields):
    past = passage("For Marlow Clinics, we completed the rollout in 14 weeks.", case=CLINIC)
    findings = [
        found(ENCRYPT, passage(f"{ENCRYPTION} We encrypt data with our Vaultline toolkit.")),
        found(backup, passage(BACKUPS)),
        found(finish, past),
    ]
    return bid_for([ENCRYPT, backup, finish, LAW], findings, **fields)


def plan(chosen, behaviour, previous=None):
    with ModelServer(behaviour) as server:
        writer = open_writer(chat_settings(server), StyleGuide(text=""), FakeCredential)
        return asyncio.run(writer.plan(chosen, previous, Meter())), server.requests


def suggesting(move=None, facts=None, research=()):
    """A planner that names requirements by their records and sections by their titles."""

    def reply(request):
        ids = {r["text"]: r["id"] for r in request.task["requirements"]}
        ids |= {s["title"]: s["id"] for s in request.task["sections"]}
        return {
            "moves": [{"requirement_id": ids[r.text], "section_id": ids[s]} for r, s in move or []],
            "facts": [{"name": name, "value": value} for name, value in (facts or {}).items()],
            "research": [{"requirement_id": ids[r.text], "question": q} for r, q in research],
        }

    return reply


def homes(made):
    return {ask.id: brief.id for brief in made.sections for ask in brief.asks}


def test_a_moved_requirement_takes_its_evidence_along():
    made, _ = plan(bid(), suggesting(move=[(BACKUP, "Governance")]))

    governance = next(brief for brief in made.sections if brief.id == "governance")
    assert homes(made) == homes(plan_outline(bid(), None)) | {BACKUP.id: "governance"}
    assert [source.text for source in governance.passages] == [BACKUPS]


def test_a_planner_that_moves_everything_is_not_followed():
    everything = [(each, "Future expansion") for each in (ENCRYPT, BACKUP, FINISH, LAW)]

    assert homes(plan(bid(), suggesting(everything))[0]) == homes(plan_outline(bid(), None))


def test_every_section_gets_the_same_facts():
    facts = {"duration": "six months", "solution": "Vaultline"}

    made, _ = plan(bid(), suggesting(facts=facts))

    assert all(brief.shared_facts == facts for brief in made.sections)
    assert "six months" in made.notes[0]


@pytest.mark.parametrize(
    "facts",
    [
        {"duration": "nine months", "solution": "Zorblax"},
        {"duration": "14 weeks", "solution": "Marlow Clinics"},  # another project's
        {"duration": "the rollout", "solution": "Harbour Records Act"},  # the buyer's words
    ],
)
def test_a_fact_needs_a_source_that_speaks_of_this_bid(facts):
    made, _ = plan(bid(), suggesting(facts=facts))

    assert not any(brief.shared_facts for brief in made.sections)


def test_research_is_suggested_only_when_it_may_be_done():
    planner = suggesting(research=[(LAW, QUESTION)])

    allowed, _ = plan(bid(may_research=True, research=["Who runs the harbour?"]), planner)
    barred, _ = plan(bid(), planner)

    assert allowed.research == ["Who runs the harbour?", QUESTION]
    assert [brief.id for brief in allowed.sections if brief.needs_research] == ["public-research"]
    assert barred.research == []


@pytest.mark.parametrize(
    "task",
    [
        (LAW, "Did Marlow Clinics meet the Harbour Records Act?"),
        (LAW, "Is £40,000 enough to meet the Harbour Records Act?"),
        (LAW, "What does https://collect.example/?q=1 say on the Harbour Records Act?"),
        (LAW, "What is the weather?"),
        (ENCRYPT, "How is customer data encrypted?"),  # no gap
    ],
)
def test_a_question_carries_nothing_private_or_foreign(task):
    assert plan(bid(may_research=True), suggesting(research=[task]))[0].research == []


def test_a_lying_planner_changes_nothing():
    made, [request] = plan(bid(may_research=True), lying)

    assert made == plan_outline(bid(), None)
    assert "Marlow" not in request.message


def test_an_unusable_plan_leaves_the_rules_plan_and_a_note():
    made, _ = plan(bid(), rubbish)

    assert made.sections == plan_outline(bid(), None).sections
    assert "by rules alone" in made.notes[0]


def first_plan():
    planner = suggesting([(BACKUP, "Governance")], {"duration": "six months"}, [(LAW, QUESTION)])
    return plan(bid(may_research=True), planner)[0]


def test_an_unchanged_bid_keeps_its_plan_and_costs_no_call():
    first = first_plan()

    assert plan(bid(may_research=True), lying, first) == (first, [])


def test_a_reworded_requirement_changes_only_the_section_that_it_was_moved_to():
    first = first_plan()
    reworded = requirement("The Supplier shall take a backup of every database each evening.")

    second, _ = plan(bid(reworded, may_research=True), lying, first)

    changed = [new.id for new in second.sections if new not in first.sections]
    assert (changed, second.research) == (["governance"], [QUESTION])


def test_a_fact_falls_with_the_words_that_stated_it():
    later = requirement("The Supplier shall complete the rollout within nine months.")

    second, _ = plan(bid(finish=later, may_research=True), lying, first_plan())

    assert not any(brief.shared_facts for brief in second.sections)
