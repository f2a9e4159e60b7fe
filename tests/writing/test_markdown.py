from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bidloom.exports.markdown import escape, render_markdown
from tests.writing.bids import CLINIC, bid_for, found, passage, requirement, write

READER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [*"\\`*_[]()<>|~#+-=!&;.1a \n", "&amp;", "<b>", "http://a.b", "1. ", "---"]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join).filter(str.strip))
def test_escaped_text_stays_text(text):
    for frame in ("{}", "## {}", "- {}", "| {} |\n| --- |"):
        [inline] = [t for t in READER.parse(frame.format(escape(text))) if t.type == "inline"]
        assert [(t.type, t.content) for t in inline.children] == [("text", " ".join(text.split()))]


def test_the_buyers_copy_has_its_tables_and_nothing_internal():
    asked = requirement("The Supplier shall train staff | managers.", number="1")
    rule = requirement("Bids must be signed.", number="2", kind="instruction")
    past = passage(
        "For Marlow Clinics, we trained 300 staff.",
        case=CLINIC,
        document="bids/marlow/final.docx",
        title="Proposal to Marlow Clinics",
        heading="Results at Marlow Clinics",
    )
    finding = found(asked, past, flags=["Stale evidence"])
    proposal = write(bid_for([asked, rule], [finding]))
    markdown = render_markdown(proposal)

    assert "For a chain of clinics, we trained 300 staff. [S1]" in markdown
    assert "| 1 | The Supplier shall train staff \\| managers. | Answered |" in markdown
    assert "| 2 | Bids must be signed. | To confirm |" in markdown
    assert markdown.endswith("## Sources\n\n- [S1] Our bid to a chain of clinics\n")
    assert "no language model" in markdown
    assert not any(word in markdown.lower() for word in ("marlow", "docx", "stale", "signed off"))
    assert "not signed off" in render_markdown(proposal, draft=True)
