import os
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from bidloom import identity, services
from bidloom.cli import bidloom
from bidloom.errors import BidloomError, PassingFault
from bidloom.services import Services
from bidloom.settings import load_settings
from tests.agents.support import FakeCredential
from tests.azure.azurite import Identity, running_azurite, trust
from tests.azure.broker import Broker
from tests.azure.sink import Sink


@pytest.fixture(autouse=True)
def _never_signs_in(monkeypatch):
    """The real credential would look for a managed identity at a metadata address."""
    monkeypatch.setattr(identity, "credential", Identity)
    monkeypatch.setattr(identity, "async_credential", FakeCredential)
    monkeypatch.setattr(services, "_current", None)


@pytest.fixture(scope="session")
def _azurite(tmp_path_factory):
    with running_azurite(tmp_path_factory.mktemp("azurite")) as running:
        yield running


@pytest.fixture
def azurite(_azurite, monkeypatch, tmp_path):
    trust(monkeypatch, tmp_path, _azurite.ca)
    return _azurite


@pytest.fixture(scope="session")
def broker():
    with Broker() as running:
        yield running


@pytest.fixture
def sink():
    with Sink() as running:
        yield running


@pytest.fixture
def configure(monkeypatch):
    """Adds settings to the environment, and gives the services that they then describe."""

    def configured(**settings):
        for name, value in settings.items():
            monkeypatch.setenv(name, os.fspath(value))
        return Services(load_settings())

    return configured


@pytest.fixture
def cli():
    """Runs a command in this process. An error that `main` would print is in `.error`."""

    def run(*arguments):
        done = CliRunner().invoke(bidloom, [str(each) for each in arguments])
        error = done.exception
        if not isinstance(error, BidloomError | PassingFault | SystemExit | None):
            raise error
        told = "" if isinstance(error, SystemExit | None) else str(error)
        return SimpleNamespace(out=done.stdout, err=done.stderr, code=done.exit_code, error=told)

    return run
