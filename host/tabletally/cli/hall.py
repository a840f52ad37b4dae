"""`tabletally hall`: one page that shows every table on a broker."""

import asyncio
import secrets
import signal
from contextlib import suppress
from pathlib import Path

import click

from tabletally.cli._options import PORT, config_option
from tabletally.config import load_config
from tabletally.config.mqtt import MqttConfig
from tabletally.config.network import host_and_port


@click.command("hall")
@click.option("--broker", metavar="mqtt[s]://HOST:PORT", help="The broker that the tables share.")
@config_option
@click.option("--host", default="127.0.0.1", metavar="ADDRESS", help="Where to listen. Default: loopback.")
@click.option("--http-port", type=PORT, default=8030, metavar="PORT", help="Default: 8030.")
def command(broker: str | None, config_file: Path | None, host: str, http_port: int) -> None:
    """Serve one read-only page of every table on a broker."""
    config = load_config(config_file, table="hall", host=host, mqtt={"broker": broker})
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        asyncio.run(_serve(config.mqtt, host, http_port))


async def _serve(config: MqttConfig, host: str, port: int) -> None:
    from tabletally.app.address import address_for
    from tabletally.hall.server import serve_hall

    key = secrets.token_urlsafe(16)
    async with serve_hall(config, host, port, key):
        click.echo(f"The hall is at http://{host_and_port(address_for(host), port)}/#{key}")
        await asyncio.Event().wait()
