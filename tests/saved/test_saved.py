"""Data folders saved by earlier builds: their histories replay, and their runs finish."""

import asyncio
import base64
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import durabletask.internal.orchestrator_service_pb2 as pb
import pytest
from azure.functions import OrchestrationContext

from bidloom.host.triggers import Triggers, app_functions
from bidloom.settings import Settings
from tests.agents.model_server import ModelServer
from tests.app.conftest import research_settings
from tests.saved.save import ANSWER
from tests.support.server import Server
from tests.support.waiting import until


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.tar.xz")), ids=lambda path: path.name)
def home(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path / "saved", filter="data")
    return tmp_path / "saved"


def test_every_history_replays_to_the_same_end(home):
    orchestrators = Triggers(app_functions(), Settings()).by_name("orchestrationTrigger")
    with closing(sqlite3.connect(home / "hub" / "hub.db")) as hub:
        instances = hub.execute("select key, id, name, result from instances").fetchall()
        episodes = hub.execute("select instance, events from episodes order by number").fetchall()

    for key, instance_id, name, result in instances:
        events = pb.OrchestratorRequest.FromString(b"".join(e for k, e in episodes if k == key))
        request = pb.OrchestratorRequest(
            instanceId=instance_id,
            pastEvents=events.pastEvents,
            newEvents=[pb.HistoryEvent(orchestratorStarted=pb.OrchestratorStartedEvent())],
        )
        context = OrchestrationContext(base64.b64encode(request.SerializeToString()).decode())
        reply = asyncio.run(orchestrators[name](context))
        actions = pb.OrchestratorResponse.FromString(base64.b64decode(reply)).actions
        # A history in flight calls for nothing new, and a finished one for the same ending.
        assert [a.completeOrchestration.SerializeToString() for a in actions] == [result] * bool(
            result
        ), instance_id
    assert {name for _, _, name, _ in instances} >= {"propose", "write_section", "notify"}


def test_the_folder_opens_whole_and_its_runs_finish(home, receiver):
    with ModelServer() as web, Server(home, **research_settings(web), **receiver.settings) as api:
        runs = {r["title"]: r["id"] for r in api.approver.get("/api/opportunities").json()["items"]}
        revised = f"/api/opportunities/{runs['revised']}"
        assert ANSWER[:-1] in api.approver.get(f"{revised}/revisions/2").json()["diff"]
        assert api.approver.get(f"{revised}/sections").json()["items"]
        api.submitter.post(f"{revised}/amendments", json={"text": "The supplier must train staff."})
        api.wait_for(runs["revised"], revision=3)
        assert ANSWER[:-1] in api.file(runs["revised"]).text

        def published(run_id):
            """By now a request may have expired, which is as good a way to go on."""
            status = api.status(run_id)
            assert status["state"] != "failed", status["error"]
            for approval in status["approvals"]:
                api.decide(approval)
            if status["stage"] == "unsigned":
                api.approver.post(f"/api/opportunities/{run_id}/retry")
            return status["state"] == "published"

        for run_id in runs.values():
            until(lambda run_id=run_id: published(run_id))
        assert len(runs) == 5
        receiver.wait_for(runs["unannounced"], "proposal.published")
        question = {"question": "How much faster did urgent referrals reach a clinician?"}
        assert api.approver.post("/api/library/ask", json=question).json()["passages"]
