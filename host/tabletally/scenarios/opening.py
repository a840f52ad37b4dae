"""The state in which a scenario begins. It is set up by a GM's commands, and so keeps to their limits."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from msgspec.structs import replace

from tabletally.engine.decide import decide, opening
from tabletally.engine.draft import Draft
from tabletally.engine.entry import Entry, apply, no_history
from tabletally.engine.language.commands import Sheet
from tabletally.engine.language.parser import parse
from tabletally.engine.language.tokenizer import escape, whole_number
from tabletally.engine.logins import GM_LOGIN
from tabletally.engine.names import (
    DEFAULT_SEATS,
    bare,
    clean_label,
    clean_name,
    fold,
    numbered_players,
    split_names,
)
from tabletally.engine.refusal import Refusal
from tabletally.engine.rules import people, sheets
from tabletally.engine.ruleset import MAX_AMOUNT, MAX_PLAYERS, Ruleset
from tabletally.engine.state import GM, State
from tabletally.scenarios.cast import Cast, Character, Npc, Progress, Scenario
from tabletally.util.errors import UserError

MAX_CHARACTERS = 80  # a game remembers 100 players, and some must still be able to join


def opening_of(scenario: Scenario, players: Sequence[str] | None = None, seq: int = 0) -> State:
    """The characters take the seats in order, and any that are left over wait as players who are away.

    Without `players`, each has a seat under their own name. A mistake is a UserError that names its key.
    """
    rules, cast = scenario
    with _blaming("title"):
        clean_label(cast.title)
    if len(cast.character) > MAX_CHARACTERS:
        raise UserError(f"character: a scenario has at most {MAX_CHARACTERS} characters.")
    _check_names(cast)
    with _blaming("players"):
        empty = opening(rules, seat_names(cast) if players is None else players, seq)
    setting_up = _SettingUp(rules, empty)
    for number, character in enumerate(cast.character, 1):
        setting_up.add_character(character, number)
    for number, npc in enumerate(cast.npc, 1):
        with _blaming(f"npc[{number}].count"):
            parse(f"npc add Guard count={npc.count}")
        setting_up.add(_npc_command(npc), npc, f"npc[{number}]")
    if cast.ship:
        setting_up.add(f"ship add {_quoted(cast.ship.name)}", cast.ship, "ship")
    for number, track in enumerate(cast.progress, 1):
        setting_up.add_progress(track, f"progress[{number}]")
    return setting_up.state


def seat_names(cast: Cast, count: int | None = None) -> list[str]:
    """Each seat is called after its character, as far as they go."""
    names = [character.name for character in cast.character]
    if count is None:
        count = min(len(names), MAX_PLAYERS) or DEFAULT_SEATS
    taken = {fold(each.name) for each in (*cast.character, *cast.npc, *filter(None, [cast.ship]))}
    numbered = numbered_players(count + len(taken))[len(names) :]
    return [*names, *(name for name in numbered if fold(name) not in taken)][:count]


class _SettingUp:
    """Nothing that it does takes a seq, or leaves anything to undo."""

    def __init__(self, rules: Ruleset, state: State) -> None:
        self._rules, self.state = rules, state

    def add_character(self, character: Character, seat: int) -> None:
        place, name = f"character[{seat}]", clean_name(character.name)
        draft = self._draft(GM)
        if (actor := next((each for each in draft.actors.values() if each.seat == seat), None)) is None:
            with _blaming(f"{place}.name"):
                people.require_unused(draft, name)
                actor = people.newcomer(draft, name)
        actor.character = name
        self._keep(draft.entry("join", ""))
        self._give_sheet(actor.id, character, place)

    def add(self, command: str, character: Character, place: str) -> None:
        last = self.state.board.last_player_id
        with _blaming(place):
            self._play(command)
        for key in range(last + 1, self.state.board.last_player_id + 1):
            self._give_sheet(key, character, place)

    def add_progress(self, track: Progress, place: str) -> None:
        options = {"size": "", "resistance": f"resistance={track.resistance}"}
        if track.marks:
            options["marks"] = f"marks={','.join(map(str, track.marks))}"
        for key, option in options.items():
            with _blaming(f"{place}.{key}"):
                parse(f"progress add Track {track.size} {option}")
        words = [*options.values(), "hidden" if track.hidden else ""]
        with _blaming(f"{place}.name"):
            name = clean_name(track.name)
        with _blaming(place):
            self._play(f"progress add {_quoted(name)} {track.size} {' '.join(words)}")

    def _give_sheet(self, actor: int, character: Character, place: str) -> None:
        figures = _figures(character.sheet, f"{place}.sheet")
        try:
            if figures:  # in one command, since a maximum may follow from several ratings
                self._sheet(actor, figures)
        except Refusal as refusal:
            for key, figure in figures.items():
                with _blaming(f"{place}.sheet.{key}"):
                    self._sheet(actor, {key: figure})
            raise UserError(f"{place}.sheet: {refusal.message}") from None
        for number, focus in enumerate(character.focuses, 1):
            if len(split_names(focus)) > 1:
                raise UserError(
                    f"{place}.focuses[{number}]: a focus cannot have a comma. "
                    'If these are several, give each its own quotes, as in ["Knives", "Old debts"].'
                )
        if character.focuses:
            with _blaming(f"{place}.focuses"):
                self._sheet(actor, {}, ",".join(character.focuses))

    def _sheet(self, actor: int, figures: Mapping[str, int | None], focuses: str | None = None) -> None:
        """Not as text, which a full sheet is too long for, nor by `as`, which reaches nobody who is away."""
        values = {key: figure for key, figure in figures.items() if figure is not None}
        automatic = tuple(key for key in figures if key not in values)
        command = Sheet("sheet", values, focuses, character=None, new=False, automatic=automatic)
        draft = self._draft(actor)
        self._keep(draft.entry("sheet", sheets.sheet(draft, command)))

    def _play(self, text: str) -> None:
        self._keep(decide(self._rules, self.state, no_history, GM_LOGIN, parse(text)))

    def _draft(self, actor: int) -> Draft:
        found = self.state.actors.get(actor) or self.state.bench[actor]
        return Draft(self._rules, self.state, found, no_history)

    def _keep(self, entry: Entry) -> None:
        deltas = tuple(delta for delta in entry.deltas if delta.field not in ("last_step", "player_acted_at"))
        self.state = apply(self.state, replace(entry, seq=self.state.seq, deltas=deltas))


@contextmanager
def _blaming(key: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        # Whoever wrote the file typed no command.
        cause = "it is far too long." if refusal.code == "too-long" else refusal.message
        raise UserError(f"{key}: {cause.partition(' Write: ')[0]}") from None


def _check_names(cast: Cast) -> None:
    first: dict[str, str] = {}
    named = [(f"character[{n}]", each) for n, each in enumerate(cast.character, 1)]
    named += [(f"npc[{n}]", each) for n, each in enumerate(cast.npc, 1)]
    for place, each in [*named, *([("ship", cast.ship)] if cast.ship else [])]:
        with _blaming(f"{place}.name"):
            name = clean_name(each.name)
        is_numbered = isinstance(each, Npc) and each.count != 1
        if not is_numbered and first.setdefault(fold(name), place) != place:
            raise UserError(f"{place}.name: {first[fold(name)]} is called {name} too.")


def _npc_command(npc: Npc) -> str:
    words = ["npc add", _quoted(npc.name)]
    if npc.count != 1:
        words.append(f"count={npc.count}")
    if npc.hidden:
        words.append("hidden")
    if npc.crew:
        words.append("crew")
    return " ".join(words)


def _figures(sheet: Mapping[str, object], place: str) -> dict[str, int | None]:
    """None stands for "auto"."""
    figures: dict[str, int | None] = {}
    spellings: dict[str, str] = {}
    for key, value in sheet.items():
        if key in ("name", "focuses") or not re.fullmatch(r"[\w -]{1,60}", key):
            raise UserError(f"{place}: {key[:40]!r} is not the key of a rating or a track.")
        if spellings.setdefault(bare(key), key) != key:
            raise UserError(f"{place}.{key} is given twice, in different spellings")
        if isinstance(value, bool) or not isinstance(value, int | str):
            raise UserError(f"{place}.{key}: it must be a whole number.")
        with _blaming(f"{place}.{key}"):
            is_automatic = str(value).strip().lower() == "auto"
            figures[key] = None if is_automatic else whole_number(str(value), "It", 0, MAX_AMOUNT)
    return figures


def _quoted(text: str) -> str:
    return f'"{escape(text)}"'
