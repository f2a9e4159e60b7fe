import asyncio
import json
import socket
import sys
import threading
import time
from types import SimpleNamespace

import pytest
import uvicorn
from starlette.responses import Response

from bidloom.errors import BadInput, BidloomError, PassingFault
from tests.enterprise import mcp_server
from tests.enterprise.support import firm, look, said

RECORD = """name = "get_opportunity"
arguments = { id = "{opportunity_id}" }
heading = "Customer situation"
say = ["{account.name} runs {berths} berths."]"""
SEARCH = 'name = "search"\narguments = { query = "architecture for {title}" }'


@pytest.fixture(scope="module")
def running():
    state = SimpleNamespace(calls=[], keys=set(), status=None)
    app = mcp_server.build(state.calls).streamable_http_app()

    async def front(scope, receive, send):
        state.keys.add(dict(scope.get("headers", [])).get(b"authorization"))
        refuse = state.status and scope["type"] == "http"
        target = Response(status_code=state.status, headers={"Retry-After": "7"}) if refuse else app
        await target(scope, receive, send)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(front, log_config=None, timeout_graceful_shutdown=1))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        while not server.started and thread.is_alive():
            time.sleep(0.01)
        state.url = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        yield state
        server.should_exit = True
        thread.join()


@pytest.fixture
def server(running):
    running.calls.clear()
    running.keys.clear()
    running.status = None
    return running


def settings(url, tool=RECORD, more="public = false"):
    where = f'url = "{url}"' if url else ""
    return f'[[servers]]\nname = "Systems"\n{where}\n{more}\n[[servers.tools]]\n{tool}'


def test_a_private_record_is_enterprise_evidence_without_its_internal_fields(server, tmp_path):
    looked = look(firm(tmp_path, settings(server.url)), "Systems: get_opportunity")
    assert said(looked) == ["Port of Ellerby runs 14 berths."]
    assert looked.passages[0].tier == "enterprise"
    assert server.calls == [{"id": "OPP-1"}]


@pytest.mark.parametrize(
    ("about", "note"),
    [({"id": "OPP-9"}, "not found"), ({"customer": "Skerry Ferries"}, "is for Port of Ellerby")],
)
def test_an_unknown_id_or_another_customers_record_gives_nothing(server, tmp_path, about, note):
    looked = look(firm(tmp_path, settings(server.url)), "Systems: get_opportunity", **about)
    assert not looked.passages
    assert note in looked.notes[0]


def test_a_public_server_is_sent_just_what_the_approver_saw(server, tmp_path):
    enterprise = firm(tmp_path, settings(server.url, SEARCH, "public = true"))
    (lookup,) = enterprise.lookups("OPP-1", "Berth booking", "Port of Ellerby")
    assert lookup.public
    assert not server.keys  # listing the lookups contacts no one
    (found,) = asyncio.run(enterprise.fetch(lookup)).passages
    assert server.calls == [{"query": "architecture for Berth booking"}]
    assert lookup.task == f"Call search on Systems (127.0.0.1) with {json.dumps(server.calls[0])}"
    assert (found.tier, found.url) == ("web", "https://docs.example/queues")
    assert (found.heading, found.text) == ("Queues", "A queue evens out load.")


def test_settings_changed_after_approval_send_nothing(server, tmp_path):
    before = firm(tmp_path, settings(server.url, SEARCH, "public = true"))
    (approved,) = before.lookups(None, "Berth booking", "Port of Ellerby")
    wider = SEARCH.replace("{title}", "{customer}")
    after = firm(tmp_path, settings(server.url, wider, "public = true"))
    assert "settings have changed" in asyncio.run(after.fetch(approved)).notes[0]
    assert not server.keys


def test_a_submitters_words_stay_words(server, tmp_path):
    enterprise = firm(tmp_path, settings(server.url, SEARCH, "public = true"))
    title = f'St Mary\'s "quay" {{customer}} {server.url}'
    assert look(enterprise, "Systems: search", title=title).notes == ["Systems: search: not found."]
    assert server.calls == [{"query": "architecture for St Mary s quay customer"}]


def test_a_tool_that_needs_an_id_is_skipped_without_one(server, tmp_path):
    assert firm(tmp_path, settings(server.url)).lookups(None, "Berths", None) == []


@pytest.mark.parametrize(
    ("tool", "message"),
    [
        (RECORD.replace("get_", "close_"), "changes data"),
        (RECORD.replace("get_", "fetch_"), "no tool called fetch_opportunity"),
        (RECORD.replace("{ id", "{ key"), "takes no argument “key”"),
    ],
)
def test_a_tool_that_writes_or_does_not_fit_is_never_called(server, tmp_path, tool, message):
    enterprise = firm(tmp_path, settings(server.url, tool))
    with pytest.raises(BadInput, match=message):
        look(enterprise, enterprise.lookups("OPP-1", "", None)[0].name)
    assert not server.calls


def test_the_key_comes_from_the_environment(server, tmp_path, monkeypatch):
    enterprise = firm(tmp_path, settings(server.url, more='public = false\nkey_env = "TEST_KEY"'))
    with pytest.raises(BadInput, match="TEST_KEY, which is not set"):
        look(enterprise, "Systems: get_opportunity")
    monkeypatch.setenv("TEST_KEY", "k-1")
    look(enterprise, "Systems: get_opportunity")
    assert server.keys == {b"Bearer k-1"}


@pytest.mark.parametrize(
    ("status", "fault"),
    [(429, PassingFault), (503, PassingFault), (401, BidloomError), (404, BidloomError)],
)
def test_only_a_fault_that_may_pass_is_retried(server, tmp_path, status, fault):
    server.status = status
    with pytest.raises(fault, match=f"HTTP {status}") as raised:
        look(firm(tmp_path, settings(server.url)), "Systems: get_opportunity")
    assert getattr(raised.value, "retry_after", 7) == 7


def test_an_unreachable_server_is_a_passing_fault(tmp_path):
    with socket.socket() as ours:  # bound, and not listening
        ours.bind(("127.0.0.1", 0))
        enterprise = firm(tmp_path, settings(f"http://127.0.0.1:{ours.getsockname()[1]}/mcp"))
        with pytest.raises(PassingFault, match="could not be reached"):
            look(enterprise, "Systems: get_opportunity")


def test_a_slow_server_is_a_passing_fault(server, tmp_path):
    slow = settings(server.url, 'name = "slow"', "public = true\ntimeout = 1")
    with pytest.raises(PassingFault, match="did not answer within 1 s"):
        look(firm(tmp_path, slow), "Systems: slow")


def test_a_server_can_be_a_command(tmp_path):
    def started_by(*command):
        more = f"public = false\ncommand = {json.dumps(command)}"
        return look(firm(tmp_path, settings(None, more=more)), "Systems: get_opportunity")

    assert said(started_by(sys.executable, mcp_server.__file__)) == [
        "Port of Ellerby runs 14 berths."
    ]
    with pytest.raises(BadInput, match="cannot be started"):
        started_by(str(tmp_path / "missing"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (settings("https://crm.example", more=""), "public: Field required"),
        (settings("https://crm.example", SEARCH), "search needs `say`"),
        (settings("http://crm.example", more='public = false\nkey_env = "K"'), "https://"),
        (settings(None), "either url or command"),
        (
            settings("https://crm.example", RECORD.replace("opportunity_id", "text")),
            "{text} is not",
        ),
    ],
)
def test_unsafe_settings_are_refused(tmp_path, text, message):
    with pytest.raises(BadInput, match=message):
        firm(tmp_path, text)
