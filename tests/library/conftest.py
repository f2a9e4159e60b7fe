import pytest

from tests.library.helpers import embedded
from tests.library.search_stub import SearchStub


@pytest.fixture
def library(tmp_path):
    return embedded(tmp_path / "library")


@pytest.fixture
def stub(tmp_path, monkeypatch):
    with SearchStub(tmp_path) as running:
        for name, value in running.trust.items():
            monkeypatch.setenv(name, value)
        yield running
