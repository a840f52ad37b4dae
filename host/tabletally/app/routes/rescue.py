"""The page that stands in for all the others while saved play is missing, and offers the ways to go on."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import NoReturn

from aiohttp import web

from tabletally.app.routes.opening import Opening
from tabletally.app.routes.restoring import Restoring, described
from tabletally.app.run import Run
from tabletally.config.network import DEFAULT_HTTP_PORT
from tabletally.devices.access import Access
from tabletally.devices.admission import Admission
from tabletally.devices.listening_ports import choose_port
from tabletally.devices.seating import Seating
from tabletally.storage.missing_play import Loss
from tabletally.util.errors import Refused, UserError
from tabletally.web.server import explain_mistakes
from tabletally.web.site import listen, new_site, page
from tabletally.web.websocket import open_socket


@asynccontextmanager
async def serve_rescue_page(run: Run, folder: Path, loss: Loss) -> AsyncIterator[None]:
    access = Access(folder)
    admission = Admission(access, Seating(access, _no_game), time.monotonic)
    opening, restoring = Opening(access, admission), Restoring(run, folder, admission)

    async def health(_request: web.Request) -> web.Response:
        return web.json_response({"ok": False, "error": loss.headline}, status=503)

    async def live(request: web.Request) -> web.StreamResponse:
        """A page that was open already keeps trying, and comes back by itself."""
        async with open_socket(request) as socket:
            await socket.hello()
            raise Refused("rescue", f"{loss.headline}. The GM can reload their page to choose how to go on.")
        return socket.response

    async def describe(request: web.Request) -> web.Response:
        restoring.require_authority(request)
        ways = [{"name": way.name, "contents": way.contents and described(way.contents)} for way in loss.ways]
        cause = str(loss).partition("\n")[0].replace(" seq ", " step ")
        if loss.shown_seq and f" step {loss.shown_seq} " not in cause:
            cause += f" The table had shown play up to step {loss.shown_seq}."
        return web.json_response(
            {"headline": loss.headline, "cause": cause, "ways": ways, "outcome": run.outcome}
        )

    async def choose(request: web.Request) -> web.Response:
        restoring.require_authority(request)
        way = next((way for way in loss.ways if way.name == request.query.get("way")), None)
        if way is None:
            raise UserError("That is not one of the ways to go on.")

        def take() -> str:
            way.take()
            return f"Playing on from {described(way.contents)}." if way.contents else ""

        await restoring.close_table_for(take, request, response := web.json_response({"ok": True}))
        return response

    site = new_site(lambda: access.address)
    site.middlewares.append(explain_mistakes)
    site.add_routes([web.get(path, page("rescue")) for path in ("/", "/gm", "/screen")])
    site.add_routes([web.get("/health", health), web.get("/live", live)])
    site.add_routes([web.get("/api/rescue", describe), web.post("/api/rescue", choose)])
    site.add_routes([*opening.routes(), *restoring.routes()])
    port = choose_port(access, "http", run.host, run.config.http_port, DEFAULT_HTTP_PORT)
    async with listen(site, [run.host], port):
        opening.open_first_page(run, port)
        yield


def _no_game() -> NoReturn:
    raise Refused("rescue", "There is no game to join yet.")
