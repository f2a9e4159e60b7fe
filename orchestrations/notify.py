"""Deliver one event, for as long as a receiver might reasonably be down."""

from typing import Any

from durabletask.task import OrchestrationContext

from orchestrations.steps import A_DAY, Story, blueprint, call


@blueprint.orchestration_trigger(context_name="context")
def notify(context: OrchestrationContext, request: dict[str, Any]) -> Story[None]:
    yield from call(context, "deliver_event", A_DAY, **request)
