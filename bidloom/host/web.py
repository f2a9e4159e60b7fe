"""Fires the HTTP trigger from a local web server."""

from collections.abc import Awaitable, Callable

from azure.functions import HttpRequest, HttpResponse
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from bidloom.api.problems import problem
from bidloom.host.triggers import Trigger

MAX_REQUEST_BYTES = 100 * 2**20  # as on Azure
_TOO_LARGE = f"The request is too large: the limit is {MAX_REQUEST_BYTES // 2**20} MB."


def web_app(trigger: Trigger) -> ASGIApp:
    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            response = await _answer(Request(scope, receive), trigger.fire)
        except ClientDisconnect:
            return
        await response(scope, receive, send)

    return app


async def _answer(
    request: Request, fire: Callable[[HttpRequest], Awaitable[HttpResponse]]
) -> Response:
    if int(request.headers.get("content-length", 0)) > MAX_REQUEST_BYTES:
        return problem(413, _TOO_LARGE)
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_REQUEST_BYTES:
            return problem(413, _TOO_LARGE)
    # The path stays encoded: decoded, an escaped "?" or "#" in it would cut it short.
    url = request.base_url.replace(
        path=request.scope["raw_path"].decode("latin-1"),
        query=request.scope["query_string"].decode("latin-1"),
    )
    reply = await fire(
        HttpRequest(request.method, str(url), headers=dict(request.headers), body=bytes(body))
    )
    return Response(reply.get_body(), reply.status_code, dict(reply.headers))
