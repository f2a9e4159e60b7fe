"""Who Bidloom is to Azure: the app's managed identity, or whoever is signed in on this machine."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from azure.core.credentials import TokenCredential
    from azure.core.credentials_async import AsyncTokenCredential

NOT_SIGNED_IN = (
    "No Azure identity could sign in. Run `az login`, or give the app a managed identity and "
    "set AZURE_CLIENT_ID to its client id."
)


def credential() -> "TokenCredential":
    from azure.identity import DefaultAzureCredential

    return DefaultAzureCredential()


def async_credential() -> "AsyncTokenCredential":
    from azure.identity.aio import DefaultAzureCredential

    return DefaultAzureCredential()
