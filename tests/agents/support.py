"""Settings and a credential for tests that talk to the loopback model server."""

import os
import time
from unittest.mock import patch

from azure.core.credentials import AccessToken

from bidloom.settings import Settings


class FakeCredential:
    def __init__(self):
        self.scopes = []

    async def get_token(self, *scopes, **options):
        self.scopes += scopes
        return AccessToken("fake-token", int(time.time()) + 3600)

    async def close(self):
        pass


def settings(**values):
    """Lower-case names take the prefix BIDLOOM_. The real environment plays no part."""
    named = {(k if k.isupper() else f"BIDLOOM_{k.upper()}"): str(v) for k, v in values.items()}
    with patch.dict(os.environ, named, clear=True):
        return Settings()


def chat_settings(server, **more):
    return settings(model_url=server.url, model="scripted", **more)


def foundry_settings(server, **more):
    return settings(
        FOUNDRY_PROJECT_ENDPOINT=server.project_url,
        AZURE_AI_MODEL_DEPLOYMENT_NAME="deployed",
        **more,
    )
