from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qsl, urlsplit

import pytest
import requests
from azure.core.exceptions import ClientAuthenticationError
from azure.storage.blob import LinearRetry

from bidloom.errors import BadInput, BidloomError, PassingFault
from bidloom.storage.blob import Blobs, open_account
from tests.azure.azurite import Identity, running_azurite
from tests.azure.tools import free_port


@pytest.fixture(autouse=True)
def _no_pauses(monkeypatch):
    monkeypatch.setattr(LinearRetry, "get_backoff_time", lambda *_: 0)


@pytest.fixture
def files(account, container):
    return Blobs(account, container)


@pytest.fixture
def lose_a_reply(monkeypatch):
    """The next request is carried out, `meanwhile` happens, and then the connection drops."""

    def arm(meanwhile=lambda: None):
        send = requests.Session.send

        def lossy(*arguments, **options):
            send(*arguments, **options)
            monkeypatch.setattr(requests.Session, "send", send)
            meanwhile()
            raise requests.ReadTimeout

        monkeypatch.setattr(requests.Session, "send", lossy)

    return arm


def test_a_link_reads_one_private_blob_for_an_hour(files):
    files.create("run/proposal.docx", b"the bid")
    files.create("run/proposal.json", b"internal")
    link = files.link("run/proposal.docx")
    terms = dict(parse_qsl(urlsplit(link).query))
    life = datetime.fromisoformat(terms["se"]) - datetime.now(UTC)

    assert requests.get(link).content == b"the bid"
    assert timedelta(minutes=58) < life <= timedelta(hours=1)
    assert (terms["sp"], terms["spr"], "skoid" in terms) == ("r", "https", True)
    assert not requests.get(link.partition("?")[0]).ok
    assert not requests.get(link.replace(".docx", ".json")).ok
    assert not requests.delete(link).ok


def test_a_write_whose_reply_was_lost_does_not_lose_to_itself(files, lose_a_reply):
    files.create("a/first", b"")
    lose_a_reply()
    assert files.create("a/head", b"one")
    etag = files.read("a/head").etag
    lose_a_reply()
    assert files.replace("a/head", b"two", etag)


def test_a_write_that_may_have_happened_is_not_reported_as_lost(files, lose_a_reply):
    files.create("a/head", b"one")
    etag = files.read("a/head").etag
    lose_a_reply(lambda: files.replace("a/head", b"three", files.read("a/head").etag))
    with pytest.raises(PassingFault, match="lost its reply"):
        files.replace("a/head", b"two", etag)


def test_a_refused_identity_is_told_its_role(azurite, container):
    stranger = Blobs(open_account(azurite.url, Identity("https://elsewhere.test")), container)
    with pytest.raises(BidloomError, match="Storage Blob Data Contributor"):
        stranger.read("a/b")


def test_nobody_signed_in_is_told_how_to(azurite, container):
    class Nobody:
        def get_token(self, *scopes, **options):
            raise ClientAuthenticationError("No credential is available.")

    with pytest.raises(BidloomError, match="az login"):
        Blobs(open_account(azurite.url, Nobody()), container).read("a/b")


def test_an_outage_may_pass_and_is_never_an_empty_store(sink):
    sink.status = 503
    for url in (sink.url, f"http://127.0.0.1:{free_port()}"):
        files = Blobs(open_account(f"{url}/devstoreaccount1", Identity()), "runs")
        with pytest.raises(PassingFault):
            files.read("a/b")
        with pytest.raises(PassingFault):
            list(files.keys("a/"))
        with pytest.raises(PassingFault):
            files.create("a/b", b"")


def test_a_firewall_is_not_mistaken_for_a_role(sink):
    sink.status, sink.headers = 403, {"x-ms-error-code": "AuthorizationFailure"}
    with pytest.raises(BidloomError, match="firewall"):
        Blobs(open_account(f"{sink.url}/devstoreaccount1", Identity()), "runs").read("a/b")


def test_only_a_rival_write_is_a_lost_race(sink):
    sink.status, sink.headers = 409, {"x-ms-error-code": "ContainerBeingDeleted"}
    with pytest.raises(BidloomError, match="ContainerBeingDeleted"):
        Blobs(open_account(f"{sink.url}/devstoreaccount1", Identity()), "runs").create("a/b", b"")


def test_plain_http_is_for_azurite_only(tmp_path):
    with pytest.raises(BadInput, match="must use https"):
        open_account("http://127.0.0.1:1/firm", Identity())
    with running_azurite(tmp_path, tls=False) as azurite:
        files = Blobs(open_account(azurite.url, Identity()), "runs")
        files.create("a/b", b"kept")
        assert requests.get(files.link("a/b")).content == b"kept"
