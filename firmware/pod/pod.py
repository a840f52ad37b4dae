"""The pod's end of the link (../README.md). Times are in microseconds, on a clock that wraps around.

The pod is online only while the table keeps confirming its picture. Going offline drops every edge that was
not acknowledged and draws a new boot id, so nothing from before can be counted afterwards.
"""

from binascii import a2b_base64
from random import getrandbits
from time import ticks_diff, ticks_us  # type: ignore[attr-defined]

import machine
from display import Display, I2cWires, SpiWires
from keys import Keys
from link import Outbox, decode, encode

VERSION = 1

OFFLINE_AFTER = 1_500_000
DARK_AFTER = 120_000_000  # against burn-in, while there is no table
LAST_WORDS_FOR = 1_000_000  # so that the end of a tap does not wipe "Stopped" away
CHECK_EVERY = 1_000_000
RESEND_EVERY = 30_000
HOLD_REPORT_EVERY = 50_000
LONGEST_BOUNCE = 20_000

MAX_HELD = 512
EDGES_A_REPORT = 32
ALL_KEYS = 0b1111
DISPLAY_FAULT = 0b10000


class Pod:
    def __init__(self, settings: dict, keys: Keys, no_table: bytes) -> None:  # type: ignore[type-arg]
        self.asked_to_stop = False
        pod_id = machine.unique_id().hex()
        self._name = f"{VERSION} {pod_id} {settings['board']} {settings['firmware']}".encode()
        self._keys, self._no_table = keys, no_table
        wires = SpiWires(settings["spi"]) if settings["spi"] else I2cWires(settings["i2c"])
        self._display = Display(wires, settings["controller"], settings["backlight"])
        now = ticks_us()
        self._down = 0
        self._changed_at = [now - LONGEST_BOUNCE] * 4
        self._edge_at = self._waiting_since = self._reported_at = self._checked_at = now
        self._glitch = self._release = 0
        self._go_offline(now)
        self._display.check()

    def turn(self, line: bytes) -> bytes:
        """Takes a line from the table, if one came, and returns whatever is to be sent."""
        now = ticks_us()  # every edge up to this time is taken below
        if self.online and ticks_diff(now, self._confirmed_at) >= OFFLINE_AFTER:
            self._go_offline(now)
        while change := self._keys.take():
            self._see(change[0], change[1])
        try:
            if line and (hello := self._hear(decode(line, 5), now)):
                return hello
        except (IndexError, ValueError):
            pass  # its checksum was right, but it makes no sense
        if self._ignored:
            self._heed_keys(now)
        if ticks_diff(now, self._checked_at) >= CHECK_EVERY:
            self._checked_at = now
            self._display.check()
            if not self.online and ticks_diff(now, self._confirmed_at) >= DARK_AFTER:
                self._display.draw(b"\0")
                self._says_offline = False
        return self._report(now) if self.online and self._must_report(now) else b""

    def _go_offline(self, now: int, say_so: bool = True) -> None:
        self.online = self.has_new_edges = self._owes_answer = self._owes_release = False
        self._edges = Outbox(getrandbits(32))
        self._heard = self._confirmed = self._picture = 0  # numbers of the table's messages
        self._confirmed_at = now
        self._ignored, self._reported = ALL_KEYS, 0
        self._says_offline = say_so
        if say_so:
            self._display.draw(self._no_table)

    def _hear(self, words: list[bytes], now: int) -> bytes:
        if words == [b"identify"]:
            if self.online:
                self._go_offline(now)
            return encode(b"pod %s %s" % (self._edges.boot, self._name))
        if words == [b"stop"]:
            self._go_offline(now)
            self.asked_to_stop = True
        elif len(words) < 2 or words[1] != self._edges.boot or self._edges.release(words):
            pass
        elif words[0] == b"table" and not self.online:
            self._glitch, self._release = int(words[2]), int(words[3])
            self.online, self._confirmed_at = True, now
        elif words[0] == b"show" and self.online:
            self._show(int(words[2]), int(words[3]), words[4] if len(words) > 4 else b"", now)
        elif words[0] == b"bye":
            self._go_offline(now, say_so=int(words[2]) != self._picture)
        return b""

    def _show(self, number: int, base: int, frame: bytes, now: int) -> None:
        """A frame holds the changes since the picture `base`. Without one, `base` should be showing."""
        self._heard, self._owes_answer = number, True
        if base == self._picture or (frame and not base):
            if frame:
                self._display.draw(a2b_base64(frame))
                self._picture = number
            self._confirmed, self._confirmed_at = number, now

    def _see(self, down: int, at: int) -> None:
        if self._ignored:
            self._heed_keys(at)
            for key in range(4):
                if (down ^ self._down) >> key & 1:
                    self._changed_at[key] = at
        self._down = down
        if not self.online:
            fresh = abs(ticks_diff(at, self._confirmed_at)) > LAST_WORDS_FOR
            if down and fresh and not self._says_offline:
                self._go_offline(at)
        elif down & ~self._ignored != self._reported:
            self._reported = down & ~self._ignored
            # Only a chattering key fills it, and then the latest state takes the place of the one before.
            del self._edges.held[MAX_HELD - 1 :]
            self._edges.held.append(b"%x@%d" % (self._reported, at))
            if not self.has_new_edges:
                self._waiting_since = at
            self._edge_at, self.has_new_edges, self._owes_release = at, True, True

    def _heed_keys(self, now: int) -> None:
        """A press that began before the table's picture was showing must not count, nor must its bounce."""
        if self._picture:
            for key in range(4):
                at_rest = abs(ticks_diff(now, self._changed_at[key])) >= LONGEST_BOUNCE
                if at_rest and not self._down >> key & 1:
                    self._ignored &= ~(1 << key)

    def _must_report(self, now: int) -> bool:
        """The table judges a key only up to the time of the last report, so one goes whenever it matters."""
        if self.has_new_edges:
            steady = ticks_diff(now, self._edge_at) > self._glitch
            return bool(steady or ticks_diff(now, self._waiting_since) >= LONGEST_BOUNCE)
        if self._owes_answer or (self._owes_release and ticks_diff(now, self._edge_at) > self._release):
            return True
        if self._edges.held or self._reported:
            pause = RESEND_EVERY if self._edges.held else HOLD_REPORT_EVERY
            return bool(ticks_diff(now, self._reported_at) >= pause)
        return False

    def _report(self, now: int) -> bytes:
        self.has_new_edges = self._owes_answer = False
        self._owes_release = self._owes_release and ticks_diff(now, self._edge_at) <= self._release
        self._reported_at = now
        held = self._edges.held
        until = now if len(held) <= EDGES_A_REPORT else int(held[EDGES_A_REPORT - 1][2:])
        restless = self._ignored if self._picture else self._down
        faults = restless | (0 if self._display.working else DISPLAY_FAULT)
        edges = b",".join(held[:EDGES_A_REPORT]) or b"-"
        words = (self._edges.boot, self._heard, self._confirmed, faults, until, self._edges.first, edges)
        return encode(b"keys %s %d %d %d %d %d %s" % words)
