"""Plain-text email through an SMTP server."""

import logging
import smtplib
import ssl
from contextlib import closing, suppress
from email.message import EmailMessage
from email.utils import format_datetime, getaddresses
from urllib.parse import unquote

from pydantic import AnyUrl

from bidloom.errors import BadInput, PassingFault
from bidloom.notify.notice import LINK_TEXT, notice_of
from bidloom.runs.events import Event

log = logging.getLogger(__name__)

_PORTS = {"smtp": 587, "smtps": 465}
_THIS_MACHINE = ("localhost", "127.0.0.1", "[::1]")
_TIMEOUT_SECONDS = 15


class MailChannel:
    name = "email"

    def __init__(self, url: str, sender: str, recipients: str) -> None:
        self._server = _server(url)
        self._sender = sender
        self._domain = _addresses(sender, "BIDLOOM_SMTP_FROM")[0].rpartition("@")[2]
        self._recipients = _addresses(recipients, "BIDLOOM_NOTIFY_EMAIL")

    def send(self, event: Event, link: str | None) -> None:
        try:
            with closing(self._connect()) as smtp:
                self._sign_in(smtp)
                refused = smtp.send_message(self._message(event, link))
                with suppress(OSError):  # the message is taken, and must not be sent again
                    smtp.quit()
        except smtplib.SMTPResponseException as error:
            raise PassingFault(f"The mail server answered {error.smtp_code}.") from None
        except (OSError, UnicodeError) as error:
            raise PassingFault(f"The mail was not sent: {type(error).__name__}.") from None
        if refused:  # trying again would send it to the others again
            log.warning("The mail server refused %s", ", ".join(refused))

    def _message(self, event: Event, link: str | None) -> EmailMessage:
        notice, message = notice_of(event), EmailMessage()
        message["From"] = self._sender
        message["To"] = ", ".join(self._recipients)
        # "=?" would open an encoded word, which can hold anything, line breaks included.
        message["Subject"] = f"{notice.headline}: {notice.title.replace('=?', '= ?')}"
        message["Date"] = format_datetime(event.time)
        message["Message-ID"] = f"<{event.id}@{self._domain}>"  # so a repeat is seen as one
        message["Auto-Submitted"] = "auto-generated"
        opener = [f"{LINK_TEXT}: {link}"] if link else []
        message.set_content("\n\n".join([*notice, *opener]), cte="quoted-printable")
        return message

    def _connect(self) -> smtplib.SMTP:
        server = self._server
        host, port = str(server.host).strip("[]"), server.port or _PORTS[server.scheme]
        # Left to itself, smtplib looks up this machine's name, and checks no certificate.
        if server.scheme == "smtp":
            return smtplib.SMTP(host, port, self._domain, _TIMEOUT_SECONDS)
        context = ssl.create_default_context()
        return smtplib.SMTP_SSL(host, port, self._domain, timeout=_TIMEOUT_SECONDS, context=context)

    def _sign_in(self, smtp: smtplib.SMTP) -> None:
        server = self._server
        smtp.ehlo()
        if server.scheme == "smtp" and (
            smtp.has_extn("starttls") or server.host not in _THIS_MACHINE
        ):
            smtp.starttls(context=ssl.create_default_context())
        if server.username:
            smtp.login(unquote(server.username), unquote(server.password or ""))


def _server(url: str) -> AnyUrl:
    with suppress(ValueError):
        if (server := AnyUrl(url)).scheme in _PORTS and server.host:
            return server
    raise BadInput(
        "BIDLOOM_SMTP_URL must be smtp://USER:PASSWORD@HOST:PORT, or smtps://…, with any "
        "special characters in the user and password percent-encoded."
    )


def _addresses(text: str, setting: str) -> list[str]:
    found = [address for _, address in getaddresses([text.replace(";", ",").strip(", ")])]
    if not found or "\n" in text or not all("@" in address for address in found):
        raise BadInput(f"{setting} must hold email addresses, separated by commas.")
    return found
