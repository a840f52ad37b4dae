"""One login's commands, from the broker to the table and back.

Each login has its own connection, its own bounded queue and its own task, which applies one command for
each turn of the loop. So a flood waits behind itself everywhere, in the broker too, and behind nobody else.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated

import msgspec

from tabletally.engine.refusal import Refusal
from tabletally.engine.views import Reply, refused
from tabletally.mqtt.broker import Broker, BrokerTrouble
from tabletally.mqtt.connection import Connection
from tabletally.mqtt.outbox import Message
from tabletally.mqtt.topics import Topics
from tabletally.storage.command_ids import CommandId
from tabletally.table.table import Table
from tabletally.util.background import surviving

MAX_WAITING = 10_000
MAX_WAITING_BYTES = 1024 * 1024
MAX_ID_CHARACTERS = 256
TEST_MESSAGE = b'{"test": "Can the table read this topic?"}'


class _Identified(msgspec.Struct, frozen=True):
    id: Annotated[str, msgspec.Meta(max_length=MAX_ID_CHARACTERS)] | None = None


class Command(_Identified, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A table command. One that repeats an earlier `id` is answered again, but not applied again."""

    do: str


class Inbox:
    def __init__(
        self,
        table: Table,
        topics: Topics,
        login: str,
        broker: Broker,
        mirror: Connection,
        check: Callable[[], None],
    ) -> None:
        """Replies follow the new state on `mirror`. `check` raises a Refusal to bar commands."""
        self._table, self._topics, self.login = table, topics, login
        self.topic = topics.command(login)
        self.has_heard = False
        self._mirror, self._check = mirror, check
        self._waiting: asyncio.Queue[bytes] = asyncio.Queue(MAX_WAITING)
        self._waiting_bytes = 0
        self.connection = Connection(broker, self._receive)

    async def open(self) -> None:
        await self.connection.open()
        await self.connection.subscribe(self.topic, retained=False)

    def send_test(self) -> None:
        self._mirror.publish(self.topic, TEST_MESSAGE)

    async def finish(self) -> None:
        """Returns once every command that the broker has passed on is answered."""
        with suppress(BrokerTrouble):
            await self.connection.sync()
            await self._waiting.join()

    async def work(self) -> None:
        while True:
            payload = await self._waiting.get()
            self._waiting_bytes -= len(payload)
            await self._mirror.drained.wait()
            # After a hang-up, the password that sent this may be no good any more.
            if not (self._mirror.lost.done() or self.connection.lost.done()):
                with surviving(f"A command from {self.login} could not be answered."):
                    self._reply(self._mirror, self._apply(payload))
                if self._waiting.empty():
                    self._mirror.give_way()
            self._waiting.task_done()
            await asyncio.sleep(0)

    def _receive(self, message: Message) -> None:
        self.has_heard, payload = True, message.payload
        # We asked for no retained messages, but a bridge between brokers may replay them anyway.
        if message.retain or payload == TEST_MESSAGE:
            return
        if not self._waiting.full() and self._waiting_bytes + len(payload) <= MAX_WAITING_BYTES:
            self._waiting.put_nowait(payload)
            self._waiting_bytes += len(payload)
        elif self.connection.drained.is_set():
            busy = Refusal(
                "busy", "Too many commands from this login are waiting. Send this one again later."
            )
            self._reply(self.connection, self._refuse(busy, payload))

    def _apply(self, payload: bytes) -> Reply:
        try:
            command = read_command(payload)
            self._check()
        except Refusal as refusal:
            return self._refuse(refusal, payload)
        command_id = (
            None if command.id is None else CommandId(self._table.access.sender(self.login), command.id)
        )
        return self._table.submit(self.login, command.do, device="mqtt", command_id=command_id)

    def _refuse(self, refusal: Refusal, payload: bytes) -> Reply:
        return msgspec.structs.replace(refused(refusal, self._table.view), id=_id_in(payload))

    def _reply(self, connection: Connection, reply: Reply) -> None:
        connection.publish(self._topics.reply(self.login), msgspec.json.encode(reply))


def read_command(payload: bytes) -> Command:
    try:
        text = payload.decode("utf-8-sig")
        return msgspec.json.decode(text, type=Command) if text.lstrip().startswith("{") else Command(do=text)
    except UnicodeDecodeError:
        raise Refusal("syntax", "A command must be UTF-8 text.") from None
    except msgspec.DecodeError as error:
        message = f'A JSON command looks like {{"id": "any-text", "do": "spend 2"}}. {str(error)[:120]}.'
        raise Refusal("syntax", message, "Bad JSON") from None


def _id_in(payload: bytes) -> str | None:
    """So that even a command that is refused unread can be matched with its reply."""
    try:
        return msgspec.json.decode(payload, type=_Identified).id
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return None
