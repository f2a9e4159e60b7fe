"""CloudEvents on a Service Bus topic."""

import json

from azure.servicebus import ServiceBusMessage

from bidloom.errors import BidloomError, PassingFault
from bidloom.notify.channel import CLOUDEVENT_TYPE, cloudevent
from bidloom.runs.events import Event
from bidloom.servicebus.namespace import Namespace


class TopicChannel:
    name = "topic"

    def __init__(self, bus: Namespace, topic: str) -> None:
        self._bus = bus
        self._topic = topic

    def send(self, event: Event, link: str | None) -> None:
        # A subscription's filter sees these properties, but not the body.
        message = ServiceBusMessage(
            json.dumps(cloudevent(event, link)),
            content_type=CLOUDEVENT_TYPE,
            message_id=event.id,
            subject=event.type,
            correlation_id=event.run,
        )
        try:
            self._bus.send(self._topic, message)
        except BidloomError as error:  # a role granted within the day still gets the event
            raise PassingFault(str(error)) from error
