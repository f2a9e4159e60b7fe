"""Saves a data folder, which every later build must open: `python -m tests.saved.save`.

Run it once for each release that changes a stored format or an orchestration, and keep the
older archives.
"""

import shutil
import tempfile
import threading
from pathlib import Path

from bidloom import __version__, sample
from tests.agents.model_server import ModelServer, faithful
from tests.support.receiver import Receiver
from tests.support.server import Server, run_bidloom
from tests.support.waiting import until

ANSWER = "We received our FedRAMP Moderate authorisation in March 2026."


def fill(api, receiver, stalled):
    """One run in each state that a restart has to deal with."""
    revised = api.submit(title="revised", research={"questions": ["What are the targets?"]})
    api.decide(api.pending(revised))
    api.wait_for(revised)
    gaps = api.approver.get(f"/api/opportunities/{revised}/gaps").json()["items"]
    gap = next(gap for gap in gaps if "FedRAMP" in gap["question"])
    api.approver.post(f"/api/opportunities/{revised}/gaps/{gap['id']}", json={"text": ANSWER})
    receiver.wait_for(revised, "proposal.published", 2)

    receiver.status = 503
    unannounced = api.publish(title="unannounced")
    until(lambda: receiver.about(unannounced, "proposal.published", receiver.offered))
    api.pending(api.submit(title="awaiting research", research={"questions": ["Any news?"]}))
    api.pending(api.submit(title="awaiting sign-off", sign_off=True))
    researching = api.submit(title="researching", research={"questions": ["Slow?"]})
    api.decide(api.pending(researching))
    stalled.wait(60)


def main():
    stalled = threading.Event()

    def searches(request):
        if request.message == "Slow?":
            stalled.set()
            web.closing.wait()
        return faithful(request)

    with tempfile.TemporaryDirectory() as scratch, Receiver() as receiver:
        home, library = Path(scratch, "home"), Path(scratch, "library")
        shutil.copytree(sample.FOLDER / "library/st-aldric-referrals", library / "referrals")
        run_bidloom("library", "add", library, home=home)
        with ModelServer(searches) as web:
            research = {"BIDLOOM_RESEARCH_URL": web.url, "BIDLOOM_RESEARCH_MODEL": "searcher"}
            with Server(home, **research, **receiver.settings) as api:
                fill(api, receiver, stalled)
        for litter in (*home.rglob(".scratch"), *home.rglob("owner.*")):
            shutil.rmtree(litter) if litter.is_dir() else litter.unlink()
        shutil.make_archive(str(Path(__file__).with_name(__version__)), "xztar", home)


if __name__ == "__main__":
    main()
