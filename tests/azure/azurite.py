"""Azurite's blob service on loopback, and a credential that it accepts."""

import shutil
import subprocess
import time
import uuid
from contextlib import contextmanager
from types import SimpleNamespace

import jwt
import trustme
from azure.core.credentials import AccessToken

from tests.azure.tools import TOOLS, free_port, listens, require
from tests.support.waiting import until

_MAIN = TOOLS / "azurite/node_modules/azurite/dist/src/blob/main.js"
_STORAGE = "https://storage.azure.com"


class Identity:
    """Azurite reads a token's claims but not its signature. The other stubs want the scope."""

    def __init__(self, audience=_STORAGE):
        self._audience = audience

    def get_token(self, *scopes, **_):
        now, tenant = int(time.time()), str(uuid.UUID(int=1))
        if not scopes[0].startswith(_STORAGE):
            return AccessToken(scopes[0], now + 3600)
        claims = {"aud": self._audience, "iss": f"https://sts.windows.net/{tenant}/"}
        claims |= {"iat": now - 60, "nbf": now - 60, "exp": now + 3600}
        claims |= {"oid": str(uuid.UUID(int=2)), "tid": tenant}
        return AccessToken(jwt.encode(claims, "x" * 32), now + 3600)


@contextmanager
def running_azurite(folder, *, tls=True):
    require(shutil.which("node") and _MAIN.exists(), "Azurite")
    port, authority = free_port(), trustme.CA()
    options = ["--skipApiVersionCheck", "--disableTelemetry", "--inMemoryPersistence", "--silent"]
    if tls:
        authority.cert_pem.write_to_path(folder / "ca.pem")
        pair = folder / "server.pem"
        authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pair)
        options += ["--oauth", "basic", "--cert", pair, "--key", pair]
    command = ["node", _MAIN, "--blobHost", "127.0.0.1", "--blobPort", str(port), *options]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        try:
            until(lambda: listens(port) or process.poll() is not None)
            assert process.poll() is None, "Azurite did not start"
            url = f"http{'s' * tls}://127.0.0.1:{port}/devstoreaccount1"
            yield SimpleNamespace(url=url, ca=folder / "ca.pem")
        finally:
            process.kill()


def trust(monkeypatch, folder, *certificates):
    bundle = folder / "trusted.pem"
    bundle.write_bytes(b"".join(path.read_bytes() for path in certificates))
    for name in ("REQUESTS_CA_BUNDLE", "SSL_CERT_FILE"):
        monkeypatch.setenv(name, str(bundle))
