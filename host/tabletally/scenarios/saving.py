"""A game's cast as it stands, written as a scenario file. Harm, points and progress are not part of it."""

from collections.abc import Iterator
from contextlib import suppress

import msgspec
import tomlkit
from msgspec.structs import replace

from tabletally.engine.names import clean_name, fold
from tabletally.engine.refusal import Refusal
from tabletally.engine.rules import sheets
from tabletally.engine.ruleset import Ruleset
from tabletally.engine.state import Actor, State, seated
from tabletally.scenarios.cast import Cast, Character, Npc, Progress
from tabletally.scenarios.house_rule import game_and_changes

_HEADER = "A tabletally scenario. It holds the GM's secrets. docs/reference/scenarios.md explains every key."
_LONGEST_INLINE_SHEET = 30  # keys. A longer one might pass the limit on a line


def cast_of(title: str, rules: Ruleset, state: State) -> Cast:
    everyone = sorted(state.with_bench_among_actors().actors.values(), key=lambda actor: actor.id)
    away = [actor for actor in everyone if not (actor.seat or actor.role or actor.is_gm)]
    players = [actor for actor in (*seated(state.actors), *away) if _is_a_character(actor)]
    taken = {fold(actor.name) for actor in everyone} | {fold(t.name) for t in state.board.progress.values()}
    npcs = [
        Npc(actor.name, *_sheet(rules, actor), hidden=actor.hidden, crew=actor.role == "crew")
        for actor in everyone
        if actor.role in ("npc", "crew")
    ]
    ships = [Character(a.name, *_sheet(rules, a)) for a in everyone if a.role == "ship"]
    return Cast(
        title,
        character=tuple(Character(_name(a, taken), *_sheet(rules, a)) for a in players),
        npc=tuple(_counted(npcs)),
        ship=ships[0] if ships else None,
        progress=tuple(
            Progress(track.name, track.size, track.resistance, track.marks, track.hidden)
            for _, track in sorted(state.board.progress.items())
        ),
    )


def as_toml(rules: Ruleset, cast: Cast) -> str:
    game, changes = game_and_changes(rules)
    tables = msgspec.json.decode(msgspec.json.encode(cast))
    for character in (*tables.get("character", ()), *tables.get("npc", ()), tables.get("ship", {})):
        if 0 < len(sheet := character.get("sheet", {})) <= _LONGEST_INLINE_SHEET:
            character["sheet"] = tomlkit.inline_table()
            character["sheet"].update(sheet)
    head = {"title": tables.pop("title"), "ruleset": game}
    return f"# {_HEADER}\n" + tomlkit.dumps({**head, **tables, **({"rules": changes} if changes else {})})


def _is_a_character(player: Actor) -> bool:
    """A seat that nobody has named or given a sheet is only a seat."""
    is_named = player.seat > 0 and player.name != f"Player {player.seat}"
    return bool(is_named or player.sheet or player.focuses or player.character)


def _name(player: Actor, taken: set[str]) -> str:
    """The name on the sheet, unless there is none or someone else has it."""
    with suppress(Refusal):
        name = clean_name(player.character)
        if fold(name) not in taken:
            taken.add(fold(name))
            return name
    return player.name


def _sheet(rules: Ruleset, actor: Actor) -> tuple[tuple[str, ...], dict[str, int]]:
    """Its focuses and its figures. A change of rules may have left some that mean nothing now."""
    keys = sheets.keys_for(rules, actor)
    return actor.focuses if keys else (), {key: actor.sheet[key] for key in keys if key in actor.sheet}


def _counted(npcs: list[Npc]) -> Iterator[Npc]:
    """Guard 1, Guard 2 and Guard 3, if they are alike, become one entry with a count."""
    while npcs:
        first, stem = npcs[0], npcs[0].name.removesuffix(" 1")
        count = 0
        while count < len(npcs) and npcs[count] == replace(first, name=f"{stem} {count + 1}"):
            count += 1
        yield replace(first, name=stem, count=count) if count > 1 else first
        npcs = npcs[max(count, 1) :]
