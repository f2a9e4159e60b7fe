"""Publishes the agents as Foundry prompt agents, from the definitions that run here."""

import warnings
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, Any, NamedTuple

from bidloom.agents.roles import ROLES, Role
from bidloom.agents.servers import Credential, Server, foundry_server
from bidloom.errors import BadInput, BidloomError
from bidloom.settings import Settings

if TYPE_CHECKING:
    from azure.ai.projects.models import PromptAgentDefinition


class Published(NamedTuple):
    name: str
    version: str | None  # None in a dry run
    definition: dict[str, Any]


async def publish(
    settings: Settings, credential: Credential, *, dry_run: bool = False
) -> AsyncIterator[Published]:
    server = foundry_server(settings, credential)
    if not server:
        raise BadInput("Set FOUNDRY_PROJECT_ENDPOINT and AZURE_AI_MODEL_DEPLOYMENT_NAME.")
    for role in ROLES:
        client = server.connect(_deployment(server, role))
        try:
            agent = role.agent(client)
            name, definition = str(agent.name), _definition(agent)
            version = None if dry_run else await _create(client.project_client, name, definition)
        finally:
            await client.close()
        yield Published(name, version, definition.as_dict())


def _deployment(server: Server, role: Role[Any]) -> str:
    """A role's own model counts only when the role runs on Foundry, not on another server."""
    settings = server.settings
    elsewhere = settings.model_url if role.reply else settings.research_url
    return str(settings.foundry_model) if elsewhere else server.model_for(role)


def _definition(agent: Any) -> "PromptAgentDefinition":
    from agent_framework_foundry import to_prompt_agent

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message=".*experimental.*")
        return to_prompt_agent(agent)


async def _create(project: Any, name: str, definition: "PromptAgentDefinition") -> str:
    from azure.core.exceptions import AzureError, ClientAuthenticationError, HttpResponseError

    try:
        created = await project.agents.create_version(agent_name=name, definition=definition)
    except AzureError as error:
        forbidden = isinstance(error, HttpResponseError) and error.status_code == 403
        if forbidden or isinstance(error, ClientAuthenticationError):
            advice = "Run `az login` as someone with the Foundry User role on the project."
        else:
            advice = f"Check FOUNDRY_PROJECT_ENDPOINT. {str(error.message).splitlines()[0]}"
        raise BidloomError(f"Could not publish {name}. {advice}") from None
    return str(created.version)
