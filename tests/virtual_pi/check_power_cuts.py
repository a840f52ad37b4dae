"""The plug is pulled in mid-play, and what the card had not yet been told to flush is lost."""

import random
import threading
from contextlib import suppress
from functools import partial

from tests.virtual_pi import cards
from tests.virtual_pi.machine import QUICKLY, PowerIsOff
from tests.virtual_pi.phone import Phone, gm_key
from tests.virtual_pi.screens import shows_number


def test_a_cut_loses_what_was_written_but_not_flushed(make_pi):
    """Without this, the other check would prove nothing."""
    pi = make_pi(cards.blank_card())
    pi.switch_on(*QUICKLY)
    write = "dd of=/root/block bs=4096 count=1 iflag=fullblock"
    pi.run(f"yes flushed | {write}; sync; yes cached | {write} oflag=direct conv=notrunc")
    assert pi.cut_power() > 0
    pi.switch_on(*QUICKLY)
    assert pi.run("head --lines 1 /root/block") == "flushed"


def test_power_cuts_lose_nothing_that_was_shown(make_pi, pytestconfig):
    dice, cuts = random.Random(pytestconfig.getoption("seed")), pytestconfig.getoption("cuts")
    pi = make_pi(cards.installed_card())
    hello, shown, tapped = None, 0, 0
    for cut in range(cuts + 1):
        if cut % 5 == 0:
            _cut_while_starting(pi, dice)
        pi.switch_on(*QUICKLY)
        pi.wait_for_table()
        with Phone(pi, **hello or {"key": gm_key(pi)}) as phone:
            hello, threat = {"token": phone.token}, phone.state["threat"]
            print(f"\nAfter {cut} cuts: shown {shown}, kept {threat}, tapped {tapped}.", end=" ")
            assert shown <= threat <= tapped
            assert phone.latest["you"]["login"] == "gm"
            assert not phone.problems, pi.log()
            if cut == cuts:
                break
            shown, tapped = _play_until_cut(pi, phone, threat, dice)
        shown = max(shown, phone.state["threat"])
    pi.wait_for_display("gm", partial(shows_number, number=threat))
    assert "Traceback" not in pi.run("journalctl --unit tabletally")
    pi.run("test $(cat /sys/fs/ext4/vda/errors_count) = 0")


def _play_until_cut(pi, phone, threat, dice):
    """The GM taps away. The cut comes the instant that a chosen number can be read, or a little later."""
    last, delay = threat + dice.randint(1, 4), dice.choice([0, dice.uniform(0, 0.5)])
    cut = partial(pi.cut_power, kept=dice.choice([0, 0.5]), dice=dice)
    timer = threading.Timer(delay, cut)
    shown = tapped = threat

    def look(display):
        nonlocal shown
        if display in ("gm", "table"):
            picture, before = pi.wires.picture(display), shown
            shown = max([shown, *(n for n in range(shown + 1, tapped + 1) if shows_number(picture, n))])
            if before < last <= shown:
                timer.start() if delay else cut()

    pi.wires.watch(look)
    with suppress(PowerIsOff):
        while tapped < last + 200:
            tapped += 1
            pi.tap("gm", "gain")
        raise AssertionError(f"The displays stopped at {shown}.")
    cut()
    return shown, tapped


def _cut_while_starting(pi, dice):
    """Soon after the table has begun to draw, while it is still writing its other files."""
    pi.switch_on(*QUICKLY)
    pi.wait_for_display("gm", lambda picture: picture.getbbox())
    pi.run(f"sleep {dice.uniform(0, 2):.2f}")
    pi.cut_power(kept=0.5, dice=dice)
