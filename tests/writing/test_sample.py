"""The first run: the sample tender against the sample library, through the real parts."""

import re
import tomllib

import pytest

from bidloom.checks.gate import Gate
from bidloom.documents.read import load_uploads, read_pack
from bidloom.exports.markdown import render_markdown
from bidloom.library.embedded import open_library
from bidloom.sample import FIRM, FOLDER
from bidloom.settings import Settings
from bidloom.shredding.shred import shred
from bidloom.writing.evidence import gather_evidence, match_opportunity
from bidloom.writing.model import Bid
from bidloom.writing.outline import plan_outline
from tests.writing.bids import draft, passage, text_of, write

CASES = [tomllib.loads(path.read_text()) for path in FOLDER.glob("library/*/case.toml")]


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    model = Settings.model_fields["embedding_model"].default
    library = open_library(tmp_path_factory.mktemp("library"), model)
    assert not library.add_paths([FOLDER / "library"]).failed
    return library


def sample_bid(library, name, exclude=()):
    tender = shred(read_pack(load_uploads([FOLDER / name])))
    matches = match_opportunity(tender, library, exclude)
    evidence = gather_evidence(tender, matches, library, exclude)
    return Bid(
        title=tender.facts.title or "Proposal",
        customer=tender.facts.issuer,
        firm=FIRM,
        shred=tender,
        matches=matches,
        findings=evidence.findings,
        related=evidence.related,
        cases=library.cases(),
    )


@pytest.fixture(scope="module")
def bid(library):
    return sample_bid(library, "rfp.md")


@pytest.fixture(scope="module")
def proposal(bid):
    return write(bid)


def test_the_draft_is_honest_about_what_the_firm_lacks(proposal):
    labels = {row.number: row.status_label for row in proposal.requirements}
    assert labels["3.1"] == "Answered"
    assert labels["2.7"] == labels["3.2"] == "Input needed"
    assert labels["6.3"] == "Not offered"
    assert labels["7.1"] == "Partly answered"
    assert labels["8.4"] == "To confirm"
    assert "16 minutes" in text_of(proposal, "metrics")
    assert not any(re.search("1[05] minutes", claim.text) for claim in proposal.claims)


def test_every_section_says_something_and_nothing_is_said_twice(proposal):
    assert all(any(s.citations for s in section.sentences) for section in proposal.sections)
    texts = [claim.text for claim in proposal.claims]
    assert len(texts) == len(set(texts)) > 50


def test_every_quote_is_in_its_source(proposal):
    sources = {source.id: source.text for source in proposal.sources}
    assert all(c.quote in sources[c.source] for claim in proposal.claims for c in claim.citations)


def test_every_sentence_passes_the_gate(bid):
    plan = plan_outline(bid, None)
    asks = {brief.id: brief.asks for brief in plan.sections}
    for section in draft(plan, bid.cases):
        gate = Gate(
            section.passages,
            customer=bid.customer,
            firm=FIRM,
            cases=bid.cases,
            asks=asks[section.id],
        )
        assert [s.text for s in section.sentences if not gate.check(s).supported] == []


def test_the_buyers_copy_keeps_past_customers_private(proposal):
    markdown = render_markdown(proposal)
    private = [
        case["customer"].removeprefix("St ").split()[0] for case in CASES if not case["may_name"]
    ]
    assert len(private) == 6
    assert [word for word in (*private, "Priya", "486,000", ".md", "@") if word in markdown] == []


def test_two_sentences_are_enough_for_a_draft(library):
    proposal = write(sample_bid(library, "brief.md"))
    cited = {s.id for s in proposal.sections if any(x.citations for x in s.sentences)}

    assert {"architecture", "timeline", "security", "governance", "metrics", "lessons"} <= cited
    plans = " ".join(claim.text for claim in proposal.claims if claim.kind == "plan")
    assert not re.search("claim|handler|referral", plans)


def test_a_held_out_bid_is_never_cited(library, bid):
    nearest = bid.matches[0].case
    proposal = write(sample_bid(library, "rfp.md", exclude=[nearest.id]))
    assert nearest.customer == "Harbrook Assurance"
    assert nearest not in [source.case for source in proposal.sources]


def test_enterprise_passages_go_where_they_belong(bid):
    given = {
        "situation": ("Customer situation", "Wexcombe Mutual Insurance has 165 staff."),
        "architecture": ("Recommended architecture", "Our standard design uses a queue."),
        "price": ("Indicative cost", "Our indicative one-off cost for this work is £9,000."),
    }
    passages = [
        passage(text, tier="enterprise", heading=heading) for heading, text in given.values()
    ]
    proposal = write(bid.but(enterprise=passages))
    assert all(text in text_of(proposal, name) for name, (_, text) in given.items())
