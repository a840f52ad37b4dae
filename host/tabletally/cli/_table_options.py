"""The options that `run` and `sim` share, and how both begin."""

import signal
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from tabletally.cli._options import (
    PORT,
    config_option,
    data_option,
    players_option,
    ruleset_option,
    scenario_option,
)
from tabletally.config import Config, load_config
from tabletally.config.camera import require_camera_extra

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = (
    ruleset_option,
    scenario_option,
    players_option,
    config_option,
    data_option,
    click.option("--table", metavar="ID", help="The table's name in MQTT topics. Default: table."),
    click.option(
        "--host", metavar="ADDRESS", help="Where to listen. Default: everywhere; for sim, loopback."
    ),
    click.option("--http-port", type=PORT, metavar="PORT", help="Default: 8020, or another if it is taken."),
    click.option("--mqtt-port", type=PORT, metavar="PORT", help="Default: 1883, or another."),
    click.option("--mqtt-ws-port", type=PORT, metavar="PORT", help="Default: 9001, or another."),
    click.option("--broker", metavar="mqtt[s]://HOST:PORT", help="Use this broker instead of starting one."),
    click.option("--tower", metavar="PORT", help="The dice tower: a device path or a pyserial URL."),
    click.option(
        "--camera", metavar="DEVICE", help="Reads dice: a webcam's number or path, pi, or for sim, drawn."
    ),
    click.option("--no-browser", is_flag=True, help="Do not open a page."),
)


def table_options(command: F) -> F:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def prepare_to_start(
    config_file: Path | None,
    mqtt_port: int | None,
    mqtt_ws_port: int | None,
    broker: str | None,
    tower: str | None,
    camera: str | None,
    **options: Any,
) -> Config:
    mqtt = {"port": mqtt_port, "ws_port": mqtt_ws_port, "broker": broker}
    config = load_config(config_file, mqtt=mqtt, tower={"port": tower}, camera={"device": camera}, **options)
    if config.camera.name:
        require_camera_extra()
    # Until the table is up: a KeyboardInterrupt can be lost among imports, and a kill harms nothing.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return config
