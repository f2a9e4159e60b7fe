"""Owning a data folder's task hub, and firing the timer and blob triggers while we do."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, closing
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from azure.functions.blob import InputStream
from azure.functions.timer import TimerRequest
from cronsim import CronSim
from filelock import FileLock, Timeout

from bidloom.host.hub import Hub
from bidloom.host.ledger import Ledger
from bidloom.host.sidecar import listening
from bidloom.host.triggers import Trigger, Triggers, app_functions
from bidloom.host.worker import Worker
from bidloom.services import Services

log = logging.getLogger(__name__)


class Seat:
    """The right to run a folder's hub. The operating system frees it when its holder dies."""

    def __init__(self, home: Path) -> None:
        self.folder = home / "hub"
        self.folder.mkdir(parents=True, exist_ok=True)
        self._lock = FileLock(self.folder / "owner.lock")
        self._address = self.folder / "owner.json"

    def take(self) -> bool:
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            return False
        self._address.unlink(missing_ok=True)
        return True

    def leave(self) -> None:
        self._address.unlink(missing_ok=True)
        self._lock.release()

    def advertise(self, client: str) -> None:
        write_private(self._address, client)

    def owner(self) -> str | None:
        """The `durableClient` binding that reaches whoever holds the seat."""
        try:
            return self._address.read_text()
        except FileNotFoundError:
            return None


def write_private(path: Path, text: str) -> None:
    staged = path.with_suffix(f".{os.getpid()}")
    staged.touch(mode=0o600)
    staged.write_text(text)
    staged.replace(path)


@asynccontextmanager
async def hosting(
    services: Services, seat: Seat, only: str | None = None, *, apart: bool = False
) -> AsyncIterator[Triggers]:
    """Run the app's functions, once the seat is taken: for every run, or `only` for one.
    With `apart`, activities run in a worker process."""
    triggers = Triggers(app_functions(), services.settings)
    with closing(Ledger(seat.folder / "hub.db", only)) as ledger, ExitStack() as stack:
        activities = triggers.by_name("activityTrigger")
        hub = Hub(ledger, triggers.by_name("orchestrationTrigger"), activities)
        async with listening(hub) as triggers.client:
            if apart:
                worker = stack.enter_context(closing(Worker(services, triggers.client)))
                activities |= {name: partial(worker.call, name) for name in activities}
            seat.advertise(triggers.client)
            loops = [_watch(services, trigger) for trigger in triggers.of("blobTrigger")]
            loops += [hub.run(), *map(_tick, [] if only else triggers.of("timerTrigger"))]
            tasks = [asyncio.create_task(loop) for loop in loops]
            owner = asyncio.current_task()
            for task in tasks:
                task.add_done_callback(lambda ended: _bring_down(owner, ended))
            try:
                yield triggers
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)


def _bring_down(owner: asyncio.Task[object] | None, ended: asyncio.Task[None]) -> None:
    """A host that accepts runs but no longer works on them is worse than none."""
    if owner and not ended.cancelled():
        log.critical("The host has stopped", exc_info=ended.exception())
        owner.cancel()


async def _tick(trigger: Trigger) -> None:
    """A timer also fires at the start, for whatever it missed while the host was down."""
    await _fire(trigger, TimerRequest(past_due=True))
    while True:
        now = datetime.now(UTC)
        await asyncio.sleep((next(CronSim(trigger.binding["schedule"], now)) - now).total_seconds())
        await _fire(trigger, TimerRequest())


async def _watch(services: Services, trigger: Trigger) -> None:
    """Only the hub's owner publishes, so its own writes are all the blob events there are."""
    container, _, pattern = trigger.binding["path"].partition("/")
    loop, written = asyncio.get_running_loop(), asyncio.Queue[InputStream]()

    def notice(key: str, data: bytes) -> None:
        if key.startswith(pattern.partition("{")[0]):
            blob = InputStream(data=data, name=f"{container}/{key}", length=len(data))
            loop.call_soon_threadsafe(written.put_nowait, blob)

    with services.published.observed_by(notice):
        while True:
            await _fire(trigger, await written.get())


async def _fire(trigger: Trigger, value: object) -> None:
    try:
        await trigger.fire(value)
    except Exception:
        log.exception("The function %s failed", trigger.name)
