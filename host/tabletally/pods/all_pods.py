"""All the pods of a table: edges and time go in; commands and pictures come out.

A press is submitted by whichever call learns of it, and that call draws nothing. Screens are worked out in
`tick`, and only for the displays that something has happened to.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import cast

from tabletally.config.parts import pod_title
from tabletally.engine.logins import GM_LOGIN
from tabletally.engine.ruleset import KEYS, Key
from tabletally.pods.active_seat import ActiveSeat
from tabletally.pods.content import home_screens
from tabletally.pods.content.dice_display import DiceDisplay
from tabletally.pods.content.legible_names import legible
from tabletally.pods.display import DIM, MARK_EVERY, Picture, PodDisplay, Show
from tabletally.pods.keys.keypad import Eager, Gesture, Keypad
from tabletally.pods.menus.table import TableMenu
from tabletally.pods.pod import Pod
from tabletally.pods.screens.canvas import Screen
from tabletally.pods.screens.cards import Sign
from tabletally.pods.selftest import SelfTest
from tabletally.table.events import Dice, Event, Refresh, Update
from tabletally.table.table import Table
from tabletally.util.wording import capital

DARK_AFTER = 4.0
MARKS_A_PAGE = 2  # what does not fit on a screen is shown in turns of this many steps of the mark

PAUSED = Sign("Paused", "Any key wakes the table")
STOPPED = Sign("Stopped", "The game is saved")
SHUTTING_DOWN = Sign("Stopped", "The game is saved. Unplug when the Pi's green light stops flashing")


class Pods:
    def __init__(
        self, table: Table, *, glitch: float, show: Show, shut_down: Callable[[], None] | None = None
    ) -> None:
        """Without `shut_down`, the GM's menu has no such entry."""
        self._table = table
        self._dice = DiceDisplay(table)
        self._glitch, self._show = glitch, show
        self._table_menu = TableMenu(
            table, self._begin_self_test, shut_down and partial(self._shut_down, shut_down)
        )
        self._displays: dict[str, PodDisplay] = {}
        self._pods: dict[str, Pod] = {}  # every display but the table's
        self._keypads: dict[str, Keypad] = {}
        self._own_clocks: set[str] = set()
        self._updates: list[Update] = []
        self._stale: set[str] = set()
        self._pressed: set[str] = set()
        self._heard_at = self._mark_at = -math.inf
        self._mark_step = 0
        self._dark_at = math.inf
        self._dark = self._turned = False
        self._self_test: SelfTest | None = None
        self._final_sign: Sign | None = None
        self._unwatch = table.watch(self._updates.append)

    def attach(self, name: str, *, keys: bool, own_clock: bool = False) -> None:
        """The pod starts afresh. With `own_clock` its edges may come late, so only `heard` times its keys."""
        self.detach(name)
        self._displays[name] = PodDisplay(name, self._show)
        self._stale.add(name)
        if name != "table":
            eager = Eager(
                lambda key: self._pods[name].counts_at_once(key), lambda key: self._pods[name].take_back(key)
            )
            keypad = Keypad(self._glitch, partial(self._hear, name), eager)
            self._pods[name] = Pod(ActiveSeat(self._table, name), keypad, self._dice, self._table_menu)
            self._pods[name].testing = bool(self._self_test)
            if keys:
                self._keypads[name] = keypad
        if own_clock:
            self._own_clocks.add(name)
        self._count_keypads()
        if self._final_sign:
            self._show_final(self._final_sign)

    def detach(self, name: str) -> None:
        """A key that was down just ends: it makes no tap, and is no longer at fault."""
        self._displays.pop(name, None)
        self._pods.pop(name, None)
        self._own_clocks.discard(name)
        if self._keypads.pop(name, None):
            for key in KEYS:
                self._table.health.report(f"key {name} {key}", None)
        self._count_keypads()

    def edge(self, pod: str, key: str, down: bool, at: float) -> None:
        if keypad := self._keypads.get(pod):
            contact = keypad.contacts[cast(Key, key)]
            keypad.edge(contact.key, down, at)
            if contact.may_be_pressed:
                self._pods[pod].expect(contact.key)

    def heard(self, pod: str, until: float) -> None:
        """Every edge of that pod up to this time has been passed on."""
        if keypad := self._keypads.get(pod):
            keypad.advance(until)

    def tick(self, now: float) -> None:
        for keypad in self._timed_keypads():
            keypad.advance(now)
        if self._final_sign:
            return
        self._read_updates(now)
        self._expire(now)
        self._draw(now)

    @property
    def deadline(self) -> float | None:
        """When `tick` is next wanted, which may be already."""
        if self._final_sign:
            return None
        timers = [
            self._mark_at,
            self._dark_at,
            self._dice.deadline,
            *(p.deadline for p in self._pods.values()),
        ]
        if self._self_test:
            timers.append(self._self_test.deadline)
        screens = -math.inf if self._updates or self._stale else min(timers)
        keys = (keypad.deadline for keypad in self._timed_keypads())
        due = min([max(screens, 0), *keys])
        return None if due == math.inf else due

    def stop(self) -> None:
        self._unwatch()
        self._show_final(self._final_sign or STOPPED)

    def _timed_keypads(self) -> list[Keypad]:
        return [keypad for name, keypad in self._keypads.items() if name not in self._own_clocks]

    def _count_keypads(self) -> None:
        self._table.pod_logins = set(self._keypads)
        if gm := self._pods.get(GM_LOGIN):
            gm.active.alone = list(self._keypads) == [GM_LOGIN]
            self._updates.append(Refresh())

    def _hear(self, name: str, key: Key, gesture: Gesture, at: float) -> None:
        pod = self._pods[name]
        if self._final_sign:
            return
        self._heard_at = at
        if gesture is Gesture.CHANGE:
            pod.report_chatter(key, at)
            self._report_keys(name, pod.keypad)
        elif self._self_test:
            self._self_test.hear(name, key, gesture, at)
        else:
            pod.hear(key, gesture, at)
        self._pressed.add(name)
        self._stale.add(name)

    def _report_keys(self, name: str, keypad: Keypad) -> None:
        owner = pod_title(name)
        for key, contact in keypad.contacts.items():
            problem = contact.fault and f"{capital(owner)}'s {key} key is {contact.fault}"
            self._table.health.report(f"key {name} {key}", problem)

    def _read_updates(self, now: float) -> None:
        if not self._updates and self._mark_step:
            return
        # Taken first, here and in `_draw`, so that a fault costs one round and is not met for ever.
        updates = self._updates.copy()
        self._updates.clear()
        self._stale.update(self._displays)
        have_landed = any(isinstance(update, Dice) for update in updates)
        for pod in self._pods.values():
            if have_landed:
                pod.say("", now)  # the dice need the row
            pod.advance(now)
        self._dice.follow(now)
        for update in updates:
            if isinstance(update, Dice):
                self._dice.land(update, now)
            elif isinstance(update, Event):
                self._dice.announce(update, now)
            elif isinstance(update, Refresh):
                for pod in self._pods.values():
                    if update.login == pod.active.login:
                        pod.say(update.notice, now)
        if not self._table.view.paused:
            self._dark, self._dark_at = False, math.inf
        elif not self._dark:
            self._dark_at = min(self._dark_at, now + DARK_AFTER)

    def _expire(self, now: float) -> None:
        for name, pod in self._pods.items():
            if pod.deadline <= now:
                pod.advance(now)
                self._stale.add(name)
        if self._dice.deadline <= now:
            self._dice.clear()
            self._stale.update(self._displays)
        if self._dark_at <= now:
            self._dark, self._dark_at = True, math.inf
            self._stale.update(self._displays)
        if self._self_test and self._self_test.deadline <= now:
            self._set_self_test(None, now)
        if self._mark_at <= now:
            self._mark_step, self._mark_at = self._mark_step + 1, now + MARK_EVERY
            self._turned = True

    def _draw(self, now: float) -> None:
        stale, pressed, turned = self._stale, self._pressed, self._turned
        self._stale, self._pressed, self._turned = set(), set(), False
        for name, display in sorted(self._displays.items(), key=lambda item: item[0] not in pressed):
            if self._self_test:
                display.put(self._self_test.picture(name), name in pressed)
                continue
            if name in stale or turned:
                screen = self._screen(name, now)
                shown, names = legible(screen, self._table.view) if screen else (None, ())
                display.change(shown, names, now, wake=name in stale)
            display.update(now, self._mark_step, name in pressed)

    def _screen(self, name: str, now: float) -> Screen | None:
        pod, turn = self._pods.get(name), self._mark_step // MARKS_A_PAGE
        if self._table.view.paused:
            if pod and pod.notice:
                return Sign(PAUSED.word, pod.notice)
            return None if self._dark else PAUSED
        if pod:
            return pod.screen(now, turn, self._alert(name))
        passing = self._dice.full_screen(turn)
        return passing or home_screens.facing(self._table, turn, self._alert(name), self._dice.moved_progress)

    def _alert(self, name: str) -> str:
        """The GM's display cannot say that it is out, so the table's does, or failing that the players'."""
        health = self._table.health
        table_works = "table" in self._displays and not health.display_is_out("table")
        if name == GM_LOGIN or not health.display_is_out(GM_LOGIN) or (table_works and name != "table"):
            return ""
        others = len(health.problems) - 1
        return f"GM display out, +{others} more" if others else "GM's display is out"

    def _begin_self_test(self) -> None:
        self._set_self_test(SelfTest(self._keypads.keys(), self._heard_at), self._heard_at)

    def _set_self_test(self, self_test: SelfTest | None, now: float) -> None:
        self._self_test = self_test
        for pod in self._pods.values():
            pod.testing = bool(self_test)
            pod.advance(now)
        self._stale.update(self._displays)

    def _shut_down(self, switch_off: Callable[[], None]) -> None:
        switch_off()
        self._show_final(SHUTTING_DOWN)

    def _show_final(self, sign: Sign) -> None:
        self._final_sign = sign
        for display in self._displays.values():
            display.put(Picture(sign, contrast=DIM))
