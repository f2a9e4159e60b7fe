"""The gRPC face of the task hub, through which the real Durable client reaches it."""

import json
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import durabletask.internal.orchestrator_service_pb2 as pb
import durabletask.internal.orchestrator_service_pb2_grpc as rpc
import grpc

from bidloom.host.hub import Hub
from bidloom.host.ledger import Instance, event

type Call = grpc.aio.ServicerContext[Any, Any]


class Sidecar(rpc.TaskHubSidecarServiceServicer):
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._ledger = hub.ledger
        # The client sends its hub's name with every call, so a secret name keeps other users out.
        self.name = secrets.token_hex(16)

    async def StartInstance(self, request: pb.CreateInstanceRequest, context: Call) -> Any:
        standing = await self._find(request.instanceId, context)
        if standing and standing.ended is None:
            await context.abort(grpc.StatusCode.ALREADY_EXISTS, "The instance is running.")
        with self._ledger.transaction:
            self._ledger.purge_old()
            self._ledger.start(request.instanceId, request)
        self._hub.stir()
        return pb.CreateInstanceResponse(instanceId=request.instanceId)

    async def GetInstance(self, request: pb.GetInstanceRequest, context: Call) -> Any:
        instance = await self._find(request.instanceId, context)
        if instance is None:
            return pb.GetInstanceResponse(exists=False)
        end = pb.CompleteOrchestrationAction.FromString(instance.result or b"")
        state = pb.OrchestrationState(
            instanceId=instance.id,
            name=instance.name,
            orchestrationStatus=instance.status,
            output=end.result,
            failureDetails=end.failureDetails,
        )
        return pb.GetInstanceResponse(exists=True, orchestrationState=state)

    async def RaiseEvent(self, request: pb.RaiseEventRequest, context: Call) -> Any:
        instance = await self._find(request.instanceId, context)
        if instance and instance.ended is None:
            raised = pb.EventRaisedEvent(name=request.name, input=request.input)
            with self._ledger.transaction:
                self._ledger.post(instance.key, event(eventRaised=raised))
            self._hub.stir()
        return pb.RaiseEventResponse()

    async def TerminateInstance(self, request: pb.TerminateRequest, context: Call) -> Any:
        instance = await self._find(request.instanceId, context)
        if instance and instance.ended is None:
            with self._ledger.transaction:
                self._ledger.terminate(instance)
            self._hub.stir()
        return pb.TerminateResponse()

    async def PurgeInstances(self, request: pb.PurgeInstancesRequest, context: Call) -> Any:
        await self._find(request.instanceId, context)
        with self._ledger.transaction:
            purged = self._ledger.purge(request.instanceId)
        return pb.PurgeInstancesResponse(deletedInstanceCount=purged)

    async def _find(self, instance_id: str, context: Call) -> Instance | None:
        named = str(dict(context.invocation_metadata() or ()).get("taskhub"))
        if not secrets.compare_digest(named, self.name):
            await context.abort(grpc.StatusCode.UNAUTHENTICATED, "There is no such task hub.")
        return self._ledger.find(instance_id)


@asynccontextmanager
async def listening(hub: Hub) -> AsyncIterator[str]:
    """Yields the value of a `durableClient` binding for this hub."""
    sidecar, server = Sidecar(hub), grpc.aio.server()
    rpc.add_TaskHubSidecarServiceServicer_to_server(sidecar, server)  # type: ignore[no-untyped-call]
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    try:
        yield json.dumps({"taskHubName": sidecar.name, "rpcBaseUrl": f"http://127.0.0.1:{port}"})
    finally:
        await server.stop(None)
