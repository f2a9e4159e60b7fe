"""Answered, partial or gap. A wrong "answered" is the fault that matters most."""

from pathlib import Path

import pytest

from bidloom.library.repeats import essence
from tests.library.helpers import FIRM, ask, embedded, question, uploads


@pytest.fixture
def finding(library):
    def found(evidence, asked, name="facts.md", **options):
        library.add(uploads({name: evidence} if isinstance(evidence, str) else evidence))
        return ask(library, asked, **options)

    return found


def test_the_labelled_questions(tmp_path):
    library = embedded(tmp_path)
    library.add_paths([FIRM])
    lines = Path(__file__).with_name("questions.tsv").read_text(encoding="utf-8").splitlines()
    rows = [line.split("\t") for line in lines[1:]]
    first, among, kept, gaps = [], [], [], []
    for row, found in zip(rows, library.find([question(row[1]) for row in rows]), strict=True):
        if row[0] == "gap":
            gaps.append(found.status == "gap")
            assert found.status != "answered", row
            continue
        hits = [row[2].lower() in passage.text.lower() for passage in found.passages]
        first.append(hits[0])
        among.append(any(hits))
        kept.append(found.status != "gap")
        assert found.status != "answered" or any(hits[: len(found.supporting)]), row
        assert found.status == "gap" or found.declined == (row[0] == "no"), row
    shares = [sum(marks) / len(marks) for marks in (first, among, kept, gaps)]
    assert all(share >= least for share, least in zip(shares, (0.8, 0.92, 0.75, 0.88), strict=True))


@pytest.mark.parametrize(
    ("evidence", "asked"),
    [
        ("We hold a SOC 2 Type II report.", "Do you hold a FedRAMP authorization?"),
        ("We hold a SOC 2 Type I report.", "Do you hold a SOC 2 Type II report?"),
        ("We are certified to ISO 27001.", "Are you certified to ISO 27701?"),
        ("Vendors must be ISO 27001 certified.", "Are you ISO 27001 certified?"),
        ("Data under sector laws (e.g. HIPAA) is high risk.", "Are you HIPAA compliant?"),
        ("We integrate with SAP.", "Do you integrate with Salesforce?"),
        ("We make backups regularly.", "How often are backups made?"),
        ("Customer data is stored securely.", "In which countries is customer data stored?"),
        ("Our provider's name is on every invoice.", "Provider Name"),
        ("We hold Cyber Essentials.", "Do you hold Cyber Essentials Plus?"),
        ("We are CREST accredited.", "Are you CHECK accredited?"),
        ("Passwords must meet our length rules.", "What is your minimum password length?"),
        ("We report breaches within 24 hours.", "How many breaches have you reported?"),
        ("Backups are made daily.", "How long are backups retained?"),
        ("We commission penetration tests.", "When was your most recent penetration test?"),
    ],
)
def test_a_near_miss_is_a_gap(finding, evidence, asked):
    assert finding(evidence, asked).status == "gap"


@pytest.mark.parametrize(
    ("evidence", "asked", "reason"),
    [
        ("We hold ISO 27001.", "Do you hold ISO 27001 and ISO 9001?", "ISO 9001"),
        ("We are working towards ISO 27001 certification.", "Are you ISO 27001 certified?", "aim"),
        (
            "Our hosting provider is ISO 27001 certified.",
            "Are you ISO 27001 certified?",
            "supplier",
        ),
        ("We hold ISO 27001, valid until 3 May 2021.", "Do you hold ISO 27001?", "2021-05-03"),
        ("We guarantee 99.9% uptime.", "The Supplier shall guarantee 99.99% uptime.", "99.99%"),
        ("We report incidents within 72 hours.", "Report incidents within 24 hours.", "24 hours"),
        ("We hold ISO 27001, but do not hold SOC 2.", "Do you hold ISO 27001 and SOC 2?", "SOC 2"),
        ("We hold ISO 27001. We are pursuing SOC 2.", "Do you hold ISO 27001 and SOC 2?", "SOC 2"),
        ("We offer email support, but do not offer chat.", "Offer email and chat support.", "chat"),
        ("We test our backups.", "Do you test backups, and how often?", "how often"),
        ("Connections use TLS 1.2.", "Connections must use TLS 1.3.", "1.3"),
    ],
)
def test_less_than_was_asked_is_partial(finding, evidence, asked, reason):
    found = finding(evidence, asked)
    assert found.status == "partial"
    assert reason in found.reason


@pytest.mark.parametrize(
    ("evidence", "asked"),
    [
        ("We report incidents within 4 hours.", "Report incidents within 24 hours."),
        ("We are certified to ISO/IEC 27001:2022.", "Do you hold SOC 2 or ISO27001?"),
        ("Two-factor authentication is required for staff.", "Is MFA required for employees?"),
        ("We do not sell customer data.", "The Contractor shall not sell customer data."),
    ],
)
def test_what_meets_the_question_in_other_words_is_answered(finding, evidence, asked):
    found = finding(evidence, asked)
    assert (found.status, found.declined) == ("answered", False)


