"""Calling a step, with the one layer of retries."""

from collections.abc import Generator
from datetime import timedelta
from typing import Any, NamedTuple

import azure.durable_functions as df
from durabletask.task import OrchestrationContext, Task, TaskFailedError

blueprint = df.Blueprint()

type Story[T] = Generator[Task[Any], Any, T]

KNOWN_VERSIONS = ("1",)


class Patience(NamedTuple):
    """Waits double from one second up to the longest."""

    tries: int
    longest_wait: int


A_MINUTE = Patience(tries=7, longest_wait=30)
A_DAY = Patience(tries=36, longest_wait=3600)


class StepFailed(Exception):
    pass


def call(
    context: OrchestrationContext, name: str, patience: Patience, /, **request: Any
) -> Story[Any]:
    """Durable's own retry policy cannot honour a server's Retry-After, so this loop does."""
    for tried in range(1, patience.tries + 1):
        try:
            reply = yield context.call_activity(name, input=request)
        except TaskFailedError:  # the worker died or timed out, so the step could not reply
            reply = {"error": f"The step {name} was cut off.", "passing": True}
        if "error" not in reply:
            return reply["value"]
        if not reply.get("passing") or tried == patience.tries:
            break
        backoff = min(2 ** (tried - 1), patience.longest_wait)
        wait = max(backoff, min(reply.get("after") or 0, A_DAY.longest_wait))
        yield context.create_timer(timedelta(seconds=wait))
    raise StepFailed(reply["error"])


class Steps:
    """The steps of one job."""

    def __init__(self, context: OrchestrationContext, job: dict[str, Any]) -> None:
        self.context = context
        self.job = job

    def __call__(self, name: str, /, **arguments: Any) -> Story[Any]:
        return call(self.context, name, A_MINUTE, job=self.job, **arguments)

    def branch(self, name: str, label: str, **arguments: Any) -> Task[Any]:
        """Start a sub-orchestration now. Each has a short history and retries of its own."""
        return self.context.call_sub_orchestrator(
            name,
            input={"job": self.job, "label": label, **arguments},
            version=self.context.version,
        )

    def to_the_end[T](self, story: Story[T]) -> Story[T]:
        """Tell the story. If a step fails for good, so does the run, with that step's reason."""
        try:
            if self.context.version not in KNOWN_VERSIONS:
                raise StepFailed(f"This build cannot run version {self.context.version}.")
            return (yield from story)
        except (StepFailed, TaskFailedError) as failure:
            reason = str(failure)
        yield from call(self.context, "record_failure", A_DAY, job=self.job, reason=reason)
        raise StepFailed(reason)
