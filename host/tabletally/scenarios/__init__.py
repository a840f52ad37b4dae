"""A scenario is one file: the game, ready-made characters, NPCs, a ship and progress tracks."""

from functools import cache
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from tabletally import rulesets
from tabletally.engine.names import clean_label
from tabletally.engine.ruleset import Ruleset
from tabletally.scenarios.cast import Cast, Scenario
from tabletally.scenarios.opening import opening_of
from tabletally.util.errors import UserError, suggest
from tabletally.util.tomlfile import convert, read_toml, uploaded

FORMAT = 1

_FOLDER = Path(__file__).parent


class ScenarioFile(Cast, frozen=True, kw_only=True):
    format: Literal[1] = 1
    ruleset: str
    rules: Ruleset | None = None  # only the changes, which are checked once they lie over the game


@cache
def shipped() -> dict[str, str]:
    """The title of each scenario that comes with the table, by name."""
    return {file.stem: read_toml(file)["title"] for file in sorted(_FOLDER.glob("*.toml"))}


def load(name_or_file: str) -> Scenario:
    return read(file_of(name_or_file))


def file_of(name_or_file: str) -> Path:
    if (name := name_or_file.strip().lower()) in shipped():
        return _FOLDER / f"{name}.toml"
    try:
        file = Path(name_or_file).expanduser()
        found = bool(name) and (file.exists() or name.endswith(".toml"))
    except (OSError, RuntimeError, ValueError):  # too long, an unknown ~user, a null character
        found = False
    if not found:
        advice = suggest(name, shipped())
        raise UserError(f"There is no scenario or file called {name_or_file[:200]!r}. {advice}")
    return file


def load_shipped(name: str) -> Scenario:
    """A name from a page is never a file."""
    if name not in shipped():
        raise UserError(f"There is no scenario called {name[:40]!r}. {suggest(name, shipped())}")
    return load(name)


def read(file: Path) -> Scenario:
    """All of it is checked, by setting it up once."""
    if not (tables := read_toml(file, ScenarioFile, newest_format=FORMAT)):
        raise UserError(f'{file} is empty. A scenario begins with a line such as: ruleset = "sta2e"')
    for key in ("character", "npc", "progress"):
        if isinstance(tables.get(key), dict):
            raise UserError(f"{file}: {key}: begin each one with two brackets, as [[{key}]].")
    if isinstance(tables.get("ship"), list):
        raise UserError(f"{file}: ship: there is only one, so begin it with one bracket, as [ship].")
    changes = tables.pop("rules", {})
    written = convert(tables, ScenarioFile, source=str(file))
    cast = Cast(*(getattr(written, key) for key in Cast.__struct_fields__))
    try:
        scenario = Scenario(_rules(written.ruleset, changes), cast)
        opening_of(scenario)
    except UserError as error:
        raise UserError(f"{file}: {error}") from None
    return scenario._replace(cast=replace(cast, title=clean_label(cast.title)))


def read_upload(name: str, content: bytes) -> Scenario:
    with uploaded(name, content, "scenario") as file:
        return read(file)


def _rules(game: str, changes: object) -> Ruleset:
    games = rulesets.built_in()
    if (name := game.lower()) not in games:
        raise UserError(
            f"ruleset: {game[:40]!r} is not a built-in game. {suggest(name, games)} "
            "A house rule's changes go under [rules]."
        )
    if not isinstance(changes, dict):
        raise UserError("rules: write a house rule's changes as a table, under [rules].")
    if "extends" in changes:
        raise UserError("rules.extends: leave it out. The key `ruleset`, at the top, names the game.")
    return rulesets.with_changes(name, changes, "rules") if changes else rulesets.load(name)
