"""Serves the table's pages, on a free port, and says where they are."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from tabletally.app import banner
from tabletally.app.services import Services
from tabletally.app.simulator import Simulator
from tabletally.config import Config
from tabletally.config.network import DEFAULT_HTTP_PORT
from tabletally.devices.listening_ports import choose_port, is_free
from tabletally.table.table import Table
from tabletally.util.errors import UserError
from tabletally.web.server import Routes, serve_web


@asynccontextmanager
async def serve_pages(
    table: Table, config: Config, host: str, services: Services, simulator: Simulator | None
) -> AsyncIterator[None]:
    routes = _simulator_routes(table, simulator) if simulator else None
    camera = services.camera.view if services.camera else None
    async with AsyncExitStack() as stack:
        while True:
            port = choose_port(table.access, "http", host, config.http_port, DEFAULT_HTTP_PORT)
            try:
                await stack.enter_async_context(
                    serve_web(table, host, port, mqtt=services.mqtt, local_routes=routes, camera=camera)
                )
                break
            except UserError:
                if is_free(host, port):  # otherwise a table that started with us has just taken it
                    raise
        page = f"http://127.0.0.1:{port}/sim"
        banner.announce(table, services.mqtt.describe(), simulator=page if simulator else None)
        if simulator and simulator.open_page:
            simulator.open_page(page)
        yield


def _simulator_routes(table: Table, simulator: Simulator) -> Routes:
    from tabletally.sim import routes

    parts = simulator.wires, simulator.tower, simulator.camera
    return lambda broadcaster: routes.Simulator(table, broadcaster, *parts).routes()
