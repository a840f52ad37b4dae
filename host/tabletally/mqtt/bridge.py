"""The table on a broker, for as long as one set of connections lasts."""

import asyncio
from collections.abc import Callable, Collection
from contextlib import ExitStack, suppress
from typing import Any

from tabletally.engine.logins import PLAYING_LOGINS
from tabletally.engine.refusal import Refusal
from tabletally.mqtt.broker import Broker, BrokerTrouble
from tabletally.mqtt.connection import Connection
from tabletally.mqtt.id_conflict import IdConflict
from tabletally.mqtt.inbox import Inbox
from tabletally.mqtt.mirror import Mirror
from tabletally.mqtt.outbox import Message
from tabletally.mqtt.restrictions import restrictions
from tabletally.mqtt.topics import OFFLINE, ONLINE, Topics
from tabletally.table.events import Update
from tabletally.table.table import Table
from tabletally.util.background import in_background, surviving

RECHECK_SECONDS = 3.0  # how long a test message may take, and how often a forbidden topic is tried again
REDISCOVER_SECONDS = 1.0  # the least time between two rounds of discovery
FINISH_SECONDS = 2.0
HEALTH_SECONDS = 60.0


class Bridge:
    def __init__(
        self,
        table: Table,
        topics: Topics,
        broker: Broker,
        report: Callable[[str | None], None],
        *,
        commands: bool,
    ) -> None:
        """Once online, `report` is told what the broker keeps the table from doing, or None."""
        self._topics, self._broker, self._report = topics, broker, report
        self._connection = Connection(broker, self._hear, (topics.status, OFFLINE), self._review)
        self._mirror = Mirror(table, topics, self._connection, commands=commands)
        self._id_conflict = IdConflict(table, topics, self._connection)
        self._inboxes = [
            Inbox(table, topics, login, broker, self._connection, self._refuse_on_id_conflict)
            for login in PLAYING_LOGINS
            if commands
        ]
        self._unheard: list[str] = []
        self._said_offline, self._home_assistant_started = asyncio.Event(), asyncio.Event()
        self._finishing: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._mirroring = self._announced = False

    @property
    def is_online(self) -> bool:
        return self._announced and not (self._connection.lost.done() or self._finishing.done())

    def show(self, update: Update) -> None:
        if self._mirroring:
            self._mirror.show(update)

    def finish(self, revoked: Collection[str]) -> None:
        """From this moment nothing is mirrored, and no command of those logins is applied.

        The commands that the others have already sent are still applied and answered.
        """
        self._mirroring = False
        if not self._announced:
            self._connection.close()
        elif not self._finishing.done():
            self._finishing.set_result(None)
        for inbox in self._inboxes:
            if inbox.login in revoked:
                inbox.connection.close()

    async def run(self, *, check_acl: bool) -> None:
        """Returns after `finish`. Otherwise it ends only by raising BrokerTrouble."""
        connections = [self._connection, *(inbox.connection for inbox in self._inboxes)]
        with ExitStack() as stack:
            stack.callback(self._id_conflict.forget)
            for connection in connections:
                stack.enter_context(connection)
            await self._connection.open()
            self._connection.probe_every_second()
            for inbox in self._inboxes:  # in turn, since each dials on a thread with a stack of its own
                await inbox.open()
            self._mirroring = True
            await self._announce()
            self._announced = True
            self._review()
            jobs = [
                self._stay_online(),
                self._rediscover(),
                self._tell_the_time(),
                *(inbox.work() for inbox in self._inboxes),
            ]
            async with in_background(*jobs, *([self._check_acl()] if check_acl else [])):
                ends: list[asyncio.Future[Any]] = [connection.lost for connection in connections]
                await asyncio.wait({self._finishing, *ends}, return_when="FIRST_COMPLETED")
                if not self._finishing.done():
                    raise next(end.result() for end in ends if end.done())
                await self._answer_the_rest()

    async def _announce(self) -> None:
        """`online` comes last, so whoever sees it finds the mirror right and commands heard."""
        topics, connection = self._topics, self._connection
        self._said_offline.clear()
        self._mirror.show_afresh()
        await connection.sync()  # or values that are about to be replaced would be sent to us as retained
        for topic in (topics.status, topics.claim, *topics.passing):
            await connection.subscribe(topic)
        for topic in topics.home_assistant:
            await connection.subscribe(topic, needed=False)
        self._id_conflict.claim()
        connection.publish(topics.status, ONLINE, retain=True)
        await connection.sync()

    async def _stay_online(self) -> None:
        """A table with our id says `offline` as it leaves, as does the late will of a run that lost power."""
        while await self._said_offline.wait() and self._mirroring:
            with surviving("The table could not say that it is online."):
                try:
                    await self._announce()
                except BrokerTrouble as trouble:
                    self._connection.lose(trouble)
                    return

    async def _rediscover(self) -> None:
        while await self._home_assistant_started.wait() and self._mirroring:
            self._home_assistant_started.clear()
            with surviving("Home Assistant could not be told of the table."):
                self._mirror.show_afresh()
            await asyncio.sleep(REDISCOVER_SECONDS)

    async def _tell_the_time(self) -> None:
        """A Pi's clock may be wrong, so a hall learns how long a story has run only from the table."""
        while True:
            await asyncio.sleep(HEALTH_SECONDS)
            if self._mirroring:
                self._mirror.show_health()

    async def _check_acl(self) -> None:
        """Mosquitto accepts any subscription, and then withholds what its ACL forbids. Only a test tells."""
        while True:
            forbidden = self._connection.outbox.forbidden
            tested = [inbox for inbox in self._inboxes if not (inbox.has_heard or inbox.topic in forbidden)]
            for inbox in tested:
                inbox.send_test()
            with suppress(BrokerTrouble):  # `run` hears of a lost connection too
                await self._connection.sync()
            await asyncio.sleep(RECHECK_SECONDS)
            self._unheard = [inbox.topic for inbox in tested if not inbox.has_heard]
            self._connection.retry_forbidden()
            self._review()

    async def _answer_the_rest(self) -> None:
        with suppress(TimeoutError, BrokerTrouble):
            async with asyncio.timeout(FINISH_SECONDS):
                self._connection.publish(self._topics.status, OFFLINE, retain=True)
                await asyncio.gather(*(inbox.finish() for inbox in self._inboxes))
                await self._connection.sync()

    def _review(self) -> None:
        if self.is_online:
            found = restrictions(self._topics, self._connection.outbox, self._unheard)
            self._report(str(self._broker.trouble(found)) if found else None)

    def _hear(self, message: Message) -> None:
        topic, topics = message.topic, self._topics
        if topic not in (topics.status, topics.claim, topics.birth):
            if message.retain:
                self._mirror.clear_if_stale(topic)
        elif message.retain:
            pass
        elif topic == topics.claim:
            self._id_conflict.hear(message.payload)
        elif topic == topics.status and message.payload != ONLINE:
            self._said_offline.set()
        elif topic == topics.birth and message.payload == ONLINE:
            self._home_assistant_started.set()

    def _refuse_on_id_conflict(self) -> None:
        """Both tables hear every command, and it was meant for only one."""
        if self._id_conflict.problem:
            raise Refusal("not-now", self._id_conflict.problem, "Two tables, one id")
