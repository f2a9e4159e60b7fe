"""Time to a published proposal of about 3,000 words, against a simulated model.

    python -m benchmarks.drafting

The peer is the usual design: one call drafts the whole proposal, and a second restyles it. It
is timed for its two calls alone; Bidloom is timed as a whole process. So that every agent has
work, the simulated writer rewords each sentence and gets one in ten wrong, and the reviewer
edits one in ten.
"""

import itertools
import json
import tempfile
import time
from pathlib import Path

import httpx

from tests.agents.behaviours import evidence_of, faithful, written
from tests.agents.model_server import ModelServer
from tests.support.server import run_bidloom

FIRST_TOKEN, TOKENS_PER_SECOND = 0.5, 60
TOPICS = {
    "Architecture": "gateway warehouse pipeline dashboard catalogue scheduler archive portal",
    "Services": "workshop handbook induction helpline tutorial glossary clinic newsletter",
    "Timeline": "rehearsal cutover kickoff pilot freeze rollback milestone handover",
    "Security": "firewall password keystore laptop badge certificate antivirus sandbox",
    "Governance": "register charter audit escalation budget supplier complaint waiver",
    "Success metrics": "baseline survey scorecard benchmark forecast backlog adoption saving",
}
PRACTICE = (
    "We maintain a written {0} procedure, and its owner explains each change to the client's team. "
    "Our engineers review the {0} records every month and share the findings with the sponsor. "
    "A second colleague checks the {0} evidence before the delivery lead closes any open action. "
    "We keep the {0} documents in the client's repository, where auditors can read them."
)


def write_inputs(folder: Path) -> tuple[str, str]:
    tender, handbook = "# Managed data service\n", "# Delivery handbook\n"
    for topic, subjects in TOPICS.items():
        tender += f"\n## {topic}\n\n"
        for subject in subjects.split():
            tender += f"- The Supplier shall maintain a written {subject} procedure.\n"
            handbook += f"\n## {subject.title()} procedure\n\n{PRACTICE.format(subject)}\n"
    (folder / "tender.md").write_text(tender)
    (folder / "handbook.md").write_text(handbook)
    return tender, handbook


REWORDINGS = {
    "We maintain": "We keep",
    "every month": "each month",
    "any open action": "an open action",
    "We keep the": "We store the",
}
MISTAKE = " within 17 days."


def busy_model():
    turn = itertools.count(1)

    def behave(request):
        reply, task = faithful(request), request.task
        if request.role == "writer":
            if task.get("purpose") == "summary":
                reply["blocks"][0]["sentences"] += _from_the_body(task)
            for sentence in (s for block in reply["blocks"] for s in block["sentences"]):
                text = _reworded(sentence["text"])
                sentence["text"] = text if next(turn) % 10 else text.removesuffix(".") + MISTAKE
        elif request.role == "rewriter":
            reply["sentences"] = [
                written(r["text"].replace(MISTAKE, ".")) | {"id": r["id"]} for r in task["rejected"]
            ]
        elif request.role == "reviewer":
            reply["edits"] = [
                {"id": s["id"], "text": s["text"].replace(" the ", " our ", 1)}
                for s in task["sentences"][::10]
            ]
        return reply

    return behave


def _reworded(text):
    return next((text.replace(*pair) for pair in REWORDINGS.items() if pair[0] in text), text)


def _from_the_body(task):
    """Fills a summary up to its word limit."""
    room = task["parts"][0]["max_words"] - sum(len(e["text"].split()) for e in evidence_of(task))
    for piece in task.get("more_evidence", []):
        if (room := room - len(piece["text"].split())) > 0:
            yield written(piece["text"].partition(", and ")[0].removesuffix(".") + ".", piece["id"])


def run_bidloom_draft(folder: Path) -> tuple[float, str, list]:
    home, out = folder / "home", folder / "out"
    run_bidloom("library", "add", folder / "handbook.md", home=home)
    with ModelServer(busy_model(), FIRST_TOKEN, TOKENS_PER_SECOND) as server:
        model = {"BIDLOOM_MODEL_URL": server.url, "BIDLOOM_MODEL": "simulated"}
        start = time.perf_counter()
        run_bidloom("draft", folder / "tender.md", "--out", out, home=home, **model)
        seconds = time.perf_counter() - start
    sections = json.loads((out / "proposal.json").read_text())["sections"]
    parts = (part for s in sections if s["written_by"] == "model" for part in s["parts"])
    prose = " ".join(s["text"] for part in parts for s in part["sentences"] if s["kind"] != "gap")
    return seconds, prose, server.requests


def run_two_calls(inputs: str, prose: str) -> tuple[float, list]:
    with ModelServer(lambda request: prose, FIRST_TOKEN, TOKENS_PER_SECOND) as server:
        start = time.perf_counter()
        for prompt in (f"Draft a proposal.\n{inputs}", f"Restyle this proposal.\n{prose}"):
            body = {"model": "simulated", "messages": [{"role": "user", "content": prompt}]}
            httpx.post(f"{server.url}/chat/completions", json=body, timeout=None).raise_for_status()
        return time.perf_counter() - start, server.requests


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        inputs = "\n".join(write_inputs(Path(folder)))
        ours, prose, our_calls = run_bidloom_draft(Path(folder))
    theirs, their_calls = run_two_calls(inputs, prose)
    print(
        f"{len(prose.split()):,} words. Simulated model: {FIRST_TOKEN} s to the first token, "
        f"{TOKENS_PER_SECOND} tokens a second, four characters a token.\n"
    )
    print("| Design | Seconds | Calls | Tokens in | Tokens out |\n|---|--:|--:|--:|--:|")
    for name, seconds, calls in (
        ("Bidloom", ours, our_calls),
        ("One draft, one restyle", theirs, their_calls),
    ):
        read, wrote = sum(c.input_tokens for c in calls), sum(c.output_tokens for c in calls)
        print(f"| {name} | {seconds:.1f} | {len(calls)} | {read:,} | {wrote:,} |")
    print(f"\nBidloom is {theirs / ours:.1f} times as fast (simulated).")


if __name__ == "__main__":
    main()
