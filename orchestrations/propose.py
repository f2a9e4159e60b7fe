"""From an opportunity to a published proposal: one revision of one run."""

from datetime import datetime
from typing import Any

from durabletask.task import OrchestrationContext, Task, when_all, when_any

from orchestrations.steps import StepFailed, Steps, Story, blueprint

type Refs = dict[str, Any]


@blueprint.orchestration_trigger(context_name="context")
def propose(context: OrchestrationContext, job: dict[str, Any]) -> Story[None]:
    step = Steps(context, job)
    yield from step.to_the_end(_propose(step))


def _propose(step: Steps) -> Story[None]:
    opportunity = yield from step("read_opportunity")
    groundwork = yield from _gather_evidence(step, opportunity["pack"])
    if opportunity["mode"] == "brief":
        yield from step("publish_brief", groundwork=groundwork)
        return

    plan = yield from step("plan_proposal", groundwork=groundwork)
    cases = groundwork["cases"]
    # These start now, and never wait for the approval.
    drafts = [_write(step, s, cases) for s in plan["sections"] if not s["needs_research"]]
    research, web = yield from _research(step, plan["research"])
    drafts += [_write(step, s, cases, web) for s in plan["sections"] if s["needs_research"]]
    sections = (yield when_all(drafts)) if drafts else []
    if summary := (yield from step("brief_summary", plan=plan["plan"], sections=sections)):
        sections = [*sections, (yield _write(step, summary, cases))]

    assembled = yield from step(
        "assemble_proposal",
        groundwork=groundwork,
        plan=plan["plan"],
        sections=sections,
        research=research,
    )
    yield from _release(step, groundwork, assembled)


@blueprint.orchestration_trigger(context_name="context")
def write_section(context: OrchestrationContext, request: dict[str, Any]) -> Story[str]:
    step = Steps(context, request.pop("job"))
    return (yield from step.to_the_end(_draft_and_review(step, request)))


def _draft_and_review(step: Steps, assignment: Refs) -> Story[str]:
    draft = yield from step("draft_section", **assignment)
    reviewed: str = yield from step("review_style", draft=draft, **assignment)
    return reviewed


@blueprint.orchestration_trigger(context_name="context")
def research_question(context: OrchestrationContext, request: dict[str, Any]) -> Story[str | None]:
    """Research is an extra: when it fails, the proposal goes out without it and says so."""
    try:
        found: str = yield from Steps(context, request.pop("job"))("research_web", **request)
    except StepFailed:
        return None
    return found


def _gather_evidence(step: Steps, pack: str) -> Story[Refs]:
    shred = yield from step("shred_requirements", pack=pack)
    matches = yield from step("match_opportunities", shred=shred)
    retrieved = yield from step("retrieve_proposals", shred=shred, matches=matches)
    enterprise = []
    for name in retrieved.pop("lookups"):
        enterprise.append((yield from step("consult_enterprise", label=name, name=name)))
    return {"shred": shred, "matches": matches, "enterprise": enterprise, **retrieved}


def _write(step: Steps, section: Refs, cases: str, web: list[str] | None = None) -> Task[Any]:
    return step.branch(
        "write_section", section["id"], brief=section["brief"], cases=cases, web=web or []
    )


def _research(step: Steps, task: str | None) -> Story[tuple[str | None, list[str]]]:
    """How the research ended, and the refs of what it found."""
    if task is None:
        return None, []
    approval = yield from _wait_for_person(step, "research", task)
    if approval["state"] != "approved":
        return approval["state"], []
    found = yield when_all(
        [
            step.branch("research_question", str(item + 1), approval_id=approval["id"], item=item)
            for item in range(approval["items"])
        ]
    )
    return "approved" if all(found) else "failed", [ref for ref in found if ref]


def _release(step: Steps, groundwork: Refs, assembled: Refs) -> Story[None]:
    sign_off = assembled.pop("sign_off")
    files = {"groundwork": groundwork, **assembled}
    if sign_off:
        yield from step("publish_proposal", label="draft", draft=True, **files)
        if (yield from _wait_for_person(step, "sign_off", sign_off))["state"] != "approved":
            return
    yield from step("publish_proposal", draft=False, **files)


def _wait_for_person(step: Steps, kind: str, task: str) -> Story[Refs]:
    """Race the decision against its deadline. Running out of time is an ordinary outcome."""
    approval = yield from step("request_approval", label=kind, kind=kind, task=task)
    while True:
        timed_out = False
        if approval["state"] == "pending":
            deadline = datetime.fromisoformat(approval["expires_at"]).replace(tzinfo=None)
            timer = step.context.create_timer(deadline)
            decision = step.context.wait_for_external_event(approval["id"])
            timed_out = (yield when_any([decision, timer])) is timer
            # An abandoned wait would swallow a later event.
            (decision if timed_out else timer).cancel()
        approval = yield from step(
            "take_decision", label=kind, approval_id=approval["id"], timed_out=timed_out
        )
        if approval["state"] != "pending":
            return dict(approval)
