"""The task hub's engine. Microsoft's SDK replays; this feeds it and records what it decides."""

import asyncio
import base64
import json
import logging
import sqlite3
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any

import durabletask.internal.orchestrator_service_pb2 as pb
from azure.functions import OrchestrationContext
from google.protobuf.wrappers_pb2 import StringValue

from bidloom.host.ledger import Instance, Ledger, Task, event

log = logging.getLogger(__name__)

type Function = Callable[[Any], Awaitable[Any]]

MAX_ACTIVITIES = 128
_BATCH = 64
# Timers follow the wall clock, which runs on while a laptop sleeps.
_LONGEST_NAP = 30


class Hub:
    def __init__(
        self,
        ledger: Ledger,
        orchestrators: Mapping[str, Function],
        activities: Mapping[str, Function],
    ) -> None:
        self.ledger = ledger
        self._orchestrators = orchestrators
        self._activities = activities
        self._stirred = asyncio.Event()
        self._running: set[asyncio.Task[None]] = set()
        self._last_task = 0
        # A result waits here, to be stored in one transaction with the episode that it causes.
        self._results: dict[int, dict[int, pb.HistoryEvent]] = {}

    def stir(self) -> None:
        self._stirred.set()

    async def run(self) -> None:
        try:
            while True:
                self._stirred.clear()
                try:
                    await self._turn()
                except sqlite3.OperationalError as error:  # a full disk: nothing is dropped
                    log.warning("The task hub cannot write, and will try again: %s", error)
                    await asyncio.sleep(1)
        finally:
            for activity in self._running:
                activity.cancel()

    async def _turn(self) -> None:
        self._start_activities()
        ready = dict.fromkeys([*self._results, *self.ledger.due_instances(_BATCH)])
        for key in ready:
            await self._advance(key)
            self._start_activities()
        if not ready:
            due = self.ledger.next_due()
            nap = None if due is None else min(due - time.time(), _LONGEST_NAP)
            with suppress(TimeoutError):
                async with asyncio.timeout(nap):
                    await self._stirred.wait()

    async def _advance(self, key: int) -> None:
        instance = self.ledger.live(key)
        if instance is None:
            self._results.pop(key, None)
            return
        try:
            await self._play_episode(instance)
        except sqlite3.OperationalError:
            raise
        except Exception as error:  # one broken instance must not stop the others
            log.exception("The orchestration %s cannot be replayed", instance.id)
            broken = pb.CompleteOrchestrationAction(
                orchestrationStatus=pb.ORCHESTRATION_STATUS_FAILED, failureDetails=_details(error)
            )
            with self.ledger.transaction:
                self.ledger.end(instance, broken)

    async def _play_episode(self, instance: Instance) -> None:
        key = instance.key
        results, arrivals = dict(self._results.get(key, {})), self.ledger.arrivals(key)
        history = self.ledger.history(key)
        started = event(orchestratorStarted=pb.OrchestratorStartedEvent())
        events = [started, *arrivals.values(), *results.values()]
        news = pb.OrchestratorRequest(instanceId=instance.id, newEvents=events).SerializeToString()
        context = OrchestrationContext(base64.b64encode(b"".join([*history, news])).decode())
        reply = await self._orchestrators[instance.name](context)
        actions = pb.OrchestratorResponse.FromString(base64.b64decode(reply)).actions
        if self.ledger.live(key):  # it may have been terminated during the replay
            with self.ledger.transaction:
                for action in sorted(actions, key=lambda a: a.HasField("completeOrchestration")):
                    events += self._carry_out(instance, action)
                self.ledger.record(key, len(history), events, arrivals, results)
        if left := {k: v for k, v in self._results.pop(key, {}).items() if k not in results}:
            self._results[key] = left

    def _carry_out(
        self, instance: Instance, action: pb.OrchestratorAction
    ) -> list[pb.HistoryEvent]:
        """Do what the orchestrator decided, and return the history that says so."""
        match action.WhichOneof("orchestratorActionType"):
            case "scheduleTask":
                task = action.scheduleTask
                self.ledger.schedule(instance.key, action.id, task.name, task.input)
                return [event(action.id, taskScheduled=pb.TaskScheduledEvent(name=task.name))]
            case "createTimer":
                at = action.createTimer.fireAt
                fired = event(timerFired=pb.TimerFiredEvent(timerId=action.id, fireAt=at))
                self.ledger.post(instance.key, fired, due=at.ToNanoseconds() / 1e9)
                return [event(action.id, timerCreated=pb.TimerCreatedEvent(fireAt=at))]
            case "createSubOrchestration":
                child = action.createSubOrchestration
                self.ledger.start(child.instanceId, child, instance.key, action.id)
                created = pb.SubOrchestrationInstanceCreatedEvent(
                    instanceId=child.instanceId, name=child.name
                )
                return [event(action.id, subOrchestrationInstanceCreated=created)]
            case "completeOrchestration":
                self.ledger.end(instance, action.completeOrchestration)
                return []
            case other:
                raise NotImplementedError(f"The embedded hub does not support {other}.")

    def _start_activities(self) -> None:
        for task in self.ledger.tasks_after(self._last_task, MAX_ACTIVITIES - len(self._running)):
            self._last_task = task.key
            self._running.add(asyncio.create_task(self._perform(task)))

    async def _perform(self, task: Task) -> None:
        try:
            value = await self._activities[task.name](json.loads(task.input or "null"))
            result = StringValue(value=json.dumps(value))
            outcome = event(
                taskCompleted=pb.TaskCompletedEvent(taskScheduledId=task.number, result=result)
            )
        except Exception as error:
            log.exception("The activity %s failed", task.name)
            failed = pb.TaskFailedEvent(taskScheduledId=task.number, failureDetails=_details(error))
            outcome = event(taskFailed=failed)
        self._running.discard(asyncio.current_task())
        self._results.setdefault(task.instance, {})[task.key] = outcome
        self.stir()


def _details(error: Exception) -> pb.TaskFailureDetails:
    return pb.TaskFailureDetails(errorType=type(error).__name__, errorMessage=str(error))
