"""Starts the parts in the order that players need them: journal, keys, MQTT and dice, and then pages."""

import asyncio
import signal
import sys
from importlib import import_module

from tabletally.app import banner
from tabletally.app.event_loop import new_loop
from tabletally.app.pod_loop import serve_pods
from tabletally.app.rescue import offer_rescue
from tabletally.app.simulator import Simulator
from tabletally.backends.pod_backend import PodBackend
from tabletally.config import Config
from tabletally.pi import power, systemd
from tabletally.storage.missing_play import Loss
from tabletally.table.opening import open_table
from tabletally.table.table import Table
from tabletally.util.background import in_background


def serve(config: Config, pods: PodBackend, simulator: Simulator | None = None) -> None:
    """Runs the table until it is told to stop."""
    with asyncio.Runner(loop_factory=new_loop) as runner:
        runner.run(_open_and_serve(config, pods, simulator))


async def _open_and_serve(config: Config, pods: PodBackend, simulator: Simulator | None) -> None:
    folder, stopping = config.data_folder(sim=simulator is not None), asyncio.Event()
    async with in_background(systemd.feed_watchdog()):
        while not stopping.is_set():
            try:
                with open_table(folder, config.ruleset, config.players) as table:
                    banner.note_kept_game(table, config.ruleset, config.players)
                    _stop_on_signals(stopping)
                    await _serve(table, config, pods, simulator, stopping)
            except Loss as loss:
                if simulator or sys.stdin.isatty():  # someone is there to read the message
                    raise
                _stop_on_signals(stopping)
                await offer_rescue(folder, loss, pods, config.wires.glitch_ms / 1000, stopping)


async def _serve(
    table: Table, config: Config, pods: PodBackend, simulator: Simulator | None, stopping: asyncio.Event
) -> None:
    host = config.listening_host(sim=simulator is not None)
    shut_down = power.shut_down if not simulator and power.can_shut_down() else None
    with serve_pods(table, config.wires, pods, shut_down):
        # These are half of all the imports, and the keys work meanwhile. MQTT does not wait for the slowest.
        web_server = asyncio.create_task(asyncio.to_thread(import_module, "aiohttp.web"))
        await asyncio.to_thread(import_module, "tabletally.app.services")
        from tabletally.app.services import serve_services

        async with serve_services(table, config, host, simulator) as services:
            await web_server
            await asyncio.to_thread(import_module, "tabletally.app.pages")
            from tabletally.app.pages import serve_pages

            async with serve_pages(table, config, host, services, simulator):
                systemd.notify_ready()
                await stopping.wait()


def _stop_on_signals(stopping: asyncio.Event) -> None:
    loop = asyncio.get_running_loop()

    def stop(*_: object) -> None:
        if not loop.is_closed():
            loop.call_soon_threadsafe(stopping.set)

    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):  # Windows has no SIGHUP, and no loop.add_signal_handler
            signal.signal(getattr(signal, name), stop)
