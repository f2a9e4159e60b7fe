import uuid

import pytest

from bidloom.storage.blob import open_account
from tests.azure.azurite import Identity
from tests.azure.conftest import _azurite, azurite, sink

__all__ = ["_azurite", "azurite", "sink"]


@pytest.fixture
def account(azurite):
    with open_account(azurite.url, Identity()) as opened:
        yield opened


@pytest.fixture
def container():
    return f"test-{uuid.uuid4().hex}"
