"""The port through which events leave."""

from typing import Protocol

from pydantic import JsonValue

from bidloom.runs.events import Event

CLOUDEVENT_TYPE = "application/cloudevents+json"


class Channel(Protocol):
    @property
    def name(self) -> str:
        """Names it in the delivery log, so it is stable and holds no secret."""

    def send(self, event: Event, link: str | None) -> None:
        """`link` opens the run's page. Raises `PassingFault` unless the event was taken."""


def cloudevent(event: Event, link: str | None) -> dict[str, JsonValue]:
    return {
        "specversion": "1.0",
        "id": event.id,
        "source": "/bidloom",
        "type": event.type,
        "subject": event.run,
        "time": event.time.isoformat(),
        "datacontenttype": "application/json",
        "data": {**event.data, "url": link},
    }
