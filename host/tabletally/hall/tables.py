"""Follows every table on a broker. Anyone there may publish anything, so all is checked and bounded."""

import asyncio
import re
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from tabletally.mqtt.broker import RETRY_SECONDS, Broker, BrokerTrouble
from tabletally.mqtt.connection import Connection
from tabletally.mqtt.outbox import Message
from tabletally.mqtt.topics import ONLINE, ROOT, Topics

MAX_TABLES = 500
MOST_FAULTS, LONGEST_FAULT = 10, 300  # that are shown of one table

T = TypeVar("T")

_TOPIC = re.compile(rf"{ROOT}/([\w-]{{1,40}})/(status|state|health|rules)", re.ASCII)
_Text = Annotated[str, Meta(max_length=200)]
_Number = Annotated[int, Meta(ge=-999_999, le=999_999)]


class HallSeat(Struct, frozen=True):
    seat: _Number
    name: _Text
    momentum: _Number
    bonus: _Number
    overflow: _Number
    tracks: Annotated[dict[_Text, _Number], Meta(max_length=32)]
    rated: bool = False


class HallState(Struct, frozen=True):
    """The part of `state` that a hall shows. A newer table's further fields are ignored."""

    seq: Annotated[int, Meta(ge=0, le=2**53)]
    ruleset: _Text
    scene: _Number
    shared: bool
    threat: _Number
    seats: Annotated[tuple[HallSeat, ...], Meta(max_length=12)]
    playing: bool = True
    paused: bool = False
    conflict: bool = False


class HallTrack(Struct, frozen=True):
    name: _Text
    start: _Number
    needs_sheet: bool


class HallWords(Struct, frozen=True):
    momentum: _Text
    threat: _Text


class HallRules(Struct, frozen=True):
    """The part of `rules` that a hall needs in order to word a table's numbers."""

    title: _Text
    words: HallWords
    pools: bool
    cap: _Number | None
    tracks: Annotated[dict[_Text, HallTrack], Meta(max_length=32)]


class HallHealth(Struct, frozen=True):
    faults: tuple[str, ...]
    story_began: float | None
    time: float
    more_faults: _Number = 0


class HallTable(Struct, frozen=True):
    online: bool = False
    state: HallState | None = None
    health: HallHealth | None = None
    rules: HallRules | None = None


class Hall:
    def __init__(self) -> None:
        self.tables: dict[str, HallTable] = {}
        self.problem: str | None = None
        self.changed = asyncio.Event()

    async def follow(self, broker: Broker) -> None:
        every_table = Topics("+")
        while True:
            try:
                with Connection(broker, self._hear) as connection:
                    await connection.open()
                    connection.probe_every_second()
                    for topic in (every_table.status, every_table.state):
                        await connection.subscribe(topic)
                    for topic in (every_table.rules, every_table.health):
                        await connection.subscribe(topic, needed=False)
                    self._report(None)
                    raise await connection.lost
            except BrokerTrouble as trouble:
                self._report(str(trouble))
                for table_id, table in list(self.tables.items()):
                    self._note(table_id, replace(table, online=False))
            await asyncio.sleep(RETRY_SECONDS)

    def _hear(self, message: Message) -> None:
        if not (topic := _TOPIC.fullmatch(message.topic)):
            return
        table, payload = self.tables.get(topic[1], HallTable()), message.payload
        match topic[2]:
            case "status":
                table = replace(table, online=payload == ONLINE)
            case "state":
                table = replace(table, state=_read(payload, HallState))
            case "rules":
                table = replace(table, rules=_read(payload, HallRules))
            case "health":
                table = replace(table, health=_read_health(payload))
        self._note(topic[1], table)

    def _note(self, table_id: str, table: HallTable) -> None:
        if table == self.tables.get(table_id, HallTable()):
            return
        if table == HallTable():
            del self.tables[table_id]
        elif table_id in self.tables or self._make_room():
            self.tables[table_id] = table
        else:
            return
        self.changed.set()

    def _make_room(self) -> bool:
        """In a full hall an offline table gives way to a newcomer. One that is online never does."""
        if len(self.tables) >= MAX_TABLES:
            offline = (table_id for table_id, table in self.tables.items() if not table.online)
            if leaving := next(offline, None):
                self._note(leaving, HallTable())
        return len(self.tables) < MAX_TABLES

    def _report(self, problem: str | None) -> None:
        if problem != self.problem:
            self.problem = problem
            self.changed.set()


def _read_health(payload: bytes) -> HallHealth | None:
    """A table with very many faults is the last that should look well, so they are cut, not refused."""
    if (health := _read(payload, HallHealth)) is None:
        return None
    shown = tuple(fault[:LONGEST_FAULT] for fault in health.faults[:MOST_FAULTS])
    return replace(health, faults=shown, more_faults=len(health.faults) - len(shown))


def _read(payload: bytes, kind: type[T]) -> T | None:
    try:
        return msgspec.json.decode(payload, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return None
