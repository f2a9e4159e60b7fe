"""The task hub's durable state, in SQLite: histories, pending events and pending activities."""

import sqlite3
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import durabletask.internal.orchestrator_service_pb2 as pb
from google.protobuf.wrappers_pb2 import StringValue

from bidloom.errors import BidloomError

FORMAT = 1
KEPT_SECONDS = 30 * 86400  # finished instances, as on the Durable Task Scheduler
_SCHEMA = f"""
begin;
create table instances(
    key integer primary key autoincrement, id text unique not null, name text not null,
    status integer not null, result blob, ended real,
    parent integer references instances on delete cascade, parent_task integer);
create index by_parent on instances(parent) where parent is not null;
create index by_end on instances(ended) where ended is not null;
create table episodes(
    instance integer references instances on delete cascade, number integer, events blob not null,
    primary key(instance, number)) without rowid;
create table inbox(
    key integer primary key autoincrement, instance integer references instances on delete cascade,
    due real not null, event blob not null);
create index by_due on inbox(due);
create index inbox_by_instance on inbox(instance);
create table tasks(
    key integer primary key autoincrement, instance integer references instances on delete cascade,
    number integer not null, name text not null, input text not null);
create index tasks_by_instance on tasks(instance);
pragma user_version = {FORMAT};
commit;
"""
_SERVED = "instance in (select key from instances where id glob :only)"


class Instance(NamedTuple):
    key: int  # new each time that an id is started
    id: str
    name: str
    status: Any
    result: bytes | None  # the action that completed it
    ended: float | None
    parent: int | None
    parent_task: int | None


class Task(NamedTuple):
    key: int
    instance: int
    number: int
    name: str
    input: str


def event(number: int = -1, **kind: Any) -> pb.HistoryEvent:
    made = pb.HistoryEvent(eventId=number, **kind)
    made.timestamp.FromNanoseconds(time.time_ns())
    return made


