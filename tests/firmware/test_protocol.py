"""Both ends of the protocol: the shared examples, and a line that does its worst."""

import random
from pathlib import Path

import pytest
from tower_link import MAX_HELD, MAX_LINE_BYTES, RESEND_MS, TowerLink

from tabletally.backends import checksummed_lines
from tabletally.backends.serial_tower import protocol
from tabletally.backends.serial_tower.events import Falling, Heartbeat, Noise, RollReport
from tabletally.backends.serial_tower.reader import Reader
from tabletally.config.tower import TowerConfig

FIRMWARE = Path(__file__).parents[2] / "firmware"
EXAMPLES = [line.split("\t") for line in (FIRMWARE / "protocol.tsv").read_text().splitlines()[1:]]


def test_the_firmware_holds_the_example_conversation():
    tower = TowerLink(0x0BADD1CE, "typed")
    for speaker, line, why in EXAMPLES:
        match why.split():
            case ["falling"]:
                tower.announce_throw()
            case ["blocked"]:
                tower.report_beam(True)
            case ["typed" | "generated" | "read" as source, *faces]:
                tower.roll([int(face) for face in faces], source)
        if speaker == "host":
            tower.receive(f"{line}\n".encode())
            assert tower.held == 0
        else:
            assert tower.outgoing(now=1) == f"{line}\n".encode()


def test_the_host_holds_the_example_conversation():
    reader = Reader(TowerConfig())
    heard = None
    for speaker, line, why in EXAMPLES:
        data = f"{line}\n".encode()
        if speaker == "host":
            assert data == (protocol.acknowledgement(heard) if why == "ack" else checksummed_lines.IDENTIFY)
            continue
        heard = reader.feed(data, 0)[0].meaning
        match why.split():
            case ["falling"]:
                assert heard == Falling()
            case [source, *faces] if faces:
                assert (heard.source, heard.faces) == (source, tuple(map(int, faces)))
                assert protocol.report(heard) == data
            case _:
                assert heard == Heartbeat("0badd1ce", "typed", blocked=why != "power-on")


def test_the_manual_quotes_only_the_examples():
    quoted = [line for line in (FIRMWARE / "README.md").read_text().splitlines() if line.startswith("<tt")]
    assert quoted
    assert {line.partition(">")[0] + ">" for line in quoted} <= {line for _, line, _ in EXAMPLES}


@pytest.mark.parametrize("words", ["roll 0badd1ce 1 typed 21", "roll 0badd1ce 1 guessed 4", "dance"])
def test_a_sound_message_that_makes_no_sense_is_no_roll(words):
    assert protocol.decode(checksummed_lines.encode(words)) is Noise.UNKNOWN


def test_after_a_message_of_ours_bare_numbers_are_only_debris():
    lines = Reader(TowerConfig()).feed(b"<tt1 roll 0badd1ce 1 typed \n17\n", 0)
    assert [line.meaning for line in lines] == [Noise.DAMAGED, Noise.DAMAGED]


class Bench:
    """A tower, a host and the two wires between them. Only `counted` survives a restart of the host."""

    def __init__(self):
        self.now, self.boots = 0, 0
        self.thrown, self.counted, self.forfeit = [], {}, set()
        self.restart_tower()
        self.restart_host()

    def restart_tower(self):
        if self.boots and self.link.held:
            self.forfeit |= {roll.id for roll in self.thrown[-self.link.held :]}
        self.boots += 1
        self.link, self.number = TowerLink(self.boots, "typed"), 0

    def restart_host(self):
        self.reader = Reader(TowerConfig())

    def throw(self, *faces):
        if self.link.roll(list(faces), "typed"):
            self.number += 1
            self.thrown.append(RollReport(faces, "typed", f"{self.boots:08x} {self.number}"))

    def tower_speaks(self):
        self.now += RESEND_MS
        return self.link.outgoing(self.now)

    def host_hears(self, data):
        lines = self.reader.feed(data, self.now / 1000)
        rolls = [line.meaning for line in lines if isinstance(line.meaning, RollReport)]
        assert all(roll in self.thrown for roll in rolls), "a roll was invented"
        self.counted |= {roll.id: roll for roll in rolls}
        return b"".join(map(protocol.acknowledgement, rolls))

    def settle(self):
        for _ in range(MAX_HELD + 3):
            if self.link.held:
                self.link.receive(self.host_hears(self.tower_speaks()))
        assert self.link.held == 0
        due = [roll for roll in self.thrown if roll.id in self.counted or roll.id not in self.forfeit]
        assert list(self.counted.values()) == due


