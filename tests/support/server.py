"""Bidloom on a port: as a real `bidloom serve` process, or in a thread with given services."""

import asyncio
import os
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import httpx

from tests.support.waiting import until

SUBMIT_KEY, APPROVE_KEY = "the-submit-key", "the-approve-key"
KEYS = {"BIDLOOM_SUBMIT_KEY": SUBMIT_KEY, "BIDLOOM_APPROVE_KEY": APPROVE_KEY}
BIDLOOM = [sys.executable, "-m", "bidloom"]
BRIEF = (
    "Tarn Valley Clinics wants to cut the time to prepare a referral from two hours to twenty "
    "minutes. The supplier must encrypt data at rest. The supplier must hold a FedRAMP "
    "authorisation."
)


def run_bidloom(*arguments, home, check=True, **settings):
    done = subprocess.run(
        [*BIDLOOM, *map(str, arguments)],
        env=os.environ | {"BIDLOOM_HOME": str(home)} | settings,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=180,
    )
    assert not check or done.returncode == 0, done.stderr
    return done


class Api:
    """A client for each role, and the calls that most tests make."""

    def __init__(self, port):
        self.port = port
        self.url = f"http://127.0.0.1:{port}"
        self.anonymous = self._client()
        self.submitter = self._client(Authorization=f"Bearer {SUBMIT_KEY}")
        self.approver = self._client(Authorization=f"Bearer {APPROVE_KEY}")

    def submit(self, text=BRIEF, key=None, **body):
        headers = {"Idempotency-Key": key} if key else {}
        reply = self.submitter.post(
            "/api/opportunities", json={"text": text, **body}, headers=headers
        )
        assert reply.status_code == 202, reply.text
        return reply.json()["id"]

    def status(self, run_id):
        return self.submitter.get(f"/api/opportunities/{run_id}").json()

    def wait_for(self, run_id, state="published", seconds=90, **fields):
        def arrived():
            status = self.status(run_id)
            assert state == "failed" or status["state"] != "failed", status["error"]
            return status if (fields | {"state": state}).items() <= status.items() else None

        return until(arrived, seconds, lambda: self.status(run_id))

    def publish(self, text=BRIEF, **body):
        return self.wait_for(self.submit(text, **body))["id"]

    def pending(self, run_id):
        def asked():
            return [a for a in self.status(run_id)["approvals"] if a["state"] == "pending"]

        return until(asked, what=lambda: self.status(run_id))[0]

    def decide(self, approval, decision="approve", **body):
        path = f"/api/approvals/{approval['id']}"
        return self.approver.post(path, json={"decision": decision, **body})

    def file(self, run_id, name="proposal.md", **params):
        reply = self.approver.get(f"/api/opportunities/{run_id}/files/{name}", params=params)
        assert reply.status_code == 200, reply.text
        return reply

    def healthy(self):
        with suppress(httpx.TransportError):
            return self.anonymous.get("/api/health").status_code == 200

    def _client(self, **headers):
        # The server speaks plain HTTP, and loading the CA bundle for each client is slow.
        return httpx.Client(base_url=self.url, headers=headers, timeout=60, verify=False)

    def _close(self):
        for client in (self.anonymous, self.submitter, self.approver):
            client.close()


class Server(Api):
    """`bidloom serve` as its own process, which can be killed and started again."""

    def __init__(self, home, command=BIDLOOM, **settings):
        with socket.create_server(("127.0.0.1", 0)) as free:
            super().__init__(free.getsockname()[1])
        self.home = home
        self.command = command
        self.settings = KEYS | settings
        self.log = home.parent / f"serve-{self.port}.log"

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [*self.command, "serve", "--port", str(self.port)],
                env=os.environ | {"BIDLOOM_HOME": str(self.home)} | self.settings,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        until(lambda: self.process.poll() is not None or self.healthy())
        assert self.process.poll() is None, self.log.read_text()
        return self

    def processes(self):
        """The ids of the server and its children, on Linux."""
        pid = self.process.pid
        return [pid, *map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split())]

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.kill()
        self._close()
        print(self.log.read_text())


class InProcess(Api):
    """The same host in a thread, for tests that inject a credential or an adapter.
    Services are one to a process, so only one of these may run at a time."""

    def __init__(self, services):
        self._listener = socket.create_server(("127.0.0.1", 0))
        super().__init__(self._listener.getsockname()[1])
        self.services = services

    def __enter__(self):
        from bidloom import services
        from bidloom.cli.serve import _serve

        async def serve():
            self._loop, self._task = asyncio.get_running_loop(), asyncio.current_task()
            with suppress(asyncio.CancelledError):
                await _serve(services.use(self.services), self._listener, self.url, apart=False)

        self._thread = threading.Thread(target=asyncio.run, args=(serve(),), daemon=True)
        self._thread.start()
        until(self.healthy)
        return self

    def __exit__(self, *error):
        from bidloom import services

        self._close()
        self._loop.call_soon_threadsafe(self._task.cancel)
        self._thread.join()
        self._listener.close()
        services._current = None
