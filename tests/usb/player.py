"""A finger on a mock USB pod, and what passes at the pod's end of its cable."""

import math
import time
from collections import Counter, defaultdict

from tabletally.backends import checksummed_lines
from tabletally.backends.usb import protocol
from tabletally.backends.usb.firmware import NO_TABLE
from tabletally.sim.usb_cable import MockCable

GLITCH = 2000  # microseconds


class Player:
    """Taps whether the pod is online or not, and notes what passes at the pod's end of the cable."""

    def __init__(self, pod, chance):
        self.pod, self.chance = pod, chance
        self.made, self.faults = [], Counter()
        self._by_tick = {}  # the tap whose contact closes for good at that time on the pod's clock
        self.reported = defaultdict(dict)  # by boot id: the tap that each numbered edge makes
        self.acknowledged = defaultdict(int)
        self._too_fresh = set()  # edges that were reported before they had lasted long enough to be a press
        self.offline_at, self.boot = {}, None
        self.lines_at_rest = 0  # that it has sent with no edge left to deliver
        pod.display.pwm = self._light

    def play(self, enough, faults):
        mend, mend_at = None, math.inf
        while not enough() or mend or faults:
            if time.monotonic() >= mend_at:
                mend()
                mend, mend_at = None, math.inf
            elif not mend and self.made[8:] and (faults or self.chance.random() < 0.015):
                fault = faults.pop() if faults else self.chance.choice(["stall", "long stall", "unplug"])
                mend, seconds = self._break(fault)
                mend_at = time.monotonic() + seconds
            self.tap(self.chance.choice(["gain", "spend"]))

    def tap(self, key):
        chance, at = self.chance, time.monotonic() + 0.03
        for down, longest_bounce in ((True, 0.0015), (False, 0.003)):
            for level in (down, not down) * chance.randrange(3):
                self.pod.set_key(key, level, at)
                at += chance.uniform(0.0001, longest_bounce)
            self.pod.set_key(key, down, at)
            if down:
                self._by_tick[(self.pod._machine._first_tick + round(at * 1e6)) % (1 << 30)] = len(self.made)
                self.made.append(key)
            at += chance.uniform(0.012, 0.06)
        time.sleep(max(at - time.monotonic(), 0))

    def sent(self, line):
        report = protocol.decode(line)
        self.lines_at_rest += isinstance(report, protocol.Hello) or not report.edges
        if isinstance(report, protocol.Report):
            self.boot = report.boot
            for number, (_, tick) in enumerate(report.edges, report.first):
                if tick in self._by_tick:
                    self.reported[report.boot][number] = self._by_tick[tick]
                    if (report.until - tick) % (1 << 30) <= GLITCH:
                        self._too_fresh.add((report.boot, number))

    def received(self, line):
        match (checksummed_lines.decode(line) or "").split():
            case [_, "ack", boot, number]:
                self.acknowledged[boot] = int(number)

    def confirmed(self, boot):
        reported = self.reported[boot].copy()  # the pod's thread may be adding to it
        last = self.acknowledged[boot]
        judged = last - ((boot, last) in self._too_fresh)
        return [tap for number, tap in reported.items() if number <= judged]

    def _light(self, _pin, duty):
        """No picture but "No table" has that brightness."""
        if duty == NO_TABLE.contrast * 257:
            self.offline_at.setdefault(self.boot, time.monotonic())

    def _break(self, fault):
        self.faults[fault] += 1
        if fault == "unplug":
            self.faults["damaged bytes"] += self.pod.cable.damaged
            self.pod.plug(False)
            self.boot = None
            return lambda: self.pod.plug(True), self.chance.uniform(0.05, 0.6)
        self.pod.set_cable("stalled", True)
        seconds = self.chance.uniform(1.2, 2.2) if fault == "long stall" else self.chance.uniform(0.05, 1.2)
        return lambda: self.pod.set_cable("stalled", False), seconds


def listen_at_the_pods(monkeypatch, players):
    writes, reads = MockCable.pod_writes, MockCable.pod_reads_line

    def player(cable):
        return next(player for player in players.values() if player.pod.cable is cable)

    def pod_writes(cable, data):
        player(cable).sent(data)
        writes(cable, data)

    def pod_reads_line(cable, patience):
        player(cable).received((line := reads(cable, patience)) or b"")
        return line

    monkeypatch.setattr(MockCable, "pod_writes", pod_writes)
    monkeypatch.setattr(MockCable, "pod_reads_line", pod_reads_line)
