"""Probes of the models: a few tokens from each, and nothing sent to the web."""

import asyncio
from collections.abc import Iterable
from typing import Any

from bidloom.agents.faults import sort_fault
from bidloom.agents.roles import RESEARCHER, WRITING_ROLES, Role
from bidloom.agents.servers import Server, research_server, writing_server
from bidloom.doctor.report import Remark
from bidloom.services import Services


async def writing(services: Services) -> str:
    if server := writing_server(services.settings, lambda: services.async_credential):
        return await _ask_each(server, WRITING_ROLES)
    raise Remark("off", "No model is set, so proposals reuse the library's own sentences.")


async def research(services: Services) -> str:
    if server := research_server(services.settings, lambda: services.async_credential):
        return f"{await _ask_each(server, [RESEARCHER])} Web search waits for an approved run."
    raise Remark("off", "No provider is set, so requests for web research are refused.")


async def _ask_each(server: Server, roles: Iterable[Role[Any]]) -> str:
    models = {server.model_for(role): role for role in roles}
    for model, role in models.items():
        client = await asyncio.to_thread(server.connect, model)
        try:
            await client.as_agent().run("Say OK.", options={"max_tokens": 16, "store": False})
        except Exception as error:
            raise sort_fault(error, server, role) from None
        finally:
            await client.client.close()
    return f"{', '.join(models)} answered."
