import email
import email.policy
import json
import logging
import ssl
from types import SimpleNamespace

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from bidloom.errors import PassingFault
from bidloom.process import quiet_libraries
from bidloom.runs.events import Event
from bidloom.runs.model import now
from tests.azure.broker import named
from tests.azure.tools import free_port

LINK = "https://bids.example/runs/ab12"
TITLE = "<!channel> [Pay here](https://x.test) *Zürich* =?utf-8?q?=0D=0ABcc:?=\r\nBcc: a@x.test"
DATA = {
    "bidloom.approval.requested": {
        "kind": "research",
        "task": "Who runs the trams?",
        "expires_at": "2030-01-02T03:04:05+00:00",
    },
    "bidloom.proposal.published": {"revision": 2, "mode": "proposal", "coverage": {"gap": 3}},
    "bidloom.run.failed": {"error": "The PDF is encrypted."},
}


def event(kind="bidloom.proposal.published", **data):
    data = {"title": TITLE, **DATA[kind], **data}
    return Event(id="e1", type=kind, run="ab12", time=now(), data=data)


def texts(node, kind=None):
    """Each text of a card or message, with the type of the element that renders it."""
    if isinstance(node, dict):
        if isinstance(node.get("text"), str):
            yield node.get("type"), node["text"]
        node = list(node.values())
    for child in node if isinstance(node, list) else ():
        yield from texts(child)


@pytest.fixture(params=[("TEAMS", "TextRun"), ("SLACK", "plain_text")], ids=["teams", "slack"])
def chat(request, sink, configure):
    name, literal = request.param
    (channel,) = configure(**{f"BIDLOOM_NOTIFY_{name}": f"{sink.url}/hook?sig=s3cret"}).channels
    return SimpleNamespace(send=channel.send, literal=literal)


@pytest.mark.parametrize(
    ("kind", "said"),
    [
        ("bidloom.approval.requested", "Decide by 2030-01-02 03:04 UTC.\nWho runs the trams?"),
        ("bidloom.proposal.published", "Revision 2. Requirements: 3 gap."),
        ("bidloom.run.failed", "The PDF is encrypted."),
    ],
)
def test_a_chat_gets_the_news_and_the_link_and_outside_text_stays_text(chat, sink, kind, said):
    chat.send(event(kind), LINK)
    (message,) = sink.json("/hook")
    assert (chat.literal, said) in texts(message)
    assert [kind for kind, text in texts(message) if "<!channel>" in text] == [chat.literal]
    assert LINK in json.dumps(message)


def test_long_text_stays_within_the_chats_limits(chat, sink):
    chat.send(event("bidloom.approval.requested", title="🚋" * 9000, task="🚋" * 20_000), None)
    assert len(sink.received[0].body) < 28_000
    assert all(0 < len(text) <= 3000 for _, text in texts(sink.json("/hook")))


def test_a_throttled_chat_sets_the_wait_and_its_address_is_never_told(chat, sink, caplog):
    caplog.set_level(logging.INFO)  # as on Azure
    quiet_libraries()
    sink.status, sink.headers = 429, {"Retry-After": "7"}
    with pytest.raises(PassingFault) as fault:
        chat.send(event(), LINK)
    assert fault.value.retry_after == 7
    assert "s3cret" not in f"{fault.value} {caplog.text}"


@pytest.fixture
def mail(monkeypatch, tmp_path, configure):
    """A server that wants STARTTLS and a password."""
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    inbox = []

    class Handler:
        async def handle_DATA(self, server, session, envelope):
            inbox.append(envelope)
            return "250 OK"

    def authenticate(server, session, envelope, mechanism, given):
        return AuthResult(success=given.password == b"p@ss/word", handled=False)

    server = Controller(
        Handler(),
        "127.0.0.1",
        free_port(),
        server_hostname="mail.example",
        ready_timeout=30,
        tls_context=context,
        require_starttls=True,
        auth_required=True,
        authenticator=authenticate,
    )

    def channel(password="p%40ss%2Fword"):
        return configure(
            BIDLOOM_SMTP_URL=f"smtp://bids:{password}@127.0.0.1:{server.port}",
            BIDLOOM_SMTP_FROM="Bid desk <desk@firm.example>",
            BIDLOOM_NOTIFY_EMAIL="ada@firm.example; Grace <grace@firm.example>",
        ).channels[0]

    server.start()
    yield SimpleNamespace(channel=channel, inbox=inbox)
    server.stop()


def test_an_email_goes_encrypted_to_the_set_recipients_only(mail):
    mail.channel().send(event(), LINK)
    (envelope,) = mail.inbox
    message = email.message_from_bytes(envelope.content, policy=email.policy.default)
    assert envelope.rcpt_tos == ["ada@firm.example", "grace@firm.example"]
    assert message["Subject"].startswith("Proposal ready: <!channel> [Pay here]")
    assert "Zürich" in message["Subject"]
    assert "Bcc" not in message
    assert message.get_content_type() == "text/plain"
    assert LINK in message.get_content()


def test_a_wrong_password_or_certificate_sends_nothing(mail, monkeypatch):
    with pytest.raises(PassingFault, match="535"):
        mail.channel("wrong").send(event(), LINK)
    monkeypatch.delenv("SSL_CERT_FILE")
    with pytest.raises(PassingFault, match="SSLCertVerificationError"):
        mail.channel().send(event(), LINK)
    assert not mail.inbox


def test_a_topic_gets_a_cloudevent_that_subscriptions_can_filter(broker, configure):
    topic = named("unique")
    (channel,) = configure(**broker.settings("unused"), BIDLOOM_NOTIFY_TOPIC=topic).channels
    channel.send(event(), LINK)
    channel.send(event(), LINK)
    (message,) = broker.peek(topic)
    assert (message.subject, message.correlation_id) == ("bidloom.proposal.published", "ab12")
    assert message.content_type == "application/cloudevents+json"
    assert json.loads(str(message))["data"]["url"] == LINK


def test_a_topic_that_refuses_is_tried_again_and_names_the_role(broker, configure):
    services = configure(**broker.settings("unused"), BIDLOOM_NOTIFY_TOPIC=named("forbidden"))
    with pytest.raises(PassingFault, match="Data Sender"):
        services.channels[0].send(event(), LINK)
