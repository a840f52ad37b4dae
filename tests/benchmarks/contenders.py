"""The programs that are compared, each in its own process, and the subscriber that times them."""

import json
import os
import queue
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from tabletally.config.wires import Wires
from tests.mqtt.harness import OtherBroker
from tests.support.pages import ThreadedPage
from tests.support.program import Program, free_port
from tests.support.waiting import wait_until

LAUNCH = Path(__file__).parent / "launch"
PEER_PYTHON = Path(__file__).parents[2] / ".tools/mqtt-io/bin/python"
PLAYERS = "Ana,Ben,Cleo,Dev,Eli"
PIN = Wires().keypads["seat1"]["gain"]
DISK, TMPFS = "/var/tmp", "/dev/shm"


@contextmanager
def scratch(parent=DISK):
    with tempfile.TemporaryDirectory(dir=parent, prefix="tabletally-") as folder:
        yield Path(folder)


@contextmanager
def shared_broker():
    with scratch() as folder:
        broker = OtherBroker(folder / "broker")
        try:
            yield broker
        finally:
            broker.kill()


class Stopwatch:
    """A subscriber that notes when each message on a topic arrives."""

    def __init__(self, port, topic, login=None, password=None):
        self.arrivals = queue.SimpleQueue()
        self._client = client = Client(CallbackAPIVersion.VERSION2)
        client.username_pw_set(login, password)
        client.on_message = lambda *heard: self.arrivals.put((time.monotonic(), heard[-1].payload))
        client.on_subscribe = lambda *_: self.arrivals.put(None)
        client.connect("127.0.0.1", port)
        client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        client.subscribe(topic)
        client.loop_start()
        self.arrivals.get(timeout=30)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._client.disconnect()
        self._client.loop_stop()

    def round_trip(self, topic, payload):
        sent = time.monotonic()
        self._client.publish(topic, payload, qos=1)
        return self.first_after(sent) - sent

    def first_after(self, moment, payload=None):
        while True:
            at, heard = self.arrivals.get(timeout=30)
            if at > moment and payload in (None, heard):
                return at


class Finger:
    def __init__(self):
        self.port = free_port()
        self.env = {"FINGER_PORT": str(self.port)}

    def drive(self, edges):
        """Makes the edges, each (seconds from now, pin, closed), and returns when the first was made."""
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as udp:
            udp.settimeout(60)
            udp.sendto(json.dumps(edges).encode(), ("127.0.0.1", self.port))
            return json.loads(udp.recv(100))


class Contender:
    def __init__(self, finger, stopwatch, payload=None):
        self.finger, self.stopwatch, self._payload = finger, stopwatch, payload

    def time_press(self, hold):
        # The short wait lets the request itself die down before the edge.
        pressed = self.finger.drive([(0.005, PIN, True), (0.005 + hold, PIN, False)])
        return self.stopwatch.first_after(pressed, self._payload) - pressed


def watch(program, topic, login="viewer"):
    wait_until(lambda: program.health()["mqtt"] == "connected")
    password = program.logins()["mqtt"][login]
    return Stopwatch(program.mqtt_port, f"tabletally/table/{topic}", login, password)


@contextmanager
def tabletally(*options, parent=DISK, config="", fill=None, page=True, **env):
    """Everything on: seven displays, the tower, its own Mosquitto, and a page."""
    with ExitStack() as stack:
        folder, finger = stack.enter_context(scratch(parent)), Finger()
        (folder / "table.toml").write_text(config)
        if fill:
            fill(folder / "data")
        options = ("--players", PLAYERS, "--config", folder / "table.toml", *options)
        launcher = [sys.executable, LAUNCH / "ours.py"]
        program = stack.enter_context(
            Program(folder / "data", *options, launcher=launcher, env=finger.env | env)
        )
        contender = Contender(finger, stack.enter_context(watch(program, "state")))
        contender.program = program
        if page:
            stack.enter_context(ThreadedPage(program, link=program.logins()["links"]["join"]))
        yield contender


@contextmanager
def seated_pages(program, players):
    """The GM's page, and then one for each of the first seats."""
    links = program.logins()["links"]
    with ExitStack() as stack:
        pages = [
            stack.enter_context(ThreadedPage(program, link=links[page]))
            for page in ["gm"] + ["join"] * players
        ]
        for seat, page in enumerate(pages[1:], 1):
            assert pages[0].ask("assign", device=page.device, login=f"seat{seat}")["ok"]
            page.message("choices")
        yield pages


@contextmanager
def mqtt_io(broker, *, interrupts=False):
    with scratch() as folder:
        prefix = f"peer{free_port()}"
        key = {"name": "key", "module": "pins", "pin": PIN, "pullup": True}
        settings = {
            "mqtt": {"host": "127.0.0.1", "port": broker.port, "topic_prefix": prefix},
            "reporting": {"enabled": False},
            "gpio_modules": [{"name": "pins", "module": "gpiozero"}],
            "digital_inputs": [key | ({"interrupt": "both"} if interrupts else {})],
        }
        (folder / "peer.yml").write_text(json.dumps(settings))
        with _peer(broker, prefix, [PEER_PYTHON, LAUNCH / "peer.py", folder / "peer.yml"]) as contender:
            yield contender


@contextmanager
def floor(broker):
    with scratch() as folder:
        command = [sys.executable, LAUNCH / "floor.py", str(broker.port), folder / "floor.db", str(PIN)]
        with _peer(broker, "floor", command) as contender:
            yield contender


@contextmanager
def _peer(broker, prefix, command):
    finger = Finger()
    env = os.environ | finger.env | {"GPIOZERO_PIN_FACTORY": "mock"}
    with (
        Stopwatch(broker.port, f"{prefix}/status") as status,
        Stopwatch(broker.port, f"{prefix}/input/key") as key,
    ):
        launched = time.monotonic()
        with subprocess.Popen(
            command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as process:
            try:
                contender = Contender(finger, key, b"ON")
                contender.ready_after = status.first_after(launched, b"running") - launched
                yield contender
            finally:
                process.kill()
