"""Plan the proposal, then draft and review each section."""

import asyncio
from typing import Any

from activities.approving import Found, Task
from activities.bid import Groundwork, load_bid
from activities.retrieving import Cases
from activities.step import step
from activities.work import Work
from bidloom.compute import compute
from bidloom.runs.model import Parts
from bidloom.telemetry import measure
from bidloom.writing.model import Plan, Section, SectionBrief, Writer

_FIXED_STEPS = 8  # read, shred, match, retrieve, plan, brief the summary, assemble, publish


@step("plan")
async def plan_proposal(work: Work, groundwork: dict[str, Any]) -> dict[str, Any]:
    writer, bid = await _writer(work), await load_bid(work, Groundwork(**groundwork))

    async def make() -> Plan:
        return await writer.plan(bid, await _previous_plan(work), work.meter)

    ref = await work.once([await compute(bid.model_dump_json), writer.fingerprint], make)
    plan = await work.load(ref, Plan)
    await work.note(steps_planned=_FIXED_STEPS + 2 * len(plan.sections))
    return {
        "plan": ref,
        "research": await work.keep(Task(items=plan.research)) if plan.research else None,
        "sections": [
            await _assign(work, brief) for brief in plan.sections if brief.purpose != "summary"
        ],
    }


@step("draft")
async def brief_summary(work: Work, plan: str, sections: list[str]) -> dict[str, Any] | None:
    from bidloom.writing.summary import summary_brief

    body = [await work.load(ref, Section) for ref in sections]
    brief = await compute(summary_brief, await work.load(plan, Plan), body)
    return await _assign(work, brief) if brief else None


@step("draft")
async def draft_section(work: Work, brief: str, cases: str, web: list[str]) -> str:
    writer = await _writer(work)

    async def draft() -> Section:
        known = (await work.load(cases, Cases)).cases
        section = await writer.draft(await _brief(work, brief, web), known, work.meter)
        measure(sentences=len(section.sentences), removed=len(section.removed))
        return section

    return await work.once([brief, writer.fingerprint, *web], draft, lambda made: bool(made.notice))


@step("review")
async def review_style(work: Work, draft: str, brief: str, cases: str, web: list[str]) -> str:
    """A person's edit is applied after the review, so that their words stand as written."""
    writer, assigned = await _writer(work), await _brief(work, brief, web)

    async def review() -> Section:
        known = (await work.load(cases, Cases)).cases
        return await writer.review(await work.load(draft, Section), assigned, known, work.meter)

    reviewed = await work.once([draft, writer.fingerprint], review)
    edit = (await work.inputs()).edits.get(assigned.id)
    if edit is None:
        return reviewed
    from bidloom.writing.edits import edited_section

    drafted, before = await work.load(reviewed, Section), await work.load(edit.before, Section)
    edited = await compute(edited_section, assigned, drafted, edit.text, edit.by, before)
    return await work.keep(edited)


async def _writer(work: Work) -> Writer:
    return await asyncio.to_thread(lambda: work.services.writer)


async def _assign(work: Work, brief: SectionBrief) -> dict[str, Any]:
    requests = (await work.inputs()).requests.get(brief.id, [])
    ref = await work.keep(brief.but(requests=requests))
    return {"id": brief.id, "brief": ref, "needs_research": brief.needs_research}


async def _brief(work: Work, ref: str, web: list[str]) -> SectionBrief:
    brief = await work.load(ref, SectionBrief)
    found = [passage for each in web for passage in (await work.load(each, Found)).passages]
    return brief.but(passages=[*brief.passages, *found])


async def _previous_plan(work: Work) -> Plan | None:
    released = work.run.released
    if released is None or released.release is None:
        return None
    ref = (await work.load(released.release.parts, Parts)).plan
    return await work.load(ref, Plan) if ref else None
