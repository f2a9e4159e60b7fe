import base64
from types import SimpleNamespace

import pytest

from tests.agents.model_server import ModelServer
from tests.support.receiver import Receiver
from tests.support.server import Server

APPROVAL_SECRET = "whsec_" + base64.b64encode(b"a secret for signing decisions").decode()


def research_settings(web):
    return {"BIDLOOM_RESEARCH_URL": web.url, "BIDLOOM_RESEARCH_MODEL": "searcher"}


def model_settings(model):
    return {"BIDLOOM_MODEL_URL": model.url, "BIDLOOM_MODEL": "scripted"}


@pytest.fixture(scope="session")
def firm(stocked_home):
    """One server for the tests that neither kill it nor change its library."""
    with Receiver() as events, ModelServer() as web:
        settings = events.settings | research_settings(web)
        with Server(stocked_home(), BIDLOOM_APPROVAL_SECRET=APPROVAL_SECRET, **settings) as api:
            yield SimpleNamespace(api=api, events=events, web=web)


@pytest.fixture
def api(firm):
    return firm.api
