"""What a step works with: its run, the services, and the outputs of earlier steps."""

import asyncio
from collections.abc import Awaitable, Callable

from bidloom import __version__
from bidloom.record import Record, digest
from bidloom.runs.model import Inputs, Run
from bidloom.services import Services
from bidloom.storage.records import create_record
from bidloom.usage import Meter


class Work:
    def __init__(self, services: Services, run: Run, name: str) -> None:
        self.services = services
        self.store = services.runs
        self.run = run
        self.job = run.job
        self.name = name
        self.reused = False
        self.meter = Meter(services.settings.max_run_tokens, lambda: self.store.get(run.id).tokens)

    async def inputs(self) -> Inputs:
        return await self.load(self.run.head.inputs, Inputs)

    async def load[R: Record](self, ref: str, kind: type[R]) -> R:
        return await asyncio.to_thread(self.store.load, ref, kind)

    async def keep(self, record: Record) -> str:
        return await asyncio.to_thread(self.store.keep, self.run.id, record)

    async def once(self, inputs: list[str], make: Callable[[], Awaitable[Record]]) -> str:
        """The ref of this step's output for these inputs, made only if no attempt has made it."""
        ref = f"runs/{self.run.id}/steps/{self.name}-{digest(__version__, *inputs)}"
        self.reused = await asyncio.to_thread(self.store.records.read, ref) is not None
        if not self.reused:
            await asyncio.to_thread(create_record, self.store.records, ref, await make())
        return ref

    async def note(self, **changes: object) -> None:
        """Put what the step has learned on the run's record."""
        await asyncio.to_thread(
            self.store.update,
            self.run.id,
            lambda run: run.but(**changes) if run.job == self.job and run.active else run,
        )
