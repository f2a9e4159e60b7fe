"""As much of Service Bus, over AMQP 1.0 on loopback, as the real SDK needs: `listener.py PORT`.

It locks, numbers, peeks, counts deliveries and dead-letters. Locks last until the link closes.
An entity exists once named, and the start of its name chooses its behaviour: `missing`,
`forbidden`, `unique` (duplicate detection) or `brittle` (two deliveries rather than ten).
"""

import itertools
import sys
import time
import uuid
from collections import defaultdict
from urllib.parse import urlsplit

from proton import Condition, Delivery, Message, int32, symbol, timestamp
from proton.handlers import MessagingHandler
from proton.reactor import Container

_DEAD = "/$DeadLetterQueue"
_NUMBER = symbol("x-opt-sequence-number")
_REFUSALS = {"missing": "amqp:not-found", "forbidden": "amqp:unauthorized-access"}


def _entity(terminus):
    return urlsplit(terminus.address).path.lstrip("/")


def _in(seconds):
    return timestamp(int((time.time() + seconds) * 1000))


class ServiceBus(MessagingHandler):
    def __init__(self, port):
        super().__init__()
        self.port = port
        self.entities = defaultdict(dict)  # messages by sequence number
        self.seen = set()
        self.numbers = itertools.count(1)
        self.outlets = []
        self.locks = {}  # by entity and sequence number: the link and the delivery's tag

    def on_start(self, event):
        event.container.listen(f"127.0.0.1:{self.port}")

    def on_link_opening(self, event):
        link = event.link
        name = _entity(link.remote_source if link.is_sender else link.remote_target)
        link.max_message_size = 256 * 1024
        link.snd_settle_mode = link.remote_snd_settle_mode
        link.rcv_settle_mode = link.remote_rcv_settle_mode
        link.source.copy(link.remote_source)
        link.target.copy(link.remote_target)
        if refusal := _REFUSALS.get(name.partition("-")[0]):
            # AMQP's refusal: an attach with no terminus, and then a detach with the reason.
            link.source.type = link.target.type = link.source.UNSPECIFIED
            link.condition = Condition(refusal, f"{name} is refused.")
        elif link.is_sender:
            self.outlets.append(link)

    def on_link_opened(self, event):
        if event.link.condition:
            event.link.close()

    def on_link_closing(self, event):
        self._drop(lambda link: link == event.link)

    def on_disconnected(self, event):
        self._drop(lambda link: link.connection == event.connection)

    on_connection_closing = on_disconnected

    def on_message(self, event):
        name, message = _entity(event.link.target), event.message
        if name == "$cbs":
            self._reply(event, name, {"status-code": int32(202), "status-description": "OK"})
        elif name.endswith("/$management"):
            self._peek(event, name)
        elif not (name.startswith("unique") and (name, message.id) in self.seen):
            self.seen.add((name, message.id))
            number = next(self.numbers)
            message.annotations = {_NUMBER: number, symbol("x-opt-enqueued-time"): _in(0)}
            self.entities[name][number] = message
            self.on_sendable(event)

    def on_sendable(self, event):
        for link in self.outlets:
            name = _entity(link.source)
            for number, message in self.entities[name].items():
                if link.credit > 0 and (name, number) not in self.locks:
                    message.annotations[symbol("x-opt-locked-until")] = _in(300)
                    tag = link.delivery(uuid.uuid4().hex[:16]).tag
                    self.locks[name, number] = link, tag
                    link.stream(message.encode())
                    link.advance()

    def on_delivery(self, event):
        delivery = event.delivery
        lock = next((k for k, v in self.locks.items() if v == (event.link, delivery.tag)), None)
        if lock is None or not delivery.remote_state:
            return
        del self.locks[lock]
        name, number = lock
        if delivery.remote_state == Delivery.ACCEPTED:
            del self.entities[name][number]
        elif delivery.remote_state == Delivery.REJECTED:
            self._bury(name, number, "Rejected")
        else:
            message = self.entities[name][number]
            message.delivery_count += 1
            limit = 2 if name.startswith("brittle") else 10
            if message.delivery_count >= limit and not name.endswith(_DEAD):
                self._bury(name, number, "MaxDeliveryCountExceeded")
        delivery.update(delivery.remote_state)
        delivery.settle()
        self.on_sendable(event)

    def _bury(self, name, number, reason):
        message = self.entities[name + _DEAD][number] = self.entities[name].pop(number)
        message.properties = {**(message.properties or {}), "DeadLetterReason": reason}

    def _peek(self, event, node):
        request, waiting = event.message.body, self.entities[node.removesuffix("/$management")]
        numbers = [n for n in sorted(waiting) if n >= request["from-sequence-number"]]
        page = [{"message": waiting[n].encode()} for n in numbers[: request["message-count"]]]
        status = {"statusCode": int32(200 if page else 204), "statusDescription": "OK"}
        self._reply(event, node, status, {"messages": page})

    def _reply(self, event, node, status, body=None):
        for link in self.outlets:
            if link.connection == event.connection and _entity(link.source) == node:
                link.send(Message(body, correlation_id=event.message.id, properties=status))

    def _drop(self, gone):
        self.outlets = [link for link in self.outlets if not gone(link)]
        self.locks = {key: held for key, held in self.locks.items() if not gone(held[0])}
        self.on_sendable(None)


if __name__ == "__main__":
    Container(ServiceBus(sys.argv[1])).run()
