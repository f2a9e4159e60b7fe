"""Sorts requirements into those a proposal answers and those that go on a checklist."""

from bidloom.shredding.cues import Cues, fold
from bidloom.shredding.model import Kind
from bidloom.shredding.wording import Wording


def kind_of(sentence: str, wording: Wording, topic: str | None, cues: Cues) -> Kind:
    """When in doubt, work: that is searched for and answered, where a checklist would hide it."""
    text, predicate = fold(sentence), wording.predicate
    if wording.force == "question":
        return "question"
    if wording.party == "solution" and topic not in ("term", "instruction"):
        return "term" if cues.legal.search(text) else "work"
    about_bid = wording.party == "response" or bool(cues.response.search(text))
    if cues.ask.starts(predicate) and not cues.handling.search(" ".join(predicate.split()[1:5])):
        if wording.force == "order" or about_bid or topic != "term":
            before_award = wording.force == "order" or about_bid or cues.bidder.search(text)
            if before_award or topic in ("question", "criterion", "instruction"):
                return (
                    "question" if wording.force != "order" or _asks(text, topic, cues) else "work"
                )
    bidding = about_bid or topic in ("question", "instruction", "criterion")
    if cues.furnish.starts(predicate) and (bidding or wording.force == "order"):
        if cues.substance.search(predicate) and not cues.logistics.search(text):
            return "question" if bidding or _asks(text, topic, cues) else "work"
    if topic != "term" and cues.logistics.search(text) and (bidding or topic != "work"):
        return "instruction"
    if about_bid and topic != "term" and cues.handling.search(text):
        return "instruction"
    if topic == "term" or cues.legal.search(text):
        return "term"
    if topic != "work" and cues.commercial.search(text) and topic != "question":
        return "instruction" if topic == "instruction" else "term"
    if topic == "instruction" and not cues.substance.search(text):
        return "instruction"
    if wording.party == "response" or (wording.force == "order" and topic == "question"):
        return "question" if topic == "question" or cues.substance.search(text) else "instruction"
    return "work"


def item_kind(sentence: str, lead: Kind, topic: str | None, cues: Cues) -> Kind:
    """The kind of an item with no verb of its own, under a lead-in of the given kind."""
    text = fold(sentence)
    if lead in ("instruction", "question"):
        if cues.logistics.search(text) or cues.paperwork.search(text):
            return "instruction"
        return "question" if cues.substance.search(text) else lead
    return "term" if lead == "work" and topic != "work" and cues.legal.search(text) else lead


def _asks(text: str, topic: str | None, cues: Cues) -> bool:
    """In a scope of work, "Identify risks" is a task and "Describe your method" a question."""
    return topic != "work" or bool(cues.addressed.search(text))
