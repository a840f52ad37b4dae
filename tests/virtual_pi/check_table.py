"""A blank card, install-pi and a reboot. The checks then share that one boot, and the last powers it off."""

import json
import re
import shlex
import time
from functools import partial

import pytest

from tabletally.backends import checksummed_lines
from tabletally.backends.serial_tower import protocol
from tests.virtual_pi import cards, pico
from tests.virtual_pi.machine import WIRES
from tests.virtual_pi.phone import Phone
from tests.virtual_pi.screens import shows_number, shows_text

IDLE_SECONDS = 20
MOST_WAKE_UPS = 150


@pytest.fixture(scope="module")
def pi(make_pi):
    pi = make_pi(cards.installed_card())
    pi.switch_on()
    pi.wait_for_table()
    return pi


def test_every_pods_keys_move_its_display(pi, key):
    with Phone(pi, key=key) as phone:
        phone.ask("do", id="fifth", do="join Eve")
        for count, pod in enumerate(WIRES.keypads, start=1):
            for _ in range(count):
                pi.tap(pod, "gain")
            pi.wait_for_display(pod, partial(shows_number, number=count))
            pi.tap(pod, "undo")
            pi.wait_for_display(pod, partial(shows_number, number=count - 1))
            pi.tap(pod, "gain")
            pi.wait_for_display(pod, partial(shows_number, number=count))
        pi.wait_for_display("table", partial(shows_number, number=1))
        pi.tap("gm", "spend")
        pi.wait_for_display("table", partial(shows_number, number=0))
        assert [seat["momentum"] for seat in phone.state["seats"]] == [2, 3, 4, 5, 6]


@pytest.mark.parametrize("fault", ["unplug", "short"])
def test_a_bad_cable_costs_only_its_own_display_until_it_is_mended(pi, key, fault):
    """A short holds the whole bus until RESET is pulsed."""
    with Phone(pi, key=key) as phone:
        pi.wires.set_fault(f"{fault}:seat1", True)
        phone.wait_for(lambda: "seat 1" in phone.problems.lower())
        threat = phone.state["threat"]
        pi.tap("gm", "gain")
        pi.wait_for_display("table", partial(shows_number, number=threat + 1))
        pi.wires.set_fault(f"{fault}:seat1", False)
        phone.wait_for(lambda: not phone.problems)
        pi.wait_for_display("seat1", partial(shows_number, number=phone.state["seats"][0]["momentum"]))


def test_a_second_table_is_told_who_has_the_pins(pi):
    assert "Another program is using the table's pins" in pi.run("tabletally run --data /tmp/other", status=2)


def test_the_service_is_confined_and_has_its_broker(pi):
    process = "/proc/$(systemctl show tabletally --property MainPID --value)"
    status = pi.run(f"cat {process}/status")
    assert re.search(r"Seccomp:\s2", status) and re.search(r"CapBnd:\s0+\n", status)
    assert not re.search(r"Uid:\s0\s", status)
    # Even root is refused the disk inside the service's control group, so the list of devices is in force.
    join = "echo 0 >/sys/fs/cgroup/system.slice/tabletally.service/cgroup.procs"
    assert "not permitted" in pi.run(f"{join}; head --bytes 1 /dev/vda", status=1)
    pi.wait_for_broker()
    assert pi.run("systemctl --failed --no-legend") == ""


def test_an_idle_table_seldom_wakes(pi):
    """Counts how often any thread of the table or of its broker goes to sleep."""
    threads = "/sys/fs/cgroup/system.slice/tabletally.service/cgroup.threads"
    count = f"for thread in $(cat {threads}); do grep ^voluntary_ctxt /proc/$thread/status; done"
    before, after = pi.run(f"sleep 10; {count}; echo and; sleep {IDLE_SECONDS}; {count}").split("and")
    total = lambda text: sum(map(int, re.findall(r"\d+", text)))  # noqa: E731
    rate = (total(after) - total(before)) / IDLE_SECONDS
    print(f"{rate:.0f} wake-ups a second", end=" ")
    assert 0 < rate < MOST_WAKE_UPS


def test_a_usb_tower_is_found_each_time_that_it_is_plugged_in(pi, key):
    pi.run(pico.make(product=protocol.USB_NAME))
    with Phone(pi, key=key) as phone:
        for number, face in enumerate((17, 13), start=1):
            roll = shlex.quote(checksummed_lines.encode(f"roll 0badd1ce {number} typed {face}").decode())
            # Like the firmware, it reports the roll again until the table acknowledges it.
            pi.run(f"""
                {pico.PLUG_IN}; exec 3<>/dev/ttyGS0; stty raw -echo <&3
                while printf %s {roll}; do sleep 1; done >&3 &
                timeout 60 grep --max-count 1 'ack 0badd1ce {number}' <&3; found=$?; kill $!; exit $found""")
            pi.wait_for_display("gm", partial(shows_text, text=str(face)))
            assert "ID_MM_DEVICE_IGNORE=1" in pi.run("udevadm info /dev/ttyACM*")
            phone.wait_for(lambda: not phone.problems)
            pi.run(pico.UNPLUG)
            phone.wait_for(lambda: "unplugged" in phone.problems)


def test_the_gms_phone_sets_the_clock_unless_a_time_server_has(pi, key):
    def offer(seconds, outcome):
        with Phone(pi, key=key) as phone:
            phone.ask("clock", id=str(seconds), now=seconds)
        pi.wait_until(f"journalctl -qb -u tabletally-clock --grep {outcome}")
        return int(pi.run("date +%s"))

    now = int(time.time())
    assert int(pi.run("date +%s")) < now - 86400
    assert abs(offer(now, "Finished") - now) < 120
    # A time server tells the kernel that its clock's error is small.
    pi.run("python3 -c 'import ctypes; ctypes.CDLL(None).adjtimex((ctypes.c_int * 64)(4))'")
    assert abs(offer(now + 86400, "Skipped") - now) < 240


def test_the_doctor_passes_and_the_table_comes_back(pi):
    report = pi.run("TABLETALLY_MQTT_PASSWORD=sesame tabletally doctor --json", user="pi")
    findings = json.loads(report[report.index("{") :])["findings"]
    troubles = {finding["message"] for finding in findings if finding["status"] != "ok"}
    assert troubles == {"No dice tower was found. A table needs none."}
    assert "sesame" not in pi.run("journalctl --boot --identifier sudo")
    pi.wait_until("systemctl is-active tabletally")


def test_shut_down_on_the_gms_pod_powers_off_and_the_log_is_kept(pi):
    def settle():
        """On the Pi's own clock. A key ignores taps for a moment after its meaning changes."""
        pi.run("sleep 0.6")

    def pick(label):
        for _ in range(12):
            pi.tap("gm", "gain")
            settle()
            if shows_text(pi.wires.picture("gm"), label, highlighted=True):
                pi.tap("gm", "extra")
                return settle()
        pytest.fail(f"The menu has no {label}.")

    assert "Traceback" not in pi.log()
    pi.tap("gm", "extra", seconds=1)
    pick("Table")
    pick("Shut down")
    pi.wait_for_display("gm", partial(shows_text, text="Switch"))
    pi.tap("gm", "extra")
    assert pi.wait_until_off() == "Power down"
    assert shows_text(pi.wires.picture("table"), "Unplug")
    pi.switch_on()
    pi.wait_for_table()
    assert "Stopped tabletally.service" in pi.run("journalctl --unit tabletally --grep Stopped")
