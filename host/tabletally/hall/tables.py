"""Follows every table on a broker. Anyone there may publish anything, so all is checked and bounded."""

import asyncio
import re
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from paho.mqtt.client import MQTTMessage

from tabletally.mqtt.broker import RETRY_SECONDS, Broker, BrokerTrouble
from tabletally.mqtt.connection import Connection
from tabletally.mqtt.topics import ONLINE, ROOT, Topics

MAX_TABLES = 500

_TOPIC = re.compile(rf"{ROOT}/([\w-]{{1,40}})/(status|state)", re.ASCII)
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


class HallTable(Struct, frozen=True):
    online: bool = False
    state: HallState | None = None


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
                    await connection.subscribe(every_table.status)
                    await connection.subscribe(every_table.state)
                    self._report(None)
                    raise await connection.lost
            except BrokerTrouble as trouble:
                self._report(str(trouble))
                for table_id, table in list(self.tables.items()):
                    self._note(table_id, HallTable(False, table.state))
            await asyncio.sleep(RETRY_SECONDS)

    def _hear(self, message: MQTTMessage) -> None:
        if topic := _TOPIC.fullmatch(message.topic):
            table = self.tables.get(topic[1], HallTable())
            if topic[2] == "status":
                self._note(topic[1], HallTable(message.payload == ONLINE, table.state))
            else:
                self._note(topic[1], HallTable(table.online, _read_state(message.payload)))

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


def _read_state(payload: bytes | bytearray) -> HallState | None:
    try:
        return msgspec.json.decode(payload, type=HallState)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return None
