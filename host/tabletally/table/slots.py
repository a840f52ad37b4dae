"""What a convention's next slot takes from the last game, and what it is called."""

import time
from contextlib import suppress
from typing import NamedTuple

import msgspec

from tabletally.engine.decide import opening
from tabletally.engine.names import MAX_NAME, numbered_players
from tabletally.engine.ready_made_characters import is_same_game, with_characters
from tabletally.engine.ruleset import Ruleset
from tabletally.engine.state import State
from tabletally.scenarios.cast import Cast, Scenario
from tabletally.scenarios.opening import opening_of, seat_names
from tabletally.storage.database import reporting_damage
from tabletally.storage.journal import Game, JournalReader
from tabletally.util.errors import UserError


class Slot(NamedTuple):
    opening: State
    cast: Cast | None


def next_slot(journal: JournalReader, last: Game, rules: Ruleset, player_count: int, seq: int) -> Slot:
    """A scenario returns to its opening. Any other game hands on its characters as they are now."""
    last_rules = journal.rules(last.id)
    if (cast := stored_cast(journal, last.id)) and is_same_game(rules, last_rules):
        with suppress(UserError):  # the rules have changed so much that it no longer fits
            return Slot(opening_of(Scenario(rules, cast), seat_names(cast, player_count), seq), cast)
    empty = opening(rules, numbered_players(player_count), seq)
    return Slot(with_characters(rules, empty, last_rules, journal.latest(last.id)), None)


def stored_cast(journal: JournalReader, game: int) -> Cast | None:
    with reporting_damage(journal.file):
        return msgspec.convert(journal.scenario(game), Cast | None)


def dated(title: str, number: int) -> str:
    """By the table's clock. `number` tells apart those that begin in one minute."""
    ending = time.strftime(" %Y-%m-%d %H:%M") + (f" ({number})" if number > 1 else "")
    return title[: MAX_NAME - len(ending)].rstrip() + ending
