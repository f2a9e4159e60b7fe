"""What `azd up` does besides deploying: `python infra/hooks.py secrets` before, `events` after.

azd puts the environment's values, and the outputs of main.bicep, in the hook's environment.
"""

import base64
import os
import secrets
import shutil
import subprocess
import sys
import time
from pathlib import Path

TRIES, PAUSE_SECONDS = 10, 30


def make_secrets() -> None:
    """Only before the first deployment: later, a missing value means that the vault has it."""
    if os.environ.get("AZURE_KEY_VAULT_NAME"):
        return
    made = {
        "BIDLOOM_SUBMIT_KEY": secrets.token_hex(24),
        "BIDLOOM_APPROVE_KEY": secrets.token_hex(24),
        "BIDLOOM_APPROVAL_SECRET": _signing_secret(),
        "BIDLOOM_NOTIFY_SECRET": _signing_secret(),
    }
    for name, value in made.items():
        # azd's own file is asked, since this shell may hold the keys of a local server.
        if _run("azd", "env", "get-value", name, quiet=True):
            continue
        if not _run("azd", "env", "set", name, value):
            sys.exit(f"{name} could not be saved.")


def subscribe_to_manifests() -> None:
    """The blob trigger's key exists only once the deployed app has started, so this may wait."""
    env = os.environ
    for _ in range(TRIES):
        if _run(
            *("az", "deployment", "group", "create", "--output", "none"),
            *("--subscription", env["AZURE_SUBSCRIPTION_ID"]),
            *("--resource-group", env["AZURE_RESOURCE_GROUP"]),
            *("--template-file", str(Path(__file__).with_name("events.bicep"))),
            "--parameters",
            f"appName={env['AZURE_FUNCTION_APP_NAME']}",
            f"storageName={env['AZURE_STORAGE_ACCOUNT_NAME']}",
            f"container={env['AZURE_STORAGE_PROPOSAL_CONTAINER_NAME']}",
            f"taskHub={env['BIDLOOM_TASK_HUB']}",
        ):
            return
        time.sleep(PAUSE_SECONDS)
    sys.exit("Event Grid was not subscribed. Check `az login`, then `azd hooks run postdeploy`.")


def _signing_secret() -> str:
    return f"whsec_{base64.b64encode(secrets.token_bytes(33)).decode()}"


def _run(program: str, *arguments: str, quiet: bool = False) -> bool:
    path = shutil.which(program) or sys.exit(f"`{program}` is not installed.")
    return subprocess.run([path, *arguments], capture_output=quiet).returncode == 0


if __name__ == "__main__":
    {"secrets": make_secrets, "events": subscribe_to_manifests}[sys.argv[1]]()
