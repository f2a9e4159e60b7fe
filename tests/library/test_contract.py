"""What a library does, whether it is embedded or on Foundry IQ."""

from functools import partial

import pytest

from bidloom.errors import NotFound
from tests.library.helpers import FIRM, actions, ask, cited, embedded, on_azure, question, uploads
from tests.library.search_stub import SearchStub

BACKUPS = {"backups.md": "Databases are backed up every hour.\n\nRestores are tested each month."}
UTILITY = "A gas utility wants to dispatch its engineers automatically and send jobs to tablets."


@pytest.fixture(params=["embedded", "azure"])
def opener(request, tmp_path):
    if request.param == "embedded":
        return partial(embedded, tmp_path / "library")
    return partial(on_azure, tmp_path / "library", request.getfixturevalue("stub"))


@pytest.fixture(scope="module", params=["embedded", "azure"])
def firm(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("firm")
    with SearchStub(folder) as stub, pytest.MonkeyPatch.context() as patch:
        for name, value in stub.trust.items():
            patch.setenv(name, value)
        library = embedded(folder) if request.param == "embedded" else on_azure(folder, stub)
        library.add_paths([FIRM])
        yield library


def test_a_like_opportunity_matches_and_an_unrelated_one_does_not(firm):
    assert [match.case.id for match in firm.match(UTILITY)] == ["ellerby-water"]
    assert firm.match(UTILITY, exclude=["ellerby-water"]) == []
    assert firm.match("A hospital needs a caterer to cook meals for its wards.") == []
    assert firm.match("") == []


def test_reference_documents_are_searched_beside_the_linked_cases(firm):
    finding = ask(firm, "Are you certified to ISO/IEC 27001?", linked=["marlowe"])
    assert finding.status == "answered"
    assert "ISO 27001" in cited(finding)
    assert {passage.case and passage.case.id for passage in finding.passages} <= {None, "marlowe"}


def test_what_the_linked_cases_lack_is_sought_in_the_others(firm):
    wanted = "The Contractor shall support user acceptance testing."
    finding = ask(firm, wanted, linked=["ellerby-water"])
    assert finding.status == "answered"
    assert finding.passages[0].case.id == "marlowe"
    held_out = ask(firm, wanted, linked=["ellerby-water", "marlowe"], exclude=["marlowe"])
    assert "marlowe" not in {passage.case and passage.case.id for passage in held_out.passages}


def test_a_gap_names_what_is_missing_and_still_shows_the_nearest(firm):
    finding = ask(firm, "Is your service FedRAMP authorised?")
    assert (finding.status, finding.supporting, len(finding.passages)) == ("gap", [], 5)
    assert "FedRAMP" in finding.reason
    assert "FedRAMP" in finding.missing[0]


def test_a_finding_does_not_depend_on_the_other_questions(firm):
    texts = ["Are visitors escorted?", "Do you pay the living wage?", "Are visitors escorted?", "?"]
    together = firm.find([question(text) for text in texts])
    assert together == [ask(firm, text) for text in texts]


def test_a_case_keeps_its_proposal_in_order_and_its_call(firm):
    headings = [passage.heading for passage in firm.passages("kestrel")]
    assert headings == ["Inspections", "Reporting", "After launch"]
    assert "48,000 street lights" in firm.opportunity("kestrel")[0].blocks[1].text
    assert firm.opportunity("security") is None
    assert firm.passages("nobody") == []


def test_an_empty_library_has_only_gaps(opener):
    library = opener()
    assert library.match(UTILITY) == []
    assert ask(library, "How often do you back up?").status == "gap"


def test_adding_again_embeds_nothing_and_a_change_embeds_only_itself(opener):
    library = opener()
    library.add(uploads(BACKUPS))
    version = library.version()
    again = library.add(uploads(BACKUPS))
    assert (actions(again), again.embedded) == ({"backups": "unchanged"}, 0)
    assert library.version() == version

    changed = library.add(uploads({"backups.md": BACKUPS["backups.md"].replace("hour", "night")}))
    assert (actions(changed), changed.embedded) == ({"backups": "updated"}, 1)
    assert library.version() != version
    finding = ask(library, "How often are databases backed up?")
    assert "every night" in cited(finding)
    assert all("every hour" not in passage.text for passage in finding.passages)


def test_one_process_sees_what_another_adds_and_removes(opener):
    server, command = opener(), opener()
    command.add(uploads({"visitors.md": "Visitors are escorted at all times."}))
    assert ask(server, "How often are databases backed up?").status == "gap"
    command.add(uploads(BACKUPS))
    assert ask(server, "How often are databases backed up?").status == "answered"
    command.remove("backups")
    assert ask(server, "How often are databases backed up?").status == "gap"
    with pytest.raises(NotFound, match="backups"):
        server.show("backups")


def test_a_saved_answer_is_found_and_a_later_one_replaces_it(opener):
    library = opener()
    library.add_answer("Do you pay the living wage?", "No.", "Ana")
    library.add_answer("Do you pay the living wage?", "Yes, to everyone since 2019.", "Ana")
    finding = ask(library, "Are staff paid a living wage?")
    assert [passage.answer for passage in finding.passages] == ["Yes, to everyone since 2019."]
    assert finding.status != "gap"
    assert not finding.declined
