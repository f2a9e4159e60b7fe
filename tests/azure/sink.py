"""An HTTP server on loopback that keeps what it is sent: a chat, a collector or a key server."""

import gzip
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Received(NamedTuple):
    path: str
    body: bytes
    authorization: str | None


class Sink(ThreadingHTTPServer):
    def __init__(self, reply=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.status, self.headers, self.reply = 200, {}, reply
        self.received = []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def json(self, path):
        return [json.loads(each.body) for each in self.received if each.path.startswith(path)]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        if self.headers["Content-Encoding"] == "gzip":
            body = gzip.decompress(body)
        self.server.received.append(Received(self.path, body, self.headers["Authorization"]))
        reply = b"" if self.server.reply is None else json.dumps(self.server.reply).encode()
        self.send_response(self.server.status)
        usual = {"Content-Type": "application/json", "Content-Length": str(len(reply))}
        for name, value in (usual | self.server.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply)

    do_GET = do_PUT = do_POST

    def log_message(self, *args):
        pass
