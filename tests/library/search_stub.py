"""Azure AI Search and a Foundry project on loopback, for the real SDKs to talk to.

    with SearchStub(tmp_path) as stub:
        for name, value in stub.trust.items():
            monkeypatch.setenv(name, value)

Then `stub.url` is the Search endpoint (key `KEY`), and `stub.project` the project's, with the
connections `keyed`, `keyless` and `storage`. `Identity()` is a credential that both accept. It
speaks TLS, because the SDKs send tokens over nothing else. The service's documented limits are
enforced; its ranking is only a cosine.
"""

import base64
import ipaddress
import json
import re
import ssl
import threading
import time
from collections import defaultdict, deque
from datetime import UTC, datetime, timedelta
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import numpy as np
from azure.core.credentials import AccessToken
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.library.models import MODEL

KEY = "search-admin-key"
DEPLOYMENT = "embeddings"
_SEARCH_SCOPE = "https://search.azure.com/.default"
_PROJECT_SCOPE = "https://ai.azure.com/.default"
_SEARCH_IN = re.compile(r"search\.in\((\w+), '((?:[^']|'')*)', '\|'\)")


class Identity:
    """Its token is the scope, so that the stub can tell a token meant for another service."""

    def get_token(self, *scopes, **_):
        return AccessToken(scopes[0], int(time.time()) + 3600)


class Refusal(Exception):
    def __init__(self, status, message="Refused."):
        self.status, self.message = status, message


class SearchStub:
    def __init__(self, folder):
        self.definitions = {}  # by (kind, name)
        self.documents = defaultdict(dict)  # by index, then key
        self.requests = []  # (operation, body)
        self.faults = defaultdict(deque)  # by operation: statuses for its next requests
        self.refused_documents = deque()  # statuses for the next documents uploaded
        self.lag = 0  # how many counts pass before an upload can be found
        self.ranking_seconds = 0
        self.most_at_once = 0
        self._unseen = defaultdict(dict)
        self._counts_to_go = self._at_once = 0
        self._lock = threading.RLock()
        certificate = _certificate(folder)
        self.trust = {"REQUESTS_CA_BUNDLE": str(certificate), "SSL_CERT_FILE": str(certificate)}
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        self._server.stub = self
        self.url = f"https://127.0.0.1:{self._server.server_port}"
        self.project = f"{self.url}/api/projects/bids"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def sent(self, operation):
        return [body for name, body in self.requests if name == operation]

    def answer(self, path, headers, body):
        routes = (
            (r"/openai/v1/embeddings", "embed", _PROJECT_SCOPE),
            (r"/api/projects/bids/connections/(\w+)(/getConn\w+)?", "connection", _PROJECT_SCOPE),
            (r"/(indexes|knowledgesources|knowledgebases)\('([^']+)'\)", "define", _SEARCH_SCOPE),
            (r"/indexes\('([^']+)'\)/docs/search\.index", "index", _SEARCH_SCOPE),
            (r"/indexes\('([^']+)'\)/docs/search\.post\.search", "count", _SEARCH_SCOPE),
            (r"/knowledgebases\('([^']+)'\)/retrieve", "retrieve", _SEARCH_SCOPE),
        )
        for pattern, operation, scope in routes:
            if found := re.fullmatch(pattern, path):
                keyed = scope == _SEARCH_SCOPE and headers["api-key"] == KEY
                if not keyed and headers["Authorization"] != f"Bearer {scope}":
                    raise Refusal(403)
                with self._lock:
                    self.requests.append((operation, body))
                    fault = self.faults[operation].popleft() if self.faults[operation] else None
                if fault == 206:
                    error = {"code": "Timeout", "message": "The source timed out."}
                    return 206, {"activity": [{"id": 0, "type": "searchIndex", "error": error}]}
                if fault:
                    raise Refusal(fault)
                return getattr(self, f"_{operation}")(body, *found.groups())
        raise Refusal(404)

    def _embed(self, body):
        if body["model"] != DEPLOYMENT:
            raise Refusal(404, "The deployment does not exist.")
        if len(body["input"]) > 2048 or not all(body["input"]):
            raise Refusal(400)
        rows = (_vector(text, body["dimensions"]) for text in body["input"])
        data = [
            {"object": "embedding", "index": n, "embedding": base64.b64encode(row).decode()}
            for n, row in enumerate(rows)
        ]
        usage = {"prompt_tokens": 1, "total_tokens": 1}
        model = "text-embedding-3-small"
        return 200, {"object": "list", "data": data[::-1], "model": model, "usage": usage}

    def _connection(self, _, name, with_secret):
        if name not in ("keyed", "keyless", "storage"):
            raise Refusal(404, "No such connection.")
        credentials = {"type": "ApiKey" if name == "keyed" else "AAD"}
        if with_secret and name == "keyed":
            credentials["key"] = KEY
        kind = "AzureBlob" if name == "storage" else "CognitiveSearch"
        return 200, {
            "name": name,
            "type": kind,
            "target": f"{self.url}/",
            "credentials": credentials,
        }

    def _define(self, body, kind, name):
        if kind == "knowledgesources":
            self._defined("indexes", body["searchIndexParameters"]["searchIndexName"])
        if kind == "knowledgebases":
            self._defined("knowledgesources", body["knowledgeSources"][0]["name"])
        status = 200 if (kind, name) in self.definitions else 201
        self.definitions[kind, name] = body
        return status, body

    def _defined(self, kind, name):
        if (kind, name) not in self.definitions:
            raise Refusal(404, f"{name} was not found.")
        return self.definitions[kind, name]

    def _index(self, body, index):
        fields = {field["name"]: field for field in self._defined("indexes", index)["fields"]}
        if len(body["value"]) > 1000:
            raise Refusal(400, "Too many documents in the batch.")
        results = []
        with self._lock:
            for row in body["value"]:
                action, key = row.pop("@search.action"), row["key"]
                valid = (
                    re.fullmatch(r"(?!_)[\w=-]{1,1024}", key, re.A) and row.keys() <= fields.keys()
                )
                status = self.refused_documents.popleft() if self.refused_documents else 200
                if not valid or (
                    action == "upload" and len(row["vector"]) != fields["vector"]["dimensions"]
                ):
                    status = 400
                if status == 200 and action == "delete":
                    self.documents[index].pop(key, None)
                elif status == 200:
                    row["vector"] = np.array(row["vector"], np.float32)
                    (self._unseen if self.lag else self.documents)[index][key] = row
                    self._counts_to_go = self.lag
                results.append(
                    {
                        "key": key,
                        "status": status == 200,
                        "statusCode": status,
                        "errorMessage": "No.",
                    }
                )
        return 200 if all(result["status"] for result in results) else 207, {"value": results}

    def _count(self, body, index):
        with self._lock:
            self._counts_to_go -= 1
            while self._counts_to_go < 0 and self._unseen:
                name, rows = self._unseen.popitem()
                self.documents[name] |= rows
        return 200, {"@odata.count": len(self._filtered(index, body["filter"])), "value": []}

    def _retrieve(self, body, base):
        source = self._defined("knowledgebases", base)["knowledgeSources"][0]["name"]
        index = self._defined("knowledgesources", source)["searchIndexParameters"][
            "searchIndexName"
        ]
        (intent,), (params,) = body["intents"], body["knowledgeSourceParams"]
        with self._lock:
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        time.sleep(self.ranking_seconds)
        with self._lock:
            self._at_once -= 1
        rows = self._filtered(index, params.get("filterAddOn"))
        scored = [
            (4 * abs(float(row["vector"] @ _vector(intent["search"], 512))), row) for row in rows
        ]
        scored.sort(key=lambda pair: -pair[0])
        kept = [pair for pair in scored if pair[0] >= params.get("rerankerThreshold", 2.5)]
        references = [
            {
                "type": "searchIndex",
                "id": str(n),
                "activitySource": 1,
                "docKey": row["key"],
                "sourceData": None,
                "rerankerScore": score,
            }
            for n, (score, row) in enumerate(kept[: body.get("maxOutputDocuments", 50)])
        ]
        paraphrase = json.dumps([{"ref_id": 0, "text": "Words that no document holds."}])
        return 200, {
            "response": [{"content": [{"type": "text", "text": paraphrase}]}],
            "activity": [
                {"id": 1, "type": "searchIndex", "knowledgeSourceName": source},
                {"id": 2, "type": "agenticReasoning"},
            ],
            "references": references,
        }

    def _filtered(self, index, odata):
        with self._lock:
            rows = list(self.documents[index].values())
        return [row for row in rows if not odata or _passes(row, odata)]


