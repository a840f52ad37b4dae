"""The table's web server, and every route that it has."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.typedefs import Handler

from tabletally.devices.listening_ports import EVERYWHERE
from tabletally.table.table import Table
from tabletally.util.background import in_background, surviving
from tabletally.util.errors import UserError
from tabletally.web.api import Api
from tabletally.web.broadcaster import Broadcaster
from tabletally.web.handlers import Handlers
from tabletally.web.mqtt_info import MqttInfo
from tabletally.web.site import listen, new_site, page

REACHED_BY_LOOPBACK = (*EVERYWHERE, "127.0.0.1", "localhost")
CLAIM_CHECK_SECONDS = 5.0

Routes = Callable[[Broadcaster], list[web.RouteDef]]


@asynccontextmanager
async def serve_web(
    table: Table,
    host: str,
    port: int,
    *,
    mqtt: MqttInfo,
    local_routes: Routes | None = None,
    extend: Callable[[web.Application, Broadcaster], None] | None = None,
) -> AsyncIterator[None]:
    """`local_routes` are for this computer, so with them the server also listens on loopback."""

    async def health(_request: web.Request) -> web.Response:
        return web.json_response({"ok": True, "mqtt": mqtt.status})

    broadcaster = Broadcaster(table, mqtt)
    site = new_site(lambda: table.access.address)
    site.middlewares.append(explain_mistakes)
    site.add_routes(
        [
            web.get("/", page("phone")),
            web.get("/gm", page("phone")),
            web.get("/screen", page("screen")),
            web.get("/overlay", page("overlay")),
            web.get("/live", Handlers(table, broadcaster, mqtt).serve),
            web.get("/health", health),
            *Api(table).routes(),
        ]
    )
    if extend:
        extend(site, broadcaster)
    hosts = [host]
    if local_routes:
        site.add_routes(local_routes(broadcaster))
        if host not in REACHED_BY_LOOPBACK:
            hosts.append("127.0.0.1")
    async with broadcaster.kept_up(), in_background(_check_claims(table)), listen(site, hosts, port):
        yield


async def _check_claims(table: Table) -> None:
    while True:
        with surviving("The requests for seats could not be checked."):
            table.pairing.check_claims()
        await asyncio.sleep(CLAIM_CHECK_SECONDS)


@web.middleware
async def explain_mistakes(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except UserError as mistake:
        return web.json_response({"ok": False, "error": str(mistake)}, status=400)
