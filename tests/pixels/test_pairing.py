"""`tabletally pixels`, with a hand that rolls when it is asked to."""

import click
import pytest
from bleak.backends.scanner import AdvertisementData
from click.testing import CliRunner, _NamedTextIOWrapper

from tabletally.backends.pixels import pairing
from tabletally.backends.pixels.protocol import read_broadcast
from tabletally.cli import main
from tabletally.config.pixels import paired_dice
from tabletally.util.files import claim
from tests.pixels.bluetooth import Die


@pytest.fixture
def run(air, tmp_path, monkeypatch):
    echo = click.echo

    def run(*words, throws=(), status=0, typed=None):
        waiting = list(throws)

        def echo_and_roll(text):
            echo(text)
            if text.startswith("Roll the dice") and waiting:
                for each in air.dice.values():
                    each.handle(2)
                for die in waiting.pop(0):
                    die.roll(4)

        monkeypatch.setattr(click, "echo", echo_and_roll)
        monkeypatch.setattr(_NamedTextIOWrapper, "isatty", lambda _: typed is not None)
        result = CliRunner().invoke(main, ["pixels", *words, "--data", str(tmp_path)], typed)
        assert result.exit_code == status, result.output
        return result.output

    return run


@pytest.fixture
def dice(air):
    return Die(air, 0xA1, "Onyx"), Die(air, 0xB2, "Aurora", "2024-03"), Die(air, 0xC3, "Clear")


def seats(folder):
    return {die.name: die.seat for die in paired_dice(folder)}


def test_each_seat_gets_the_dice_that_are_rolled_for_it(run, dice, tmp_path):
    said = run("pair", "2", " GM", throws=[dice[:2], dice[2:]])
    assert "Onyx shows 4 (battery 80%)" in said
    assert run("list") == "gm      000000c3  Clear\nseat2   000000a1  Onyx\nseat2   000000b2  Aurora\n"
    assert "so far a die of seat 2" in run("pair", "Seat 3", throws=[dice[:1]])
    assert seats(tmp_path) == {"Onyx": "seat3", "Aurora": "seat2", "Clear": "gm"}


def test_somebody_elses_roll_can_be_turned_down(run, dice, tmp_path):
    run("pair", "1", throws=[dice[:1], dice[1:2]], typed="n\n\n")
    assert seats(tmp_path) == {"Aurora": "seat1"}


def test_only_d20s_are_paired(run, air, dice, tmp_path):
    d6 = Die(air, 6, "Cube", design=0x21, leds=6)
    assert "Cube is a d6" in run("pair", "1", throws=[[d6], [d6, dice[0]]])
    assert seats(tmp_path) == {"Onyx": "seat1"}


def test_seats_that_were_done_are_kept_when_nobody_rolls_for_the_next(run, dice, tmp_path, monkeypatch):
    monkeypatch.setattr(pairing, "WAIT_SECONDS", 0.01)
    assert "seat 2 has no new dice" in run("pair", "1", "2", throws=[dice[:1]], status=2)
    assert seats(tmp_path) == {"Onyx": "seat1"}


def test_dice_are_forgotten_by_seat_name_or_id(run, dice, tmp_path):
    run("pair", "1", "2", throws=[dice[:2], dice[2:]])
    assert "'Jade'" in run("forget", "2", "Jade", status=2)
    assert run("forget", "2", "onyx") == "Forgot Onyx, Clear.\n"
    run("forget", "000000B2")
    assert "No die is paired" in run("list")


def test_a_damaged_file_can_be_forgotten(run, tmp_path):
    (tmp_path / "pixels.json").write_bytes(b"\xff")
    assert "forget --all" in run("list", status=2)
    assert "--all" in run("forget", status=2)
    run("forget", "--all")
    assert paired_dice(tmp_path) == []


def test_what_stops_pairing_is_named(run, air, tmp_path):
    assert "no seat called '13'" in run("pair", "1", "13", status=2)
    with claim(tmp_path):
        assert "Stop it" in run("pair", "1", status=2)
    air.is_on = False
    assert "Bluetooth, which is off" in run("pair", "1", status=2)


@pytest.mark.parametrize(
    ("design", "leds", "shape"),
    [
        (0x74, 20, "d20"),
        (0x03, 20, "d20"),  # firmware that named no shape
        (0xFF, 20, "d20"),  # a custom colour
        (0x81, 21, "d6"),
        (0x51, 19, "d00"),
        (0x03, 6, "die of unknown shape"),
    ],
)
def test_a_dies_shape(air, design, leds, shape):
    (die := Die(air, 1, "\x1b[2J", design=design, leds=leds)).broadcast()
    heard = read_broadcast(die.last_broadcast)
    assert (heard.shape, heard.name) == (shape, "[2J")


def test_another_gadget_with_the_old_service_is_no_die():
    uart = ["6e400001-b5a3-f393-e0a9-e50e24dcca9e"]
    assert read_broadcast(AdvertisementData("Lamp", {0xFFFF: bytes(9)}, {}, uart, None, -50, ())) is None
