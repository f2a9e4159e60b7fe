"""The app as `azd` packages it, run with a test identity and no way to fetch a model."""

import os
import shutil
import subprocess
import sys

from tests.azure.tools import ROOT

# A script and not `-c`, because the server's worker process runs a script's top level again.
_LAUNCH = """
import os, sys
os.chdir({app!r})
sys.path.append({root!r})
sys.path.insert(0, os.getcwd())
sys.modules.update(huggingface_hub=None, onnxruntime=None)
from bidloom import cli, identity
assert cli.__file__.startswith(os.getcwd())
from tests.agents.support import FakeCredential
from tests.azure.azurite import Identity
identity.credential, identity.async_credential = Identity, FakeCredential
if __name__ == "__main__":
    cli.main()
"""


def packaged(source, scratch):
    """The files that .funcignore lets through. It has Git's syntax, so Git reads it."""
    git = ["git", f"--git-dir={scratch / 'git'}", f"--work-tree={source}"]
    subprocess.run(["git", "init", "--quiet", "--bare", scratch / "git"], check=True)
    listing = [*git, "ls-files", "-z", "--others", f"--exclude-from={ROOT / '.funcignore'}"]
    found = subprocess.run(listing, cwd=source, check=True, capture_output=True).stdout
    return [os.fsdecode(name) for name in found.split(b"\0") if name]


def deploy(scratch):
    """Returns the app's folder, and the command that runs `bidloom` from it."""
    app = scratch / "wwwroot"
    for name in packaged(ROOT, scratch):
        (app / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, app / name)
    launch = scratch / "launch.py"
    launch.write_text(_LAUNCH.format(app=str(app), root=str(ROOT)))
    return app, [sys.executable, "-P", str(launch)]


def contents(folder):
    files = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {path: path.stat().st_mtime_ns for path in files if path.is_file()}
