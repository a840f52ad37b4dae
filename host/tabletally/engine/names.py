"""Players' names: which are allowed, and how one is found however it was typed."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import TypeVar

from tabletally.engine.logins import GM_LOGIN, seat_of
from tabletally.engine.refusal import Refusal
from tabletally.engine.state import GM, Actor, Progress, State, seated

MAX_NAME = 40
DEFAULT_SEATS = 4
T = TypeVar("T")
Named = Actor | Progress

_RESERVED = re.compile(r"gm|threat|seat\d+|@\d+")
# Control codes, bytes that were not UTF-8, and overrides that would reverse the text around a name.
UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069\ufffe\uffff]")
# Variation selectors, fillers and blanks. Whatever Unicode calls a format character is invisible too.
_INVISIBLE = re.compile(
    "[\u034f\u115f\u1160\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)
_LOOK_ALIKES = str.maketrans(
    "‘’‚‛ʼʻʹ`´′" + "“”„‟″" + "‐‑‒–—―−" + "аевкмнорстухіјѕ" + "αβεζηικμνορτυχ",
    "''''''''''" + '"""""' + "-------" + "aebkmhopctyxijs" + "abezhikmnoptyx",
)


class NobodyCalled(Refusal):
    def __init__(self, name: str, message: str) -> None:
        super().__init__("unknown-player", message, "Empty seat")
        self.name = name


@lru_cache(maxsize=512)
def fold(name: str) -> str:
    """The same for names that look alike, in capitals or in small letters."""
    visible = "".join(c for c in _INVISIBLE.sub("", name) if unicodedata.category(c) != "Cf")
    return _spelling(visible.translate(_LOOK_ALIKES)).translate(_LOOK_ALIKES)


def bare(name: str) -> str:
    """Only its letters and digits, so that Big Guns and big-guns are the same."""
    return "".join(filter(str.isalnum, fold(name)))


def same_spelling(one: str, other: str) -> bool:
    return _spelling(one) == _spelling(other)


def called(written: str, among: Iterable[T], name_of: Callable[[T], str]) -> list[T]:
    """Those with that name. Of stored names that look alike, the exact spelling wins."""
    alike = [each for each in among if fold(name_of(each)) == fold(written)]
    return (len(alike) > 1 and [each for each in alike if same_spelling(name_of(each), written)]) or alike


def split_names(text: str) -> list[str]:
    """A list of players as a person types it, with the comma of any script."""
    return [name for name in re.split("[,，﹐、﹑､،\n]", text) if fold(name)]


def clean_label(written: str) -> str:
    """Text that a person chose to call something, tidied."""
    label = " ".join(unicodedata.normalize("NFC", written).split())
    if len(label) > MAX_NAME:
        raise Refusal("bad-name", f"A name is at most {MAX_NAME} characters; this has {len(label)}.")
    if UNSAFE.search(label):
        raise Refusal("bad-name", f"The name {label!a} has a character that cannot be shown.")
    if all(unicodedata.category(character)[0] in "CZ" for character in fold(label)):
        raise Refusal("bad-name", "A name cannot be blank.")
    return label


def clean_name(written: str) -> str:
    name = clean_label(written)
    if _RESERVED.fullmatch(fold(name)):
        raise Refusal("bad-name", f"{name} cannot be a name, since it stands for the GM, Threat or a seat.")
    return name


def numbered_players(count: int) -> list[str]:
    return [f"Player {seat}" for seat in range(1, count + 1)]


def reference(player_id: int) -> str:
    """Stands for a name in a command, and means the same player after a rename or a change of seat."""
    return f"@{player_id}"


def find_actor(actors: Mapping[int, Actor], name: str) -> Actor:
    """The GM, a seated player, an NPC or the ship, by login, `reference` or name."""
    wanted = _spelling(name)
    if seat := seat_of(wanted):
        found = [actor for actor in actors.values() if actor.seat == seat]
    elif wanted == GM_LOGIN:
        found = [actors[GM]]
    else:
        present = [actor for actor in actors.values() if actor.is_present]
        found = [actor for actor in present if reference(actor.id) == wanted]
        found = found or called(name, present, lambda actor: actor.name)
    if actor := only_one(found, name):
        return actor
    characters = [*seated(actors), *(actor for actor in actors.values() if actor.role)]
    names = ", ".join(character.name for character in characters) or "nobody"
    cause = f"Nobody sits in {wanted}" if wanted.startswith("seat") else f"{name[:MAX_NAME]!r} is not seated"
    raise NobodyCalled(name, f"{cause}. At the table: {names}.")


def with_name(written: str, among: Mapping[int, Named]) -> int | None:
    """The id that a name or a `reference` means."""
    wanted = _spelling(written)
    found = [key for key in among if reference(key) == wanted]
    return next(iter(found or called(written, among, lambda key: among[key].name)), None)


def find_on_bench_too(state: State, name: str) -> Actor:
    """A character, even a hidden one. Only for the GM."""
    try:
        return find_character(state.actors, name)
    except NobodyCalled:
        if (key := with_name(name, state.bench)) is None:
            raise
        return state.bench[key]


def find_player(actors: Mapping[int, Actor], name: str) -> Actor:
    actor = find_character(actors, name)
    if actor.role:
        raise Refusal("unknown-player", f"That takes a player's name, and {actor.name} has no seat.")
    return actor


def find_character(actors: Mapping[int, Actor], name: str) -> Actor:
    actor = find_actor(actors, name)
    if actor.is_gm:
        raise Refusal("unknown-player", "That takes a player's name, not the GM.")
    return actor


def require_roller(actor: Actor) -> Actor:
    if actor.role == "ship":
        raise Refusal("not-allowed", f"{actor.name} only assists, and leads no roll.", "Not for a ship")
    return actor


def only_one(found: list[Actor], written: str) -> Actor | None:
    if len(found) > 1:
        spellings = " or ".join(f"{actor.name!a}" for actor in found)
        message = f"{written[:MAX_NAME]!r} could be {spellings}. Spell it exactly, or give the seat."
        raise Refusal("unknown-player", message, "Two have that name")
    return found[0] if found else None


@lru_cache(maxsize=512)
def _spelling(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
