"""Probes of what runs the app and watches it."""

from bidloom.doctor import hub_client
from bidloom.doctor.report import Remark
from bidloom.errors import BidloomError
from bidloom.services import Services


async def scheduler(services: Services) -> str:
    if (client := hub_client.get()) is None:
        raise Remark("off", "Only a running server can try its own: add --remote.")
    import grpc

    try:
        await client.get_orchestration_state("doctor", fetch_payloads=False)
    except grpc.aio.AioRpcError as error:
        raise BidloomError(
            f"The task hub answered {error.code().name}. Check BIDLOOM_TASK_HUB and "
            "DURABLE_TASK_SCHEDULER_CONNECTION_STRING, and that the app's identity has the role "
            "Durable Task Data Contributor."
        ) from None
    return f"The task hub {services.settings.task_hub} answered."


def traces(services: Services) -> str:
    settings = services.settings
    if not (settings.otlp_endpoint or settings.app_insights):
        raise Remark("off", "No exporter is set.")
    from bidloom.tracing import try_exporters

    taken = try_exporters(settings)
    if refusing := [setting for setting, took in taken.items() if not took]:
        role = ", and the role Monitoring Metrics Publisher" if settings.app_insights else ""
        raise BidloomError(f"A test span was not taken. Check {' and '.join(refusing)}{role}.")
    return f"A test span was taken at {' and '.join(taken)}."