def _passes(row, odata):
    """Reads `and` over `or` over `search.in`, `not search.in` and `ne`; refuses anything else."""

    def holds(term):
        if found := _SEARCH_IN.fullmatch(term.removeprefix("not ")):
            listed = row[found[1]] in found[2].replace("''", "'").split("|")
            return listed != term.startswith("not ")
        if found := re.fullmatch(r"(\w+) ne '(\w+)'", term):
            return row[found[1]] != found[2]
        raise Refusal(400, f"Invalid expression: {term}")

    clauses = (re.sub(r"^\((.*)\)$", r"\1", clause) for clause in odata.split(" and "))
    return all(any(map(holds, clause.split(" or "))) for clause in clauses)


@cache
def _vector(text, dimensions):
    row = MODEL.embed([text])[0]
    return np.pad(row / np.linalg.norm(row), (0, dimensions - len(row))).astype(np.float32)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def _serve(self):
        data = self.rfile.read(int(self.headers["Content-Length"] or 0))
        try:
            if len(data) > 16 * 2**20:
                raise Refusal(413)
            path = unquote(urlsplit(self.path).path)
            status, reply = self.server.stub.answer(path, self.headers, json.loads(data or "null"))
        except Refusal as refusal:
            status = refusal.status
            reply = {"error": {"code": str(status), "message": refusal.message}}
        data = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        if status in (429, 503):
            self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_PUT = _serve

    def log_message(self, *_):
        pass


def _certificate(folder):
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=127.0.0.1")
    now = datetime.now(UTC)
    address = x509.IPAddress(ipaddress.ip_address("127.0.0.1"))
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1)
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + timedelta(days=1))
        .add_extension(x509.SubjectAlternativeName([address]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path = folder / "search-stub.pem"
    path.write_bytes(certificate.public_bytes(pem) + secret)
    return path