@pytest.mark.parametrize(
    "evidence",
    [
        "We do not offer telephone support.",
        "Telephone support is not currently available.",
        "We answer email within a day, but we don't provide telephone support.",
        "We have no telephone support.",
        "We do not staff telephone support.",
        "| Question | Answer |\n|---|---|\n| Do you offer telephone support? | No |",
        "| Question | Answer |\n|---|---|\n| Do you offer telephone support? | No we use email |",
        "| Requirement | Complies |\n|---|---|\n| Telephone support | N |",
        "Q: Do you offer telephone support?\n\nA: No. We use email.",
    ],
)
def test_a_no_is_an_answer_and_never_a_yes(finding, evidence):
    found = finding(evidence, "The Supplier shall provide telephone support.")
    assert found.declined
    assert found.status != "gap"


@pytest.mark.parametrize(
    ("stored", "answer", "asked", "declined"),
    [
        ("Solution Provider Name", "Tarnwick Systems", "Solution Provider Name", False),
        ("How often are keys changed?", "On request.", "How often are keys changed?", False),
        ("Does Tarnwick use tape? If yes, please explain.", "Yes", "Do you use tape?", False),
        ("3.1 Does your company prohibit USB drives?", "No", "Do you prohibit USB drives?*", True),
    ],
)
def test_a_question_answered_before_is_answered(finding, stored, answer, asked, declined):
    found = finding(f"| Question | Answer |\n|---|---|\n| {stored} | {answer} |", asked)
    assert (found.status, found.declined) == ("answered", declined)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Can we access your data?", "Can you access our data?"),
        ("Have you been audited by a regulator?", "Will you be audited by a regulator?"),
        ("Do you report within 24 hours?", "Do you report within 72 hours?"),
        ("Do you host data in Germany?", "Do you host data?"),
    ],
)
def test_questions_that_only_look_alike_are_not_the_same(one, other):
    assert essence(one) != essence(other)


def test_a_bid_for_unlike_work_is_no_full_answer(finding):
    asked = "The Contractor shall supply monthly usage statistics."
    offer = "We will supply monthly usage statistics."
    assert finding(offer, asked, "acme/proposal.md", linked=["acme"]).status == "answered"
    assert finding(offer, asked, "acme/proposal.md", linked=[]).status == "partial"


def test_related_work_is_partial_and_the_buyer_is_not_missing(finding):
    files = {
        "acme/proposal.md": "We will build a dashboard that charts the output of each turbine.",
        "acme/case.toml": 'title = "Wind farm monitoring"',
    }
    found = finding(files, "Quillon Energy wants a web portal to monitor turbine performance.")
    assert found.status == "partial"
    assert "Wind farm monitoring" in found.reason
    assert "Quillon" not in " ".join(found.missing)


def test_a_no_to_one_thing_leaves_the_other_standing(finding):
    evidence = "We hold ISO 27001, but we are not FedRAMP authorized."
    assert not finding(evidence, "Do you hold ISO 27001?").declined
    assert finding(evidence, "Are you FedRAMP authorized?").declined


def test_sources_that_say_yes_and_no_are_not_an_answer(finding):
    files = {"a.md": "We offer telephone support.", "b.md": "We do not offer telephone support."}
    found = finding(files, "Do you offer telephone support?")
    assert found.status == "partial"
    assert "says no" in found.flags[0]


def test_an_offer_is_no_track_record(finding):
    asked = "Describe your experience of migrating payroll systems."
    found = finding("We will migrate your payroll systems.", asked, "acme/proposal.md")
    assert found.status == "partial"
    assert "delivered" in found.reason


def test_the_buyers_own_name_is_never_missing(finding):
    evidence = "We will train your engineers to run the platform."
    asked = "The Supplier shall train Quillon's engineers to run the platform."
    assert finding(evidence, asked, buyer="Quillon Rail").status == "answered"


def test_figures_that_disagree_and_old_evidence_are_flagged(finding):
    files = {
        "a.md": "Effective date: 2019-01-01\n\nBackups are retained for 30 days.",
        "b.md": "Effective date: 2019-01-01\n\nDatabase backups are retained for 90 days.",
    }
    flags = " ".join(finding(files, "How long are backups retained?").flags)
    assert all(part in flags for part in ("30 days", "90 days", "2019-01-01"))


def test_the_same_figure_in_other_units_is_no_disagreement(finding):
    files = {
        "a.md": "We restore service in 60 minutes.",
        "b.md": "We restore the service in 1 hour.",
    }
    assert finding(files, "How quickly do you restore service?").flags == []


def test_between_equals_won_comes_before_lost_and_recent_before_old(finding):
    details = {"a": ("lost", 2026), "b": ("won", 2022), "c": ("won", 2025), "d": ("won", 2023)}
    files = {}
    for name, (outcome, year) in details.items():
        files[f"{name}/proposal.md"] = "We will paint the gates."
        files[f"{name}/case.toml"] = f'outcome = "{outcome}"\ndate = {year}'
    assert [passage.case.id for passage in finding(files, "Paint the gates.").passages] == ["c"]
