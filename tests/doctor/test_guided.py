"""The guided test, on a fake Pi that is not wired as its configuration says."""

import pytest

from tabletally.config import load_config
from tabletally.doctor import examine, guided, key_finder
from tabletally.doctor.simulated import SimulatedPerson

MINE = '# Thursdays\nplayers = ["Ana"]\n\n[wires]\nglitch_ms = 3\n'
MUDDLED = """
build = "starter"
pods.gm = { multiplexer = 0x70, channel = 5, gain = 17, spend = 4 }
pods.seat1 = { channel = 2, driver = "sh1106", gain = "0x24:A0", spend = "0x24:B6", extra = 9, undo = 26 }
pods.table = { channel = 7, address = 0x3D }
interrupts.0x24 = 21
"""
# For each display in the order of its channel: is the border whole, and whose is it?
ANSWERS = "n\ny\nseat1\n" + "y\ngm\n" + "y\ntable\n"


@pytest.fixture
def wired(make_pi, monkeypatch):
    def make(text):
        pi = make_pi(text)
        monkeypatch.setattr(examine, "Person", lambda: SimulatedPerson(pi.mock))
        monkeypatch.setattr(key_finder, "_POLL_SECONDS", 0.004)
        return pi.mock

    return make


def test_it_writes_the_configuration_that_matches_and_keeps_the_rest(doctor, wired, tmp_path):
    mock = wired(MUDDLED)
    report = doctor("--guided", config=MINE, answers=ANSWERS + "y\n")
    assert (report.problems, len(report.said("ok", "configuration"))) == ([], 1)
    config = load_config(tmp_path / "table.toml")
    assert (config.wires.displays, config.wires.keypads) == (mock.wires.displays, mock.wires.keypads)
    assert (config.wires.expanders, config.wires.glitch_ms, config.players) == ({0x24: 21}, 3, ("Ana",))
    assert "# Thursdays" in (tmp_path / "table.toml").read_text()
    backup = tmp_path / "data/table.toml.before-doctor"
    assert (backup.read_text().endswith(MINE), backup.stat().st_mode & 0o777) == (True, 0o600)

    again = doctor("--guided", answers="\n" * 6)
    assert again.problems == []
    assert "just as the configuration says" in again.said("ok", "configuration")[0]


def test_it_writes_nothing_unless_told_to(doctor, wired, tmp_path):
    wired('build = "starter"')
    report = doctor("--guided", config=MINE, answers="\n\n\n")
    assert '+build = "starter"' in report.conversation
    assert report.said("problem", "configuration")
    assert (tmp_path / "table.toml").read_text().endswith(MINE)


def test_the_build_option_still_holds_after_the_guided_test(doctor, wired):
    wired('build = "starter"')
    assert doctor("--guided", "--build", "starter", config=MINE, answers="\n\n").problems == []


@pytest.mark.parametrize("fault", ["cut", "stuck", "chatter"])
def test_a_key_never_seen(doctor, wired, monkeypatch, fault):
    mock = wired('build = "starter"')
    monkeypatch.setattr(guided, "KEY_SECONDS", 1)
    if fault == "cut":
        set_key = mock.set_key
        mock.set_key = lambda pod, key, down: key == "gain" or set_key(pod, key, down)
    else:
        mock.set_fault(f"{fault}:gm", True)
    report = doctor("--guided", config='wires.build = "starter"', answers="\n\n")
    assert [line[:35] for line in report.problems if "never seen" in line] == [
        "key: gm's gain key was never seen. "
    ]
    assert "Write" not in report.conversation


def test_an_interrupt_line_never_seen(doctor, wired):
    text = 'build = "starter"\npods.gm.undo = "0x20:A0"'
    wired(text).expanders[0x20].chip._pull_interrupt = lambda low: None
    (problem,) = doctor("--guided", config=f"[wires]\n{text}", answers="\n\n").problems
    assert "interrupt line of expander 0x20 was never seen" in problem


def test_a_display_that_no_driver_suits(doctor, wired):
    wired('build = "starter"')
    (problem,) = doctor("--guided", config='wires.build = "starter"', answers="n\nn\n").problems
    assert "looks wrong with every driver" in problem


def test_no_display_at_all(doctor, wired):
    wired('build = "starter"').set_fault("unplug:gm", True)
    assert "none can guide you" in doctor("--guided", config='wires.build = "starter"').problems[0]


def test_the_rehearsal_shows_that_the_wrong_driver_loses_a_side_of_the_border(doctor):
    options = ["--sim", "--guided", "--fault", "wrong-driver:gm"]
    report = doctor(*options, config='wires.build = "starter"', answers="n\ny\n\ny\n")
    rows = [line for line in report.conversation.splitlines() if line[-1:] >= "\u2800"]
    wrong, right = rows[8], rows[16 + 8]
    assert (wrong[0], right[0], right[-1]) == ("\u2800", "⡇", "⢸")
    assert '+gm = {driver = "sh1106"}' in report.conversation
