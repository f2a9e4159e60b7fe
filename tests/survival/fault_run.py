"""A seeded run of many opportunities while everything that can go wrong does.

The seed fixes the faults and their order. Their timing against the server is left to chance.
"""

import asyncio
import hashlib
import json
import random
import resource
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import httpx
from azure.functions.blob import InputStream

from bidloom import services
from bidloom.host.host import Seat
from bidloom.host.triggers import Triggers, app_functions
from bidloom.record import digest
from bidloom.settings import Settings
from tests.agents.model_server import Http, ModelServer, faithful, hanging, rubbish
from tests.azure.broker import Broker, named
from tests.support.receiver import Receiver
from tests.support.server import BRIEF, Server
from tests.support.waiting import until

RUNS = "/api/opportunities"


@dataclass
class Opportunity:
    key: str
    queued: bool
    decision: str | None

    @property
    def id(self):
        return digest(self.key)

    @property
    def question(self):
        return f"What is new in the region {self.key}?"

    @property
    def body(self):
        research = {"research": {"questions": [self.question]}} if self.decision else {}
        return {"text": BRIEF, "title": self.key, **research}


class FaultRun:
    def __init__(self, home, runs, kills, seed=1):
        self.home, self.kills, self.chance = home, kills, random.Random(seed)
        self.opportunities = [
            Opportunity(
                f"bid-{number:04}",
                queued=self.chance.random() < 0.5,
                decision=self.chance.choice([None, None, "approve", "reject"]),
            )
            for number in range(runs)
        ]
        self.model_chance, self.hook_chance = random.Random(seed), random.Random(seed)
        self.stormy = True
        self.counts = Counter()
        self.approved_at = {}
        self.queue = named()

    def run(self):
        """Raises if a promise is broken, and otherwise returns counts of what happened."""
        with (
            Broker() as self.broker,
            ModelServer(self._model) as self.model,
            Receiver() as self.receiver,
        ):
            self.receiver.status = self._webhook
            with Server(self.home, **self._settings()) as self.api:
                self._storm()
                self.counts["published before the last kill"] = len(self._manifests())
                self.stormy = False
                self.api.kill()
                self.api.start()
                self._settle()
                self._audit()
        return self.counts

    def _settings(self):
        return {
            "BIDLOOM_MODEL_URL": self.model.url,
            "BIDLOOM_MODEL": "unreliable",
            "BIDLOOM_MODEL_TIMEOUT": "3",
            "BIDLOOM_RESEARCH_URL": self.model.url,
            "BIDLOOM_RESEARCH_MODEL": "searcher",
            **self.receiver.settings,
            **self.broker.settings(self.queue),
        }

    def _model(self, request):
        faults = {
            "throttled": lambda _: Http(429, headers={"Retry-After": "1"}),
            "failed": lambda _: Http(500),
            "hung": hanging,
            "rubbish": rubbish,
            "refused the key": lambda _: Http(401),
        }
        (fault,) = self.model_chance.choices([*faults, None], [10, 10, 5, 25, 3, 947])
        if not (self.stormy and fault):
            return faithful(request)
        self.counts[f"model {fault}"] += 1
        return faults[fault](request)

    def _webhook(self, event):
        failing = self.stormy and self.hook_chance.random() < 0.3
        self.counts["webhook failed"] += failing
        return 503 if failing else 204

    def _storm(self):
        """Each life of the server takes a share of the opportunities, and ends in SIGKILL."""
        with ThreadPoolExecutor(8) as clients:
            for life in range(self.kills):
                share = self.opportunities[life :: self.kills]
                sent = [clients.submit(self._send, each) for each in share]
                # The kill comes when some of the share is out, so that it can meet any stage.
                goal = life * len(share) + self.chance.randint(0, len(share))
                deadline = time.monotonic() + 3 * len(share)
                while len(self._manifests()) < goal and time.monotonic() < deadline:
                    sent += [clients.submit(self._decide_pending) for _ in range(2)]
                    time.sleep(0.5)
                time.sleep(self.chance.random())
                self._repeat_blob_events()
                if life % 5 == 1:
                    self._fill_disk()
                self.api.kill()
                self.counts["SIGKILLs"] += 1
                self.api.start()
                for call in sent:
                    call.result()

    def _send(self, opportunity):
        """Everything is sent twice, as a client or a queue would after a lost reply."""
        for _ in range(2):
            if opportunity.queued:
                self.broker.send(self.queue, **{opportunity.key: opportunity.body})
            else:
                headers = {"Idempotency-Key": opportunity.key}
                reply = self._insist("POST", RUNS, json=opportunity.body, headers=headers)
                assert (reply.status_code, reply.json()["id"]) == (202, opportunity.id)

    def _decide_pending(self):
        by_id = {each.id: each for each in self.opportunities}
        pending = self._insist("GET", "/api/approvals?state=pending&limit=500", "approver")
        for approval in pending.json()["items"]:
            opportunity = by_id[approval["opportunity_id"]]
            if opportunity.decision == "approve":
                self.approved_at.setdefault(opportunity.question, time.monotonic())
            body = {"decision": opportunity.decision}
            reply = self._insist("POST", f"/api/approvals/{approval['id']}", "approver", json=body)
            assert reply.status_code == 200 or "withdrawn" in reply.text, reply.text

    def _insist(self, method, path, role="submitter", **request):
        def answered():
            with suppress(httpx.TransportError):
                reply = getattr(self.api, role).request(method, path, **request)
                return reply if reply.status_code not in (429, 503) else None

        return until(answered, 300)

    def _manifests(self):
        return sorted((self.home / "proposals" / "manifests").rglob("*.json"))

    def _repeat_blob_events(self):
        settings = Settings(home=self.home)
        own = services.Services(settings)
        own.channels = ["the server's"]  # so that this process, too, asks for delivery
        triggers = Triggers(app_functions(), settings)
        triggers.client = Seat(self.home).owner()
        (trigger,) = triggers.of("blobTrigger")
        manifests = self._manifests()
        services.use(own)
        try:
            for path in random.Random(len(manifests)).sample(manifests, min(5, len(manifests))):
                asyncio.run(trigger.fire(InputStream(data=path.read_bytes(), name=path.name)))
                self.counts["repeated blob events"] += 1
        finally:
            services._current = None

    def _fill_disk(self):
        """For a while every write by the server fails, as on a full disk. Then it has room."""
        for largest, seconds in ((0, 2), (resource.RLIM_INFINITY, 1)):
            for pid in self.api.processes():
                resource.prlimit(pid, resource.RLIMIT_FSIZE, (largest, resource.RLIM_INFINITY))
            time.sleep(seconds)
        self.counts["full disks"] += 1

    def _settle(self):
        """With the faults over and no further restart, every run must end. A failed one says
        why, and must then publish when it is retried."""
        unsettled, last_progress = {each.id for each in self.opportunities}, time.monotonic()
        while unsettled:
            self._decide_pending()
            for run_id in sorted(unsettled):
                status = self.api.status(run_id)
                if status.get("state") == "failed":
                    assert status["error"] and "Bidloom met" not in status["error"], status
                    self.counts["failed with a reason, then retried"] += 1
                    assert self.api.submitter.post(f"{RUNS}/{run_id}/retry").status_code == 202
                elif status.get("state") == "published":
                    unsettled.remove(run_id)
                    last_progress = time.monotonic()
            stuck = time.monotonic() - last_progress > 120 + len(unsettled)
            assert not stuck, [self.api.status(run_id) for run_id in unsettled][:3]
            time.sleep(0.3 + len(unsettled) / 20)

    def _audit(self):
        listed, after = [], {}
        while after is not None:
            page = self.api.submitter.get(RUNS, params=after).json()
            listed += [run["title"] for run in page["items"]]
            after = page["next"] and {"after": page["next"]}
        assert sorted(listed) == [each.key for each in self.opportunities]
        assert not self.broker.dead(self.queue)
        for opportunity in self.opportunities:
            self._audit_files(opportunity.id)
            published = partial(self.receiver.about, opportunity.id, "proposal.published")
            assert len({event["id"] for event in until(published, 300)}) == 1
            self.counts["published"] += 1
        for search in self.model.asked("researcher"):
            assert search.at > self.approved_at[search.message]
            self.counts["approved searches"] += 1

    def _audit_files(self, run_id):
        (manifest,) = (self.home / "proposals" / "manifests").rglob(f"{run_id}-*.json")
        files = json.loads(manifest.read_text())["files"]
        assert "proposal.md" in files
        for name, sha256 in files.items():
            assert hashlib.sha256(self.api.file(run_id, name).content).hexdigest() == sha256
