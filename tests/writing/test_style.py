import asyncio

import pytest

from bidloom.usage import Meter
from bidloom.writing.outline import plan_outline
from bidloom.writing.reuse import ReuseWriter, reuse_section
from bidloom.writing.style import StyleGuide, load_guide
from tests.writing.bids import bid_for, found, passage, requirement


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("In order to help, we utilise logs.", "To help, we use logs."),
        ("It should be noted that we test prior to release.", "We test before release."),
        ("You said “in order to” twice.", "You said “in order to” twice."),
        ("We reutilise parts.", "We reutilise parts."),
    ],
)
def test_the_default_guide(before, after):
    assert load_guide(None).apply(before) == after


@pytest.mark.parametrize(
    "rule",
    [
        "| Avoid | Use |\n|---|---|\n| vendor | outside supplier |",
        "| Say | Don't say |\n|---|---|\n| outside supplier | vendor |",
        '- Write "outside supplier", not "vendor".',
        "Replace “vendor” with “outside supplier”.",
        "- vendor -> outside supplier",
    ],
)
def test_a_rule_can_be_written_in_several_ways(tmp_path, rule):
    (tmp_path / "style.md").write_text(f"# Our style\n\n{rule}\n")
    guide = load_guide(tmp_path / "style.md")

    assert guide.apply("We vet a vendor, always.") == "We vet an outside supplier, always."
    assert "outside supplier" in guide.text


def reviewed(text, terms):
    asked = requirement("The Supplier shall keep logs.")
    plan = plan_outline(bid_for([asked], [found(asked, passage(text))]), None)
    [brief] = [brief for brief in plan.sections if brief.asks]
    writer = ReuseWriter(StyleGuide(text="", terms=terms))
    section = asyncio.run(writer.review(reuse_section(brief, []), brief, [], Meter()))
    [sentence] = [sentence for sentence in section.sentences if sentence.citations]
    assert sentence.citations[0].quote == text
    return sentence.text


def test_review_applies_the_terms():
    text = "We keep logs in order to trace faults."
    assert reviewed(text, {"in order to": "to"}) == "We keep logs to trace faults."


def test_a_rule_that_changes_a_figure_is_not_applied():
    text = "We keep logs for 30 days."
    assert reviewed(text, {"30 days": "90 days"}) == text
