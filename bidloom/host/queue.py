"""Fires the Service Bus trigger from a real queue, settling each message as Azure's host does."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from azure.functions.servicebus import ServiceBusMessage
from azure.servicebus import ServiceBusReceivedMessage
from azure.servicebus.aio import AutoLockRenewer, ServiceBusReceiver

from bidloom.errors import BidloomError, PassingFault
from bidloom.host.triggers import Trigger
from bidloom.servicebus.namespace import Namespace, faults
from bidloom.servicebus.received import body_of, key_of

log = logging.getLogger(__name__)

AT_ONCE = 8  # host.json gives Azure's trigger the same
_RENEW_SECONDS = 300
_WAIT_SECONDS = 30
_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 30


@asynccontextmanager
async def consuming(bus: Namespace, trigger: Trigger) -> AsyncIterator[None]:
    """Messages in hand when it stops are delivered again, and find the runs that they made."""
    task = asyncio.create_task(_Consumer(bus, trigger).run())
    try:
        yield
    finally:
        # The SDK swallows a cancellation that meets it while it is connecting or closing.
        while not task.done():
            task.cancel()
            await asyncio.wait([task], timeout=0.2)


class _Consumer:
    def __init__(self, bus: Namespace, trigger: Trigger) -> None:
        self._bus = bus
        self._trigger = trigger
        self._queue = trigger.binding["queueName"]
        self._failures = 0

    async def run(self) -> None:
        """An outage of the queue must not take the API down with it."""
        while True:
            try:
                await self._listen()
            except Exception as error:
                cause = error if isinstance(error, BidloomError | PassingFault) else repr(error)
                log.warning("The queue %s will be tried again: %s", self._queue, cause)
                await asyncio.sleep(_pause(self._failures))
                self._failures += 1

    async def _listen(self) -> None:
        with faults(self._queue, "Receiver"):
            async with (
                self._bus.async_client() as client,
                AutoLockRenewer(max_lock_renewal_duration=_RENEW_SECONDS) as renewer,
                client.get_queue_receiver(self._queue) as receiver,
            ):
                self._failures = 0
                while True:
                    batch = await receiver.receive_messages(AT_ONCE, _WAIT_SECONDS)
                    for message in batch:
                        if message.locked_until_utc:  # not every broker's locks expire
                            renewer.register(receiver, message)
                    await self._deliver(receiver, batch)

    async def _deliver(
        self, receiver: ServiceBusReceiver, batch: list[ServiceBusReceivedMessage]
    ) -> None:
        taken = await asyncio.gather(*map(self._fire, batch))
        failed = [message for message, done in zip(batch, taken, strict=True) if not done]
        for message in batch:
            if message not in failed:
                await receiver.complete_message(message)
        if failed:
            # Redelivery is at once, so without a pause a short outage would use up all ten.
            await asyncio.sleep(_pause(min(message.delivery_count or 0 for message in failed)))
        for message in failed:
            await receiver.abandon_message(message)

    async def _fire(self, message: ServiceBusReceivedMessage) -> bool:
        try:
            await self._trigger.fire(
                ServiceBusMessage(
                    body=body_of(message),
                    message_id=key_of(message),
                    application_properties={},
                    user_properties={},
                )
            )
        except Exception as error:
            expected = isinstance(error, BidloomError | PassingFault | OSError)
            log.warning("A message goes back to the queue: %s", error, exc_info=not expected)
            return False
        return True


def _pause(failures: int) -> float:
    return min(_FIRST_PAUSE * 2.0 ** min(failures, 10), _LONGEST_PAUSE)
