"""Things that go wrong at a table. Each takes a moment, and then puts itself right."""

import json
import os
import resource
import signal
import socket
import time
from contextlib import suppress

from websockets.sync.client import connect

from tests.mqtt.harness import mosquitto_in


def kill_the_table(sim, random, gear):
    sim.kill()
    sim.start()


def kill_the_broker(sim, random, gear):
    with suppress(ValueError, ProcessLookupError):  # it is between two lives already
        os.kill(mosquitto_in(sim.data), signal.SIGKILL)


def fill_the_disk(sim, random, gear):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    gear.disk_changes += 1
    resource.prlimit(sim.process.pid, resource.RLIMIT_FSIZE, (0, limits[1]))
    time.sleep(random.uniform(0.05, 0.3))
    resource.prlimit(sim.process.pid, resource.RLIMIT_FSIZE, limits)
    gear.disk_changes += 1


def upset_a_pod(sim, random, gear):
    fault = f"{random.choice(['unplug', 'unplug', 'loose', 'hang'])}:seat{random.randint(1, 5)}"
    with connect(f"ws://127.0.0.1:{sim.http_port}/sim/live", proxy=None, max_queue=None) as page:
        for on in (True, False):
            page.send(json.dumps({"type": "fault", "id": fault, "on": on}))
            time.sleep(random.uniform(0.05, 0.3))


def kick_the_towers_cable(sim, random, gear):
    with gear.tower.unplugged():
        time.sleep(random.uniform(0.05, 0.3))


def unplug_a_usb_pod(sim, random, gear):
    with random.choice([*gear.pods.values()]).unplugged():
        time.sleep(random.uniform(0.05, 0.6))


def reset_a_usb_pod(sim, random, gear):
    random.choice([*gear.pods.values()]).reset()


def unplug_the_camera(sim, random, gear):
    with gear.camera.unplugged():
        time.sleep(random.uniform(0.05, 0.6))


def stall_a_client(sim, random, gear):
    """It opens a page's socket, sends half a message, and never reads."""
    with socket.create_connection(("127.0.0.1", sim.http_port)) as stalled:
        stalled.sendall(
            b"GET /sim/live HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n\x81"
        )
        time.sleep(random.uniform(0.2, 0.5))


MISHAPS = (
    kill_the_broker,
    fill_the_disk,
    upset_a_pod,
    kick_the_towers_cable,
    unplug_a_usb_pod,
    reset_a_usb_pod,
    unplug_the_camera,
    stall_a_client,
)