def damaged(data, at):
    """Each way to spoil `data` at one position."""
    before, byte, after = data[:at], data[at : at + 1], data[at + 1 :]
    yield from (
        before + after,
        before,
        byte + after,
        before + byte + byte + after,
        before + data,
        data + after,
    )
    for other in [bytes([byte[0] ^ 1 << bit]) for bit in range(8)] + [b"\n", b"\r", b"\xff", b"7", b" "]:
        yield from (before + other + after, before + other + byte + after)


def two_rolls():
    bench = Bench()
    bench.throw(17)
    bench.throw(17)
    return bench


FIRST_WORDS = two_rolls().tower_speaks()
FIRST_ANSWER = protocol.acknowledgement(two_rolls().thrown[0])


@pytest.mark.parametrize("data", [FIRST_WORDS, FIRST_WORDS.splitlines(True)[1]], ids=["greeted", "ungreeted"])
def test_damage_at_every_byte_from_the_tower_costs_nothing(data):
    for at in range(len(data)):
        for spoiled in damaged(data, at):
            bench = two_rolls()
            bench.link.receive(bench.host_hears(spoiled))
            bench.settle()
            assert len(bench.counted) == 2


def test_damage_at_every_byte_from_the_host_releases_no_other_roll():
    for at in range(len(FIRST_ANSWER)):
        for spoiled in damaged(FIRST_ANSWER, at):
            bench = two_rolls()
            bench.host_hears(bench.tower_speaks())
            bench.link.receive(spoiled)
            assert bench.link.held >= 1
            bench.settle()
            assert len(bench.counted) == 2


@pytest.mark.parametrize("restart", [None, Bench.restart_host, Bench.restart_tower])
def test_a_split_or_a_restart_at_every_byte_in_either_direction(restart):
    for at in range(len(FIRST_WORDS + FIRST_ANSWER) + 1):
        bench = two_rolls()
        words = bench.tower_speaks()
        answer = bench.host_hears(words[:at])
        answered = max(at - len(words), 0)
        bench.link.receive(answer[:answered])
        if restart:
            restart(bench)
        bench.throw(4)  # after a restart this is roll 1 again, and the old answer must not release it
        late = bench.host_hears(words[at:]) if restart is not Bench.restart_tower else b""
        bench.link.receive(answer[answered:] + late)
        bench.settle()
        assert list(bench.counted.values())[-1].faces == (4,)


@pytest.mark.parametrize("seed", range(20))
def test_an_evening_on_a_terrible_line(seed):
    chance = random.Random(seed)

    def wire(data):
        while data and chance.random() < 0.5:
            data = chance.choice(list(damaged(data, chance.randrange(len(data)))))
        return data

    bench = Bench()
    for _ in range(400):
        if chance.random() < 0.3:
            bench.throw(*(chance.randint(1, 20) for _ in range(chance.randint(1, 5))))
        for restart in (bench.restart_host, bench.restart_tower):
            if chance.random() < 0.03:
                restart()
        bench.link.receive(wire(bench.host_hears(wire(bench.tower_speaks()))))
    bench.settle()
    assert len(bench.counted) > 50


def test_a_tower_with_no_table_holds_what_it_can_and_says_when_it_is_full():
    tower = TowerLink(1, "typed")
    assert [tower.roll([4], "typed") for _ in range(MAX_HELD + 1)] == [True] * MAX_HELD + [False]


def test_endless_bytes_from_the_host_are_not_kept():
    tower = TowerLink(1, "typed")
    tower.receive(bytes(range(14, 256)) * 100)
    assert len(tower._heard) <= MAX_LINE_BYTES
