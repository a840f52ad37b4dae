"""Makes a configuration file say how the table is really wired, and leaves the rest of it alone."""

import difflib
import os
import tomllib
from collections.abc import MutableMapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
import tomlkit
from tomlkit.exceptions import TOMLKitError

from tabletally.config.parts import BUILDS, POD_NAMES, Build, Pod
from tabletally.config.wires import Wires
from tabletally.doctor.findings import Finding, ok, problem
from tabletally.doctor.guided import Observed, say

# TOML tables whose values are already written out, since addresses are easier to read in hexadecimal.
Settings = dict[str, Any]


def is_as_configured(wires: Wires, observed: Observed) -> bool:
    return _pods(wires) == observed.pods and wires.expanders == observed.interrupts


def offer_to_write(wires: Wires, observed: Observed, file: Path, backups: Path) -> Finding:
    try:
        old = file.read_text("utf-8-sig") if file.exists() else ""
        new = rewritten(old, wires, observed)
        say(f"\nThe table is wired differently. These changes to {file} would match it:\n")
        say("\n".join(list(difflib.unified_diff(old.splitlines(), new.splitlines(), lineterm=""))[2:]))
        if not click.confirm(f"\nWrite {file}?", default=False, err=True):
            return problem(
                "configuration", "The table is not wired as configured.", "Rewire it, or accept the changes."
            )
        kept = f" The old one is now {_keep(file, backups)}." if old else ""
        file.write_text(new, "utf-8")  # in place, which keeps its owner and permissions
    except OSError as error:
        return problem(
            "configuration",
            f"Cannot write {error.filename or file}: {error.strerror}.",
            "Make the changes by hand.",
        )
    return ok("configuration", f"Wrote {file}.{kept}")


def rewritten(text: str, wires: Wires, observed: Observed) -> str:
    """Starts from the build that needs the fewest changes, and from the present one if it is as good."""
    settings = min((_settings(build, wires, observed) for build in (wires.build, *BUILDS)), key=_size)

    def edited(document: MutableMapping[str, Any]) -> str:
        section = _table(document, "wires")
        for key, value in settings.items():
            _set(section, key, value)
        return tomlkit.dumps(document)

    # tomlkit keeps comments, but can garble a table that is scattered over the file.
    plain = edited(tomllib.loads(text))
    with suppress(ValueError, TOMLKitError):
        if tomllib.loads(commented := edited(tomlkit.parse(text))) == tomllib.loads(plain):
            return commented
    return plain


def _pods(wires: Wires) -> dict[str, Pod]:
    return {name: Pod(display, wires.keypads.get(name, {})) for name, display in wires.displays.items()}


def _settings(build: Build, wires: Wires, observed: Observed) -> Settings:
    standard = Wires(build=build, driver=wires.driver)
    expected = _pods(standard)
    pods: Settings = {name: {"fitted": "false"} for name in expected}
    for name, pod in observed.pods.items():
        given = _spelled_out(expected[name]) if name in expected else {"address": "0x3c"}
        pods[name] = {key: value for key, value in _spelled_out(pod).items() if given.get(key) != value}
    lines = observed.interrupts.items() - standard.expanders.items()
    return {
        "build": f'"{build}"',
        "interrupts": {f"{at:#x}": str(pin) for at, pin in sorted(lines)},
        "pods": pods,
    }


def _spelled_out(pod: Pod) -> Settings:
    channel, address, driver = pod.display
    return {
        "driver": f'"{driver}"',
        "address": f"{address:#x}",
        "multiplexer": f"{channel.multiplexer:#x}" if channel else '"none"',
        **({"channel": str(channel.number)} if channel else {}),
        **{key: str(pin) if isinstance(pin, int) else f'"{pin}"' for key, pin in pod.keys.items()},
    }


def _size(value: Settings | str) -> int:
    return sum(map(_size, value.values())) if isinstance(value, dict) else 1


def _set(table: MutableMapping[str, Any], key: str, value: Settings | str) -> None:
    """Change as little as possible, so that comments stay where they are."""
    written = _spelling(table, key)
    if not _size(value):
        table.pop(written, None)
    elif isinstance(value, str):
        if table.get(written) != tomlkit.value(value):
            table[written] = tomlkit.value(value)
    else:
        for inner, entry in value.items():
            if _size(entry):
                _set(_table(table, key), inner, entry)
        for stale in [name for name in table[written] if not _size(value.get(name.strip().lower(), {}))]:
            del table[written][stale]


def _table(parent: MutableMapping[str, Any], key: str) -> Any:
    written = _spelling(parent, key)
    if written not in parent:
        parent[written] = tomlkit.inline_table() if key in POD_NAMES else {}
    return parent[written]


def _spelling(table: MutableMapping[str, Any], key: str) -> str:
    return next((name for name in table if name.strip().lower() == key), key)


def _keep(file: Path, folder: Path) -> Path:
    """The service may change its configuration but not add files beside it. The copy may hold a password."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    copy = folder / f"{file.name}.before-doctor"
    with open(copy, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as stream:
        stream.write(file.read_bytes())
    return copy
