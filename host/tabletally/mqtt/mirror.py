"""Keeps a broker's retained topics equal to the table, and tells of what happens there."""

import time

import msgspec

from tabletally.engine.changes import Change
from tabletally.engine.rolls.throws import as_shown
from tabletally.engine.ruleset import Ruleset
from tabletally.engine.state import Kind, Source
from tabletally.engine.views import StateView
from tabletally.mqtt.connection import Connection
from tabletally.mqtt.discovery import discovery
from tabletally.mqtt.rules_payload import game_rules
from tabletally.mqtt.topics import Topics
from tabletally.table.events import Dice, Event, Update
from tabletally.table.table import Table


class DiceEvent(msgspec.Struct, frozen=True):
    """Dice have landed. It has the fields that a feed needs of any other event."""

    seq: int
    device: str
    summary: str
    changes: tuple[Change, ...]
    dice: tuple[int, ...]
    source: Source
    armed: bool
    kind: Kind
    guesses: tuple[int, ...]  # the dice that the source is not sure of, counting from 0


class HealthReport(msgspec.Struct, frozen=True):
    """Both times are by the table's clock, which may be wrong, so compare them only with each other."""

    faults: tuple[str, ...]
    story_began: float | None  # None before a game's first command, and between stories
    time: float


class Mirror:
    """Made afresh for each connection, since it remembers what this broker has been sent."""

    def __init__(self, table: Table, topics: Topics, connection: Connection, *, commands: bool) -> None:
        self._table, self._topics, self._connection, self._commands = table, topics, connection, commands
        self._values: dict[str, bytes] = {}
        self._discovery: dict[str, bytes] = {}
        self._discovered: object = None
        self._rules: Ruleset | None = None
        self._reported: object = None

    def show(self, update: Update | None = None) -> None:
        """This is the path from a press to a subscriber: `state` leaves before any other work is done."""
        view = self._table.view
        if self._rules is not self._table.rules:
            self._show_rules()
        state = msgspec.json.encode(view)
        if state != self._values.get(self._topics.state):
            self._connection.publish(self._topics.state, state, retain=True)
            if isinstance(update, Event) and update.device != "mqtt":  # an app's reply is still to come
                self._connection.give_way()
            self._values[self._topics.state] = state
            self._values = self._replace(self._values, {self._topics.state: state, **self._bare_values(view)})
        if event := event_payload(view, update):
            self._connection.publish(self._topics.event, event)
        self._update_discovery(view)
        if self._reported != self._health():
            self.show_health()

    def show_health(self) -> None:
        self._reported = self._health()
        report = HealthReport(
            tuple(self._table.health.problems.values()), self._table.story_began(), time.time()
        )
        self._connection.publish(self._topics.health, msgspec.json.encode(report), retain=True)

    def show_afresh(self) -> None:
        """For when somebody may have written over our topics, or missed them."""
        self._values, self._discovery, self._discovered = {}, {}, None
        self._rules = self._reported = None
        self.show()

    def clear_if_stale(self, topic: str) -> None:
        """A broker keeps the seats and tracks of earlier games, and discovery under earlier prefixes."""
        if topic not in self._values and topic not in self._discovery:
            self._connection.publish(topic, b"", retain=True)

    def _show_rules(self) -> None:
        """They go before the first state that is played by them."""
        self._rules = self._table.rules
        self._connection.publish(
            self._topics.rules, msgspec.json.encode(game_rules(self._rules)), retain=True
        )

    def _health(self) -> object:
        """It changes whenever the report would, but for the time."""
        table, board = self._table, self._table.state.board
        return table.game.uid, board.story_began, board.playing, tuple(table.health.problems.values())

    def _bare_values(self, view: StateView) -> dict[str, bytes]:
        topics = self._topics
        values: dict[str, object] = {topics.threat: view.threat}
        if view.shared:
            values[topics.momentum] = self._table.state.board.momentum
        for seat in view.seats:
            for key, value in {**seat.tracks, "momentum": seat.momentum, "name": seat.name}.items():
                values[topics.seat(seat.seat, key)] = value
        values[topics.conflict] = "true" if view.conflict else "false"
        if view.ship:
            values |= {topics.ship(key): level for key, level in view.ship.tracks.items()}
        for number, track in enumerate(view.progress, 1):
            for key, value in (("name", track.name), ("size", track.size), ("value", track.value)):
                values[topics.progress(number, key)] = value
        return {topic: str(value).encode() for topic, value in values.items()}

    def _update_discovery(self, view: StateView) -> None:
        rules = self._table.rules
        seats, progress = (
            [(seat.seat, seat.name) for seat in view.seats],
            [each.name for each in view.progress],
        )
        described = (rules, seats, view.ship and view.ship.name, progress)
        if described != self._discovered:
            self._discovered = described
            messages = discovery(self._topics, rules, view, commands=self._commands)
            self._discovery = self._replace(self._discovery, messages)

    def _replace(self, old: dict[str, bytes], new: dict[str, bytes]) -> dict[str, bytes]:
        for topic, payload in new.items():
            if payload != old.get(topic):
                self._connection.publish(topic, payload, retain=True)
        for topic in old.keys() - new.keys():
            self._connection.publish(topic, b"", retain=True)
        return new


def event_payload(view: StateView, update: Update | None) -> bytes | None:
    if isinstance(update, Event):
        return msgspec.json.encode(update)
    if isinstance(update, Dice) and update.faces:
        summary = f"Dice {update.source}: {', '.join(map(as_shown, update.as_faces()))}"
        dice = (update.faces, update.source, update.armed, update.kind, update.guesses)
        return msgspec.json.encode(DiceEvent(view.seq, update.device, summary, (), *dice))
    return None
