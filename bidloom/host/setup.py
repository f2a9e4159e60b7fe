"""The settings that the embedded host works with."""

import json
import logging
import secrets
import socket
from pathlib import Path

from pydantic import SecretStr

from bidloom.host.host import write_private
from bidloom.record import digest
from bidloom.settings import Settings

KEYS = ("submit_key", "approve_key")


def embedded(settings: Settings) -> Settings:
    """On shared storage each folder has its own hub name, so it never takes production's runs."""
    logging.basicConfig(level=logging.WARNING, format="%(levelname)s: %(message)s")
    settings.home.mkdir(parents=True, exist_ok=True, mode=0o700)
    place = digest(socket.gethostname(), str(settings.home.resolve()), length=10)
    name = f"local-{place}" if settings.storage_url else "local"
    return settings.model_copy(update={"task_hub": name})


def generated_keys(settings: Settings) -> dict[str, SecretStr]:
    """A key for each role that the environment leaves without one. It is the same next time."""
    wanted = [key for key in KEYS if getattr(settings, key) is None]
    path: Path = settings.home / "keys.json"
    if wanted and not path.exists():
        write_private(
            path, json.dumps({"format": 1} | {k: secrets.token_urlsafe(24) for k in KEYS})
        )
    return {key: SecretStr(json.loads(path.read_text())[key]) for key in wanted}
