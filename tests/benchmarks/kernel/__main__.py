"""Starts tabletally, mqtt-io and the floor on the virtual Pi, and prints what stopwatch.py measures there."""

import json
import random
import shutil
import tempfile
from pathlib import Path

import click

from tests.benchmarks.figures import ratios, spread
from tests.virtual_pi import cards
from tests.virtual_pi.machine import QUICKLY, WIRES, VirtualPi
from tests.virtual_pi.phone import Phone

HERE = Path(__file__).parent
# Its gpiod module is the only one that sleeps until the kernel has an edge. That is written for gpiod 1.
PEER_PACKAGES = ["mqtt-io==2.7.0", "gpiod==1.5.4", "paho-mqtt==2.2.0", "aiomqtt==2.5.1"]
PEER_PIN, FLOOR_PIN = 40, 41  # on the header's chip, beyond the pins that the table holds
SHARED_PORT, TABLE_PORT = 1884, 1883

FILES = {
    "table.toml": "[wires]\nglitch_ms = 0\n",
    "mosquitto.conf": f"listener {SHARED_PORT} 127.0.0.1\nallow_anonymous true\nset_tcp_nodelay true\n",
    "peer.yml": json.dumps(
        {
            "mqtt": {"host": "127.0.0.1", "port": SHARED_PORT, "topic_prefix": "peer"},
            "reporting": {"enabled": False},
            "logging": {"version": 1},  # by default it logs each edge before it publishes
            "gpio_modules": [{"name": "pins", "module": "gpiod"}],
            "digital_inputs": [
                {"name": "key", "module": "pins", "pin": PEER_PIN, "interrupt": "both", "bouncetime": 1}
            ],
        }
    ),
}
PYTHON = "env PYTHONPATH=/mnt/ours python3"
TABLETALLY, DATA = f"{PYTHON} -m tabletally", "--data /dev/shm/table"


@click.command()
@click.option("--presses", default=300, help="How many each program gets.")
@click.option("--seed", default=random.randrange(10_000), help="Default: a new one each time.")
def main(presses, seed):
    card = cards.installed_card(cards.RELEASED)  # for its Mosquitto and I²C. It never needs rebuilding
    with tempfile.TemporaryDirectory() as name, VirtualPi(cards.kernel(), folder := Path(name)) as pi:
        cards.copy_card(card, folder)
        pi.switch_on(*QUICKLY, "systemd.mask=tabletally.service", usb_stick=_usb_stick(folder))
        pi.run("mount -o ro /dev/vdc /mnt && systemctl is-system-running --wait")
        samples = _measure(pi, presses, seed)
    click.echo(f"Seed {seed}, {presses} presses each\n\n| Measure | Result |\n|---|---|")
    for name, times in samples.items():
        click.echo(f"| Kernel's edge to subscriber: {name} | {spread(times)} |")
    click.echo(f"| Faster than mqtt-io | {ratios(samples['mqtt-io'], samples['tabletally'])} |")


def _usb_stick(folder):
    stick = shutil.copytree(HERE, folder / "stick")
    for name, text in FILES.items():
        (stick / name).write_text(text)
    cards.add_packages(stick / "ours", cards.CLONE, "--reinstall-package=tabletally")
    cards.add_packages(stick / "peer", *PEER_PACKAGES)
    return cards.image_of(stick)


def _measure(pi, presses, seed):
    def start(unit, command, options=""):
        pi.run(f"systemd-run --unit {unit} {options} {command}")
        return int(pi.run(f"systemctl show {unit} --property MainPID --value"))

    start("broker", "mosquitto -c /mnt/mosquitto.conf")
    players = "--players Ana,Ben,Cleo,Dev,Eli"
    table = start("table", f"{TABLETALLY} run {DATA} {players} --config /mnt/table.toml", "-p Type=notify")
    peer = start("peer", "env PYTHONPATH=/mnt/peer python3 -m mqtt_io /mnt/peer.yml")
    floor = start("floor", f"{PYTHON} /mnt/floor.py {SHARED_PORT} {FLOOR_PIN}")
    pi.wait_for_broker()
    logins = json.loads(pi.run(f"{TABLETALLY} logins --json {DATA}"))
    field = {
        "tabletally": {
            "process": table,
            "pin": WIRES.keypads["seat1"]["gain"],
            "port": TABLE_PORT,
            "password": logins["mqtt"]["viewer"],
            "status": "tabletally/table/status",
            "topic": "tabletally/table/state",
        },
        **{
            name: {
                "process": process,
                "pin": pin,
                "port": SHARED_PORT,
                "password": "",
                "status": f"{prefix}/status",
                "topic": f"{prefix}/input/key",
            }
            for name, prefix, process, pin in (
                ("mqtt-io", "peer", peer, PEER_PIN),
                ("floor", "floor", floor, FLOOR_PIN),
            )
        },
    }
    # A Pi has spare cores for the brokers and the subscriber. Here they take the only one at once.
    pi.run("for broker in $(pidof mosquitto); do chrt --fifo --pid 10 $broker; done")
    with Phone(pi, key=logins["links"]["gm"].partition("#")[2]) as phone:
        stopwatch = f"chrt --fifo 20 {PYTHON} /mnt/stopwatch.py {presses} {seed} '{json.dumps(field)}'"
        turns = [json.loads(line) for line in pi.run(stopwatch).splitlines()]
        phone.wait_for(lambda: phone.state["seats"][0]["momentum"] == presses)
    return {name: [turn[name] for turn in turns] for name in field}


if __name__ == "__main__":
    main()
