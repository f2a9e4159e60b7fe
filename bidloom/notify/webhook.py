"""CloudEvents over HTTP, signed as Standard Webhooks."""

import json

import httpx
from standardwebhooks import Webhook

from bidloom.errors import PassingFault
from bidloom.notify.channel import CLOUDEVENT_TYPE, cloudevent
from bidloom.runs.events import Event
from bidloom.runs.model import now

_TIMEOUT_SECONDS = 15


class WebhookChannel:
    name = "webhook"

    def __init__(self, url: str, webhook: Webhook) -> None:
        self._url = url
        self._webhook = webhook
        self._client = httpx.Client(timeout=_TIMEOUT_SECONDS)

    def send(self, event: Event, link: str | None) -> None:
        body, at = json.dumps(cloudevent(event, link)), now()
        headers = {
            "content-type": CLOUDEVENT_TYPE,
            "webhook-id": event.id,
            "webhook-timestamp": str(int(at.timestamp())),
            "webhook-signature": self._webhook.sign(event.id, at, body),
        }
        try:
            reply = self._client.post(self._url, content=body, headers=headers)
        except httpx.HTTPError as error:
            # Only the kind of error: its message may hold the URL, and that may hold a token.
            raise PassingFault(f"The receiver was not reached: {type(error).__name__}.") from None
        if not reply.is_success:
            wait = reply.headers.get("retry-after", "")
            raise PassingFault(
                f"The receiver answered {reply.status_code}.",
                retry_after=float(wait) if wait.isdecimal() else None,
            )
