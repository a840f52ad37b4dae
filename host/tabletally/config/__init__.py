"""The table's configuration: a TOML file in which every key has a default, and options that override it."""

import re
from pathlib import Path
from typing import Any

import platformdirs

from tabletally.config.camera import CameraConfig
from tabletally.config.mqtt import MqttConfig
from tabletally.config.network import Port
from tabletally.config.parts import Build
from tabletally.config.pixels import PixelsConfig
from tabletally.config.tower import TowerConfig
from tabletally.config.wires import Wires
from tabletally.util.errors import UserError
from tabletally.util.tomlfile import Section, convert, merge, read_toml


class Config(Section, frozen=True):
    table: str | None = None
    data: str | None = None
    ruleset: str | None = None
    scenario: str | None = None
    players: tuple[str, ...] | None = None
    host: str | None = None
    http_port: Port | None = None
    mqtt: MqttConfig = MqttConfig()
    tower: TowerConfig = TowerConfig()
    camera: CameraConfig = CameraConfig()
    pixels: PixelsConfig = PixelsConfig()
    wires: Wires = Wires()

    def __post_init__(self) -> None:
        for key in ("data", "ruleset", "scenario", "host"):
            if getattr(self, key) == "":  # often a script's unset variable, so the default would be a guess
                raise ValueError(f"{key} is empty. Give it a value, or leave it out")
        if self.ruleset and self.scenario:
            raise ValueError("a scenario names its own game. Leave out the ruleset")
        if self.host and not re.fullmatch(r"[\w.:%-]{1,253}", self.host):
            raise ValueError(f"the host {self.host!r} must be a bare address or name, such as 0.0.0.0")
        ports = [port for port in (self.http_port, self.mqtt.port, self.mqtt.ws_port) if port]
        if len(set(ports)) < len(ports):
            raise ValueError("the pages, MQTT and its WebSockets cannot share a port")
        if self.table is not None and not re.fullmatch(r"[\w-]{1,40}", self.table, re.ASCII):
            raise ValueError(f"the table id {self.table!r} must be 1 to 40 letters, digits, - or _")
        if self.mqtt.broker and not self.table:
            raise ValueError("--broker needs --table ID, so that tables on one broker stay apart")

    @property
    def table_id(self) -> str:
        return self.table or "table"

    def listening_host(self, *, sim: bool) -> str:
        return self.host or ("127.0.0.1" if sim else "0.0.0.0")

    def data_folder(self, *, sim: bool = False, under: Path | None = None) -> Path:
        """`under` is for another user's table, such as the service's on a Pi."""
        under = under or platformdirs.user_data_path("tabletally", appauthor=False)
        default = under / ("sim" if sim else "table")
        return _with_home(self.data) if self.data else default


def load_config(file: Path | None, *, usual_build: Build = "standard", **options: Any) -> Config:
    """Read `file`, then lay over it the options that are not None. A section's options come as a dict."""
    written, given = {}, _given(options)
    if file is not None:
        _anchor_paths(written := read_toml(file, Config), file.parent)
    source = "Options" if file is None else f"{file}, with the options" if given else str(file)
    if "ruleset" in given or "scenario" in given:  # either one replaces the file's choice of game
        written = {key: value for key, value in written.items() if key not in ("ruleset", "scenario")}
    settings = merge(written, given)
    if isinstance(wires := settings.setdefault("wires", {}), dict) and "pods" not in wires:
        wires.setdefault("build", usual_build)
    return convert(settings, Config, source=source)


def _anchor_paths(written: dict[str, Any], folder: Path) -> None:
    """A service's working folder is anyone's guess, so a file's paths are relative to that file."""
    mqtt, wires = written.get("mqtt"), written.get("wires")
    own = [(written, key) for key in ("data", "ruleset", "scenario")]
    for section, key in (*own, (mqtt, "ca_file"), (wires, "board")):
        if not isinstance(section, dict) or not isinstance(path := section.get(key), str):
            continue
        is_built_in = key in ("ruleset", "scenario", "board") and re.fullmatch(r"[\w -]+", path)
        if path and not is_built_in:
            section[key] = str(folder / _with_home(path))


def _with_home(path: str) -> Path:
    try:
        return Path(path).expanduser()
    except RuntimeError:
        raise UserError(f"{path}: no user has that home folder. Your own is ~/") from None


def _given(options: dict[str, Any]) -> dict[str, Any]:
    given = {key: _given(value) if isinstance(value, dict) else value for key, value in options.items()}
    return {key: value for key, value in given.items() if value not in (None, {})}
