"""A webhook receiver on loopback, which checks signatures as a real one would."""

import base64
import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from standardwebhooks import Webhook

from tests.support.waiting import until

SECRET = "whsec_" + base64.b64encode(b"a secret for signing test events").decode()


class Receiver(ThreadingHTTPServer):
    """`status` is the answer to give: a number, or a function of the event."""

    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.status = 204
        self.offered = []
        self.taken = []
        self.url = f"http://127.0.0.1:{self.server_port}/events"
        self.settings = {"BIDLOOM_NOTIFY_URL": self.url, "BIDLOOM_NOTIFY_SECRET": SECRET}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def about(self, run_id, kind, events=None):
        events = self.taken if events is None else events
        return [e for e in events if e["subject"] == run_id and e["type"] == f"bidloom.{kind}"]

    def wait_for(self, run_id, kind, count=1):
        until(lambda: len(self.about(run_id, kind)) >= count, what=lambda: (kind, self.offered))
        return self.about(run_id, kind)[count - 1]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        Webhook(SECRET).verify(body, dict(self.headers))
        event = json.loads(body)
        assert self.headers["Content-Type"] == "application/cloudevents+json"
        assert self.headers["webhook-id"] == event["id"]
        status = self.server.status
        status = status(event) if callable(status) else status
        self.server.offered.append(event)
        if status < 300:
            self.server.taken.append(event)
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Length", "0")
            self.end_headers()

    def log_message(self, *args):
        pass
