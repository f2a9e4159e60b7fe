"""Tries each configured service, and names the missing setting or role."""

from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from durabletask.client import AsyncTaskHubGrpcClient

# Only a trigger is given the Durable client. The HTTP trigger lends it to the examination.
hub_client: ContextVar["AsyncTaskHubGrpcClient | None"] = ContextVar("hub_client", default=None)
