"""Writes each step's start and end into its run's record."""

from bidloom.errors import BidloomError
from bidloom.runs.model import Job, Run, Step, now
from bidloom.runs.store import RunStore
from bidloom.usage import Usage

# Starts that never ended. A step that takes the process down each time must not do so for ever.
MAX_CRASHES = 8


def begin_step(store: RunStore, job: Job, name: str, label: str, stage: str) -> Run:
    def begun(run: Run) -> Run:
        step = _find(run, job, name, label)
        if run.job != job or not run.active or (step and step.state == "done"):
            return run
        if step is None:
            step = Step(name=name, label=label, attempt=job.attempt, started_at=now())
        else:
            crashes = step.crashes + (step.state == "running")
            if crashes >= MAX_CRASHES:
                raise BidloomError(f"The process stopped {crashes} times during the step {name}.")
            step = step.but(state="running", tries=step.tries + 1, crashes=crashes)
        run = _with(run, step)
        return run if run.state == "waiting" else run.but(state="running", stage=stage)

    return store.update(job.run, begun)


def end_step(
    store: RunStore, job: Job, name: str, label: str, usage: list[Usage], **outcome: object
) -> None:
    def ended(run: Run) -> Run:
        if tokens := sum(each.tokens for each in usage):
            run = run.but(tokens=run.tokens + tokens)
        step = _find(run, job, name, label) if run.job == job else None
        if step is None or step.state == "done":
            return run
        return _with(run, step.but(finished_at=now(), usage=[*step.usage, *usage], **outcome))

    store.update(job.run, ended)


def _find(run: Run, job: Job, name: str, label: str) -> Step | None:
    return next((s for s in run.steps if _identity(s) == (job.attempt, name, label)), None)


def _with(run: Run, step: Step) -> Run:
    steps = {_identity(each): each for each in (*run.steps, step)}
    return run.but(steps=list(steps.values()))


def _identity(step: Step) -> tuple[int, str, str]:
    return step.attempt, step.name, step.label
