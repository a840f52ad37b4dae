"""Starts the parts in the order that players need them: journal, keys, MQTT and dice, and then pages."""

import asyncio
import logging
import signal
import sys
import time
from importlib import import_module
from pathlib import Path

from tabletally.app import banner
from tabletally.app.browser import show_running_table
from tabletally.app.event_loop import new_loop
from tabletally.app.pod_loop import serve_pods
from tabletally.app.run import Run
from tabletally.pi import power, systemd
from tabletally.storage.missing_play import Loss
from tabletally.table.opening import open_table
from tabletally.table.table import Table
from tabletally.util.background import in_background
from tabletally.util.errors import UserError
from tabletally.util.files import FolderInUse

OTHER_TABLE_SECONDS = 30.0  # for one that is itself still starting, or is stopping
# A press gives up the interpreter at each write. By default a busy thread would then keep it for 5 ms.
THREAD_TURN_SECONDS = 0.0005

log = logging.getLogger(__name__)


def serve(run: Run) -> None:
    """Runs the table until it is told to stop."""
    sys.setswitchinterval(THREAD_TURN_SECONDS)
    with asyncio.Runner(loop_factory=new_loop) as runner:
        runner.run(_open_and_serve(run))


async def _open_and_serve(run: Run) -> None:
    config, folder = run.config, run.config.data_folder(sim=run.simulator is not None)
    defers = run.opens_browser and not run.simulator  # to a table that is running already
    patience = time.monotonic() + OTHER_TABLE_SECONDS
    async with in_background(systemd.feed_watchdog()):
        while not run.stopping.is_set():
            run.closing.clear()
            try:
                with open_table(folder, config.ruleset, config.players, scenario=config.scenario) as table:
                    banner.note_kept_game(table, config.ruleset, config.players)
                    banner.note_unused_scenario(table, config.scenario)
                    _stop_on_signals(run)
                    await _serve(table, run)
            except FolderInUse:
                if not defers or time.monotonic() > patience:
                    raise
                if _show_other_table(folder, run):
                    return
                await asyncio.sleep(0.2)
            except Loss as loss:
                if run.simulator or (sys.stdin.isatty() and not run.opens_browser):
                    raise  # someone is there to read the message
                if defers and _show_other_table(folder, run):
                    return
                _stop_on_signals(run)
                await _rescue(folder, loss, run)
            await _do_while_closed(run)


async def _serve(table: Table, run: Run) -> None:
    with serve_pods(table, run.config.wires, run.pods, power.shut_down if run.is_pi_service else None):
        # These are half of all the imports, and the keys work meanwhile. MQTT does not wait for the slowest.
        web_server = asyncio.create_task(asyncio.to_thread(import_module, "aiohttp.web"))
        await asyncio.to_thread(import_module, "tabletally.app.services")
        from tabletally.app.services import serve_services

        async with serve_services(table, run.config, run.host, run.simulator) as services:
            await web_server
            await asyncio.to_thread(import_module, "tabletally.app.pages")
            from tabletally.app.pages import serve_pages

            async with serve_pages(table, run, services):
                systemd.notify_ready()
                await run.closing.wait()


async def _rescue(folder: Path, loss: Loss, run: Run) -> None:
    from tabletally.app.rescue import offer_rescue

    async def serve_page() -> None:
        await asyncio.to_thread(
            import_module, "tabletally.app.routes.rescue"
        )  # the pods can choose meanwhile
        from tabletally.app.routes.rescue import serve_rescue_page

        try:
            async with serve_rescue_page(run, folder, loss):
                await asyncio.Event().wait()
        except UserError as error:
            log.warning("%s", error)

    async with in_background(serve_page()):
        await offer_rescue(folder, loss, run.pods, run.config.wires.glitch_ms / 1000, run.closing)


async def _do_while_closed(run: Run) -> None:
    job, run.while_closed = run.while_closed, None
    if job:
        try:
            run.outcome = await asyncio.to_thread(job)
        except (UserError, OSError) as error:
            run.outcome = f"Nothing was restored. {error}"
        log.warning("%s", run.outcome or "Starting with no games.")


def _show_other_table(folder: Path, run: Run) -> bool:
    if shown := show_running_table(folder, run.host):
        log.info("The table is running already, so its page has been opened.")
    return shown


def _stop_on_signals(run: Run) -> None:
    loop = asyncio.get_running_loop()

    def stop(*_: object) -> None:
        if not loop.is_closed():
            loop.call_soon_threadsafe(run.stop)

    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        if hasattr(signal, name):  # each system lacks one, and Windows has no loop.add_signal_handler
            signal.signal(getattr(signal, name), stop)
