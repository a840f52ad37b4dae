"""A story for people and programs to read afterwards: its log, its totals and its recap."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from tabletally.devices import access_file
from tabletally.recap import all_stories, log, page
from tabletally.recap.story import Story, find_game
from tabletally.storage import database
from tabletally.storage.journal import JournalReader
from tabletally.table.slots import stored_cast
from tabletally.util.errors import UserError

FORMATS: dict[str, Callable[[Story], Iterator[str]]] = {
    "csv": log.as_csv,
    "json": log.as_json,
    "html": page.as_html,
}


def export(folder: Path, form: str, game: int | None = None, story: int | None = None) -> Iterator[str]:
    """A story of a game, in pieces. Safe while the table runs; one thread must take all the pieces."""
    with _one_moment(folder) as reader:
        yield from FORMATS[form](Story(reader, game, story))


def export_all(folder: Path) -> Iterator[str]:
    """A CSV row for each story of each game. It is as safe as `export`."""
    table = access_file.read(folder / access_file.FILE_NAME).table
    with _one_moment(folder) as reader:
        yield from all_stories.as_csv(reader, table)


def export_scenario(folder: Path, game: int | None = None) -> str:
    """The game's cast as it stands. It is as safe as `export`."""
    from tabletally.scenarios import read_upload
    from tabletally.scenarios.saving import as_toml, cast_of

    with _one_moment(folder) as reader:
        found = find_game(reader, game)
        rules, began = reader.rules(found.id), stored_cast(reader, found.id)
        text = as_toml(rules, cast_of(began.title if began else found.name, rules, reader.latest(found.id)))
    try:  # a game can hold more than a scenario, and the day that it is needed is too late to learn that
        read_upload("scenario", text.encode())
    except UserError as error:
        cause = str(error).removeprefix("scenario.toml: ")
        raise UserError(f"{found.name} cannot be saved as a scenario. {cause}") from None
    return text


@contextmanager
def _one_moment(folder: Path) -> Iterator[JournalReader]:
    """Every pass over the log sees the same play."""
    with closing(JournalReader(folder / database.FILE_NAME)) as reader:
        reader.connection.execute("BEGIN")
        yield reader
