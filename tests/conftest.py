"""Every test starts from a clean environment, with a data folder of its own."""

import os
import shutil

import pytest

from bidloom import sample
from bidloom.services import Services
from bidloom.settings import Settings
from tests.support.receiver import Receiver

OFFLINE = {
    "AGENT_FRAMEWORK_USER_AGENT_DISABLED": "true",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    # A process that misses its injected credential must fail, not look for a managed identity.
    "AZURE_TOKEN_CREDENTIALS": "EnvironmentCredential",
}
_SERVICES = ("BIDLOOM_", "AZURE_", "FOUNDRY_", "OTEL_", "APPLICATIONINSIGHTS_", "WEBSITE_")


def pytest_configure():
    """A developer's own settings must never lead a test to a real service."""
    for name in list(os.environ):
        if name.startswith(_SERVICES) and not name.startswith("BIDLOOM_TEST_"):
            del os.environ[name]
    os.environ.update(OFFLINE)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # each test server would compile the app anew


@pytest.fixture(autouse=True)
def _own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("BIDLOOM_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="session")
def stocked_home(tmp_path_factory):
    """Returns a function that makes a data folder holding the sample library."""
    indexed = tmp_path_factory.mktemp("indexed")
    Services(Settings(home=indexed)).library.add_paths([sample.FOLDER / "library"])
    return lambda: shutil.copytree(indexed, tmp_path_factory.mktemp("firm") / "home")


@pytest.fixture
def receiver():
    with Receiver() as receiving:
        yield receiving
