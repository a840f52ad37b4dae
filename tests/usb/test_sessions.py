"""The host's side of one pod's link, on clocks that the test moves."""

from itertools import count

import pytest
from luma.oled import device as luma

from tabletally.backends import checksummed_lines
from tabletally.backends.usb import protocol
from tabletally.backends.usb.key_reports import KeyReports
from tabletally.backends.usb.protocol import Hello, Report
from tabletally.backends.usb.session import Moment, Session
from tabletally.sim.usb_machine import MockMachine

WRAP = 1 << 30


def report(until=0, first=1, edges=(), confirmed=1, boot="0badd1ce"):
    return Report(
        boot, confirmed, confirmed, 0, until % WRAP, first, [(down, at % WRAP) for down, at in edges]
    )


@pytest.mark.parametrize(
    ("now", "answer", "counts"),
    [
        (Moment(1, 1), report(), True),
        (Moment(1.4, 1.4), report(), False),
        (Moment(0.1, 3600), report(), False),  # the laptop slept
        (Moment(0, 0), report(boot="00000000"), False),
        (Moment(0, 0), report(confirmed=77), False),  # it answers an earlier table
    ],
)
def test_a_report_counts_only_while_the_pod_must_still_be_online(now, answer, counts):
    session = Session(Hello("0badd1ce", 1, "aa", "gfx", "0"), 0.002, count(1), lambda _: None, Moment(0, 0))
    assert session.accept(answer, now) == counts


@pytest.mark.parametrize("lost", [0, 5, 15])
def test_a_session_outlasts_many_lost_answers_in_a_row(lost):
    sent, now = [], Moment(0, 0)
    session = Session(Hello("0badd1ce", 1, "aa", "gfx", "0"), 0.002, count(1), sent.append, now)
    assert session.accept(report(), now)
    for _ in range(lost + 1):
        now = Moment(session.confirm_at, session.confirm_at)
        assert not session.has_lapsed(now)
        session.confirm(now)
    assert session.accept(report(confirmed=lost + 2), now)
    assert session.confirm_at - now.monotonic == pytest.approx(0.25)


def test_edges_keep_their_spacing_across_the_wrap_however_late_and_often_they_come():
    start = WRAP - 1000
    keys = KeyReports(report(start), now=50.9)  # this first report was itself late
    press, release = (1, start + 500), (0, start + 30_500)
    edges = keys.read(report(start + 3000, 1, [press]), now=50.9)
    edges += keys.read(report(start + 950_000, 1, [press, release]), now=50.95)
    edges += keys.read(report(start + 980_000, 1, [press, release]), now=50.98)
    assert [edge[:2] for edge in edges] == [("gain", True), ("gain", False)]
    assert edges[1][2] - edges[0][2] == pytest.approx(0.03)


def test_the_pods_clock_is_followed_through_a_long_evening():
    keys = KeyReports(report(), now=0)
    for second in range(6 * 3600):
        keys.read(report(round(second * 1_000_100)), now=second)
    assert keys.until == pytest.approx(second, abs=0.001)


@pytest.mark.parametrize(("gain", "stuck"), [((1, 1), ["gain"]), ((0, 1), [])], ids=["held", "tapped"])
def test_a_key_is_stuck_only_if_the_pod_keeps_naming_it(gain, stuck):
    keys, edges = KeyReports(report(), now=0), []
    for second in range(30):
        edges += keys.read(report(second * 10**6)._replace(faults=gain[second % 2]), now=second)
    assert [key for key, _, _ in edges] == stuck


def test_both_ends_agree_on_the_version_and_on_when_a_pod_goes_offline():
    firmware = MockMachine("aa", None, set()).load("pod")
    assert (firmware.VERSION, firmware.OFFLINE_AFTER / 1e6) == (protocol.VERSION, protocol.OFFLINE_AFTER)


def test_the_hello_of_a_later_version_is_still_understood():
    assert (
        protocol.decode(checksummed_lines.encode("pod 0badd1ce 7 e661 gfx 1234abcd more words")).version == 7
    )


@pytest.mark.parametrize("controller", ["ssd1306", "ssd1309"])
def test_an_oled_is_started_as_luma_starts_it(controller):
    class Wire:
        sent = b""

        def command(self, *commands):
            self.sent = self.sent or bytes(commands)

        def data(self, _):
            pass

    getattr(luma, controller)(wire := Wire())
    start_up, _ = MockMachine("aa", None, set()).load("display").CONTROLLERS[controller]
    assert bytes.fromhex(start_up) == wire.sent.replace(b"\x20\x00", b"\x20\x02")  # but by pages
