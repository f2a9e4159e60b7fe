"""`bidloom agents`: publish the agents to a Foundry project."""

import asyncio
import json

import click

from bidloom.services import services


@click.group("agents")
def command() -> None:
    """Publish the agents to a Foundry project."""


@command.command()
@click.option("--dry-run", is_flag=True, help="Print each definition as JSON, and send nothing.")
def publish(dry_run: bool) -> None:
    """Create a version of each agent as a Foundry prompt agent."""
    asyncio.run(_publish(dry_run))


async def _publish(dry_run: bool) -> None:
    from bidloom.agents.publishing import publish

    wired = services()
    async for agent in publish(wired.settings, lambda: wired.async_credential, dry_run=dry_run):
        if dry_run:
            click.echo(json.dumps({"name": agent.name, "definition": agent.definition}))
        else:
            click.echo(f"{agent.name}\tversion {agent.version}\t{agent.definition['model']}")
    if not dry_run:
        click.echo(
            "Published agents run without Bidloom's gate, and Foundry stores their "
            "conversations unless the caller sets store=false.",
            err=True,
        )
