"""`bidloom serve`: the embedded host."""

import asyncio
import socket
import sys
from contextlib import suppress

import click
import uvicorn

from bidloom.api.app import build_app
from bidloom.errors import BidloomError
from bidloom.host.host import Seat, hosting
from bidloom.host.setup import embedded, generated_keys
from bidloom.host.web import web_app
from bidloom.services import Services, use
from bidloom.settings import load_settings, setting_name


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=7071, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
def command(port: int, host: str) -> None:
    """Run the API, the review pages and the queue intake on this machine."""
    settings = embedded(load_settings())
    keys = generated_keys(settings)
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise BidloomError(f"Cannot listen on {host}:{port}: {error.strerror}") from None
    url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    changes = {"public_url": settings.public_url or url, **keys}
    services = use(Services(settings.model_copy(update=changes)))
    services.check()
    build_app()
    for name, key in keys.items():
        click.echo(f"{setting_name(name)}={key.get_secret_value()}", err=True)
    # Drafting holds the interpreter for long stretches. Shorter turns keep requests quick.
    sys.setswitchinterval(0.001)
    with suppress(KeyboardInterrupt):
        asyncio.run(_serve(services, listener, url))


async def _serve(services: Services, listener: socket.socket, url: str) -> None:
    seat = Seat(services.settings.home)
    if not seat.take():
        click.echo(f"Another Bidloom is at work in {seat.folder.parent}. Waiting…", err=True)
        while not seat.take():  # noqa: ASYNC110  (a file lock has no event to wait on)
            await asyncio.sleep(0.2)
    try:
        async with hosting(services, seat) as triggers:
            (http,) = triggers.of("httpTrigger")
            config = uvicorn.Config(
                web_app(http),
                lifespan="off",
                ws="none",
                log_config=None,
                access_log=False,
                timeout_graceful_shutdown=5,
            )
            click.echo(f"Bidloom is ready at {url}", err=True)
            await uvicorn.Server(config).serve([listener])
    finally:
        seat.leave()
