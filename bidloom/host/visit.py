"""A command's stay at the task hub: as its owner, or as the client of whoever owns it."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager

from azure.durable_functions import DurableFunctionsClient

from bidloom.host.host import Seat, hosting
from bidloom.runs.dispatch import dispatching
from bidloom.runs.events import events_of
from bidloom.runs.model import Run
from bidloom.services import Services

_POLL_SECONDS = 0.03
_DELIVERY_SECONDS = 20


class Visit:
    def __init__(self, services: Services, stack: AsyncExitStack) -> None:
        self.services = services
        self.owns_hub = False
        self._stack = stack
        self._seat = Seat(services.settings.home)

    async def act[T](self, action: Callable[[], T]) -> T:
        """Change a run, and wake the hub. If the owner has just died, the outbox remembers."""
        client = DurableFunctionsClient(await self._hub())
        async with client, dispatching(self.services, client):
            return await asyncio.to_thread(action)

    async def follow(self, run_id: str) -> AsyncIterator[Run]:
        """The run as it stands, over and over. The hub is taken over if its owner goes away."""
        while True:
            await self._hub()
            yield await asyncio.to_thread(self.services.runs.get, run_id)
            await asyncio.sleep(_POLL_SECONDS)

    async def see_delivered(self, run: Run) -> bool:
        """Give the run's events their first try. The next host retries any that failed."""
        if not (self.owns_hub and self.services.channels):
            return True
        last = "bidloom.proposal.published" if run.state == "published" else "bidloom.run.failed"
        for _ in range(int(_DELIVERY_SECONDS / _POLL_SECONDS)):
            events = await asyncio.to_thread(events_of, self.services.runs, run.id)
            announced = run.state not in ("published", "failed") or any(
                event.type == last for event in events
            )
            names = {channel.name for channel in self.services.channels}
            if announced and all(names <= {d.channel for d in e.deliveries} for e in events):
                return all(event.reached(name) for event in events for name in names)
            await asyncio.sleep(_POLL_SECONDS)
        return False

    async def _hub(self) -> str:
        while True:
            if not self.owns_hub and self._seat.take():
                self._stack.callback(self._seat.leave)
                await self._stack.enter_async_context(hosting(self.services, self._seat))
                self.owns_hub = True
            if client := self._seat.owner():
                return client
            await asyncio.sleep(_POLL_SECONDS)


@asynccontextmanager
async def visiting(services: Services) -> AsyncIterator[Visit]:
    async with AsyncExitStack() as stack:
        yield Visit(services, stack)
