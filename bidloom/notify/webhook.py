"""CloudEvents over HTTP, signed as Standard Webhooks."""

import json

from standardwebhooks import Webhook

from bidloom.notify.channel import CLOUDEVENT_TYPE, cloudevent
from bidloom.notify.posting import post
from bidloom.runs.events import Event
from bidloom.runs.model import now


class WebhookChannel:
    name = "webhook"

    def __init__(self, url: str, webhook: Webhook) -> None:
        self._url = url
        self._webhook = webhook

    def send(self, event: Event, link: str | None) -> None:
        body, at = json.dumps(cloudevent(event, link)), now()
        headers = {
            "content-type": CLOUDEVENT_TYPE,
            "webhook-id": event.id,
            "webhook-timestamp": str(int(at.timestamp())),
            "webhook-signature": self._webhook.sign(event.id, at, body),
        }
        post(self._url, body, headers)
