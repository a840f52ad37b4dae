"""A guarded web server for static pages: what the table and the hall have in common."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import cast

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from tabletally.devices.listening_ports import EVERYWHERE
from tabletally.util.errors import UserError
from tabletally.util.rate_limiter import RateLimiter
from tabletally.web.guard import add_headers, refuse_foreign_sites
from tabletally.web.websocket import LONGEST_MESSAGE, PACE

STATIC = Path(__file__).with_name("static")
MOST_CONNECTIONS = 128  # from one address, so that no client can use up the process's files
IDLE_SECONDS = 20

log = logging.getLogger(__name__)
# Garbage from the network is not the table's fault, and the traceback would quote its headers.
log.addFilter(
    lambda record: (
        not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | ConnectionError))
    )
)


def new_site(own_name: Callable[[], str | None]) -> web.Application:
    middlewares = [refuse_foreign_sites(own_name), _compress_files]
    site = web.Application(middlewares=middlewares, client_max_size=LONGEST_MESSAGE)
    site[PACE] = RateLimiter(burst=2000, per_second=200)
    site.on_response_prepare.append(add_headers)
    site.router.add_static("/static", STATIC)
    return site


@web.middleware
async def _compress_files(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Only a first, whole fetch: "not modified" and a range must stay as they are."""
    response = await handler(request)
    is_partial = any(name.lower().startswith(("if-", "range")) for name in request.headers)
    if isinstance(response, web.FileResponse) and request.method == "GET" and not is_partial:
        response.enable_compression()
    return response


def page(name: str) -> Handler:
    async def serve(_request: web.Request) -> web.StreamResponse:
        return web.FileResponse(STATIC / f"{name}.html")

    return serve


@asynccontextmanager
async def listen(site: web.Application, hosts: Sequence[str], port: int) -> AsyncIterator[None]:
    runner = web.AppRunner(
        site, access_log=None, logger=log, keepalive_timeout=IDLE_SECONDS, shutdown_timeout=1
    )
    await runner.setup()
    server = cast(web.Server, runner.server)
    if "::" in hosts:  # asyncio keeps an IPv6 socket to IPv6, and the links name an IPv4 address
        hosts = list(dict.fromkeys([*hosts, *EVERYWHERE]))
    try:
        listener = await asyncio.get_running_loop().create_server(
            lambda: _ConnectionLimit(server), hosts, port
        )
    except OSError as error:
        raise UserError(f"Cannot serve pages on {hosts[0]}, port {port}: {error.strerror}.") from None
    try:
        yield
    finally:
        listener.close()
        for transport in _transports(server):
            transport.abort()
        await runner.cleanup()


class _ConnectionLimit(asyncio.Protocol):
    """Hands a new connection to aiohttp, unless its address already has too many."""

    def __init__(self, server: web.Server) -> None:
        self._server = server

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        address = _peer(transport)
        if sum(_peer(other) == address for other in _transports(self._server)) >= MOST_CONNECTIONS:
            transport.close()
        else:
            handler = self._server()
            transport.set_protocol(handler)
            handler.connection_made(transport)


def _transports(server: web.Server) -> list[asyncio.Transport]:
    return [handler.transport for handler in server.connections if handler.transport]


def _peer(transport: asyncio.BaseTransport) -> object:
    peer = transport.get_extra_info("peername")
    return peer and peer[0]
