"""A webcam, a Bluetooth adapter and a USB pod, each plugged in while the sandboxed service is running."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest

from tabletally.backends.usb.ports import SERIAL_NUMBER_PREFIX
from tests.virtual_pi import cards, pico
from tests.virtual_pi.phone import Phone

POD_ID = "e661a4d4176f2c2b"
SAVED = {
    "pixels.json": [{"id": "0badd1ce", "name": "Aurora", "seat": "seat1"}],
    "pods.json": {"seat6": POD_ID},
}


@pytest.fixture(scope="module")
def pi(make_pi, tmp_path_factory):
    stick = tmp_path_factory.mktemp("stick")
    extras = tomllib.loads((cards.CLONE / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    cards.add_packages(stick, *extras["camera"], *extras["pixels"])
    shutil.copy(Path(__file__).with_name("usb_pod.py"), stick)
    pi = make_pi(cards.installed_card())
    pi.switch_on(usb_stick=cards.image_of(stick))
    pi.wait_for_table()
    pi.run("""
        mount -o ro /dev/vdc /mnt && cd /opt/tabletally/*/lib/*/site-packages && echo /mnt >extras.pth &&
        apt-get install --yes --no-install-recommends bluez bluez-test-tools &&
        printf '[camera]\\ndevice = 0\\n[pixels]\\n' >>/etc/tabletally/table.toml""")
    for name, content in SAVED.items():
        pi.run(f"echo '{json.dumps(content)}' | sudo -u tabletally tee /var/lib/tabletally/table/{name}")
    pi.run("tabletally setup --yes")
    return pi


def test_a_usb_pod_takes_its_seat_and_counts(pi, key):
    with Phone(pi, key=key) as phone:
        for name in ("Eve", "Fay"):
            phone.ask("do", id=name, do=f"join {name}")
        pi.run(f"{pico.make(serial_number=SERIAL_NUMBER_PREFIX + POD_ID)} && {pico.PLUG_IN}")
        pi.run(f"systemd-run --unit pod /opt/tabletally/*/bin/python /mnt/usb_pod.py {POD_ID}")
        pi.wait_until("journalctl -qb -u tabletally --grep 'pod is on /dev/ttyACM'")
        pi.run("sleep 1; systemctl kill --signal USR1 pod")
        phone.wait_for(lambda: phone.state["seats"][5]["momentum"] == 1)
        pi.run(f"systemctl stop pod; {pico.UNPLUG}")
        phone.wait_for(lambda: "pod is unplugged" in phone.problems)


def test_the_table_scans_for_pixels_dice_through_bluez(pi, key):
    with Phone(pi, key=key) as phone:
        phone.wait_for(lambda: "need Bluetooth" in phone.problems)
        pi.run("modprobe hci_vhci && systemd-run btvirt -l1 && systemctl start bluetooth")
        pi.wait_until(
            "busctl get-property org.bluez /org/bluez/hci0 org.bluez.Adapter1 Discovering | grep true"
        )
        phone.wait_for(lambda: "need Bluetooth" not in phone.problems)


def test_a_webcam_sends_pictures_to_the_table_and_can_be_aimed(pi, key):
    with Phone(pi, key=key) as phone:
        phone.wait_for(lambda: "camera (0) is unplugged" in phone.problems)
        pi.run("modprobe vivid node_types=1 num_inputs=1 input_types=0")
        phone.wait_for(lambda: "camera" not in phone.problems)
    assert "Traceback" not in pi.log()
    assert "Dice:" in pi.run("tabletally camera --once", user="pi")