class Ledger:
    """Writes belong inside `with ledger.transaction:`."""

    def __init__(self, path: Path, only: str | None = None) -> None:
        """With `only`, pending work is given out just for instances whose id starts with it."""
        self._scope: dict[str, object] = {"only": f"{only}*"}
        self._served = _SERVED if only else "true"
        self.transaction = sqlite3.connect(path)
        self._run = self.transaction.execute
        for pragma in ("journal_mode = wal", "synchronous = full", "foreign_keys = on"):
            self._run(f"pragma {pragma}")
        (found,) = self._run("pragma user_version").fetchone()
        if found > FORMAT:
            raise BidloomError(f"{path} was written by a newer Bidloom.")
        if not found:
            self.transaction.executescript(_SCHEMA)

    def close(self) -> None:
        self.transaction.close()

    def find(self, instance_id: str) -> Instance | None:
        row = self._run("select * from instances where id = ?", (instance_id,)).fetchone()
        return row and Instance(*row)

    def live(self, key: int) -> Instance | None:
        row = self._run("select * from instances where key = ? and ended is null", (key,))
        return next((Instance(*each) for each in row), None)

    def start(
        self, instance_id: str, request: Any, parent: int | None = None, task: int | None = None
    ) -> None:
        """`request` has a name, an input and a version. A finished instance is replaced."""
        self.purge(instance_id)
        key = self._run(
            "insert into instances(id, name, status, parent, parent_task) values(?, ?, ?, ?, ?)",
            (instance_id, request.name, pb.ORCHESTRATION_STATUS_RUNNING, parent, task),
        ).lastrowid
        started = pb.ExecutionStartedEvent(
            name=request.name,
            input=request.input,
            version=request.version,
            orchestrationInstance=pb.OrchestrationInstance(instanceId=instance_id),
        )
        self.post(key, event(executionStarted=started))

    def end(self, instance: Instance, action: pb.CompleteOrchestrationAction) -> None:
        self._run(
            "update instances set status = ?, result = ?, ended = ? where key = ?",
            (action.orchestrationStatus, action.SerializeToString(), time.time(), instance.key),
        )
        self._run("delete from inbox where instance = ?", (instance.key,))
        self._run("delete from tasks where instance = ?", (instance.key,))
        children = "select * from instances where parent = ? and ended is null"
        for child in self._run(children, (instance.key,)).fetchall():
            self.terminate(Instance(*child))
        if instance.parent is not None and self.live(instance.parent):
            self.post(instance.parent, _report(instance, action))

    def terminate(self, instance: Instance) -> None:
        status = pb.ORCHESTRATION_STATUS_TERMINATED
        self.end(instance, pb.CompleteOrchestrationAction(orchestrationStatus=status))

    def purge(self, instance_id: str) -> int:
        ended = "delete from instances where id = ? and ended is not null"
        return self._run(ended, (instance_id,)).rowcount

    def purge_old(self) -> None:
        old = "delete from instances where ended < ? and parent is null"
        self._run(old, (time.time() - KEPT_SECONDS,))

    def post(self, instance: int | None, arrival: pb.HistoryEvent, due: float = 0) -> None:
        row = (instance, due or time.time(), arrival.SerializeToString())
        self._run("insert into inbox(instance, due, event) values(?, ?, ?)", row)

    def due_instances(self, limit: int) -> list[int]:
        due = f"select instance from inbox where due <= :now and {self._served} order by due"
        rows = self._run(f"{due} limit {limit}", self._scope | {"now": time.time()})
        return [key for (key,) in rows]

    def next_due(self) -> float | None:
        first = f"select min(due) from inbox where {self._served}"
        due: float | None = self._run(first, self._scope).fetchone()[0]
        return due

    def arrivals(self, instance: int) -> dict[int, pb.HistoryEvent]:
        due = "select key, event from inbox where instance = ? and due <= ? order by due, key"
        rows = self._run(due, (instance, time.time()))
        return {key: pb.HistoryEvent.FromString(data) for key, data in rows}

    def history(self, instance: int) -> list[bytes]:
        """Each episode is a serialised request holding only `pastEvents`. Protobuf merges
        concatenated messages, so a replay can be put together without parsing them."""
        rows = self._run(
            "select events from episodes where instance = ? order by number", (instance,)
        )
        return [data for (data,) in rows]

    def record(
        self,
        instance: int,
        number: int,
        events: list[pb.HistoryEvent],
        arrivals: Iterable[int],
        tasks: Iterable[int],
    ) -> None:
        """Add an episode, and drop the arrivals and finished tasks that it took in."""
        data = pb.OrchestratorRequest(pastEvents=events).SerializeToString()
        self._run("insert into episodes values(?, ?, ?)", (instance, number, data))
        for key in arrivals:
            self._run("delete from inbox where key = ?", (key,))
        for key in tasks:
            self._run("delete from tasks where key = ?", (key,))

    def schedule(self, instance: int, number: int, name: str, request: StringValue) -> None:
        row = (instance, number, name, request.value)
        self._run("insert into tasks(instance, number, name, input) values(?, ?, ?, ?)", row)

    def tasks_after(self, key: int, limit: int) -> list[Task]:
        later = f"select * from tasks where key > :key and {self._served} order by key limit :most"
        rows = self._run(later, self._scope | {"key": key, "most": limit})
        return [Task(*row) for row in rows]


def _report(child: Instance, action: pb.CompleteOrchestrationAction) -> pb.HistoryEvent:
    if action.orchestrationStatus == pb.ORCHESTRATION_STATUS_COMPLETED:
        done = pb.SubOrchestrationInstanceCompletedEvent(
            taskScheduledId=child.parent_task, result=action.result
        )
        return event(subOrchestrationInstanceCompleted=done)
    failed = pb.SubOrchestrationInstanceFailedEvent(
        taskScheduledId=child.parent_task, failureDetails=action.failureDetails
    )
    return event(subOrchestrationInstanceFailed=failed)
