"""Runs on the virtual Pi: stopwatch.py PRESSES SEED CONTENDERS. Prints a line of seconds for each round."""

import json
import os
import random
import select
import signal
import sys
import time

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion


class Contender:
    def __init__(self, process, pin, port, password, status, topic):
        self.process, self.heard = process, []
        self.pull = os.open(f"/sys/devices/platform/header/gpiochip0/sim_gpio{pin}/pull", os.O_WRONLY)
        self.client = client = Client(CallbackAPIVersion.VERSION2)
        client.username_pw_set("viewer", password)
        client.on_message = lambda _client, _data, message: self.heard.append(message)
        client.connect("127.0.0.1", port, keepalive=0)
        client.subscribe(status)
        deadline = time.monotonic() + 60
        while not self.heard:
            assert time.monotonic() < deadline, f"Nothing was published on {status}."
            client.loop()
        client.unsubscribe(status)
        client.subscribe(topic)
        self.move_key(b"pull-up", 0.5)
        os.kill(process, signal.SIGSTOP)

    def take_turn(self, dice):
        """Each runs only in its own turn, so that none is timed while another has the processor."""
        os.kill(self.process, signal.SIGCONT)
        self.listen(dice.uniform(0.1, 0.15))
        assert not self.heard, "A message came with no edge."
        waiting = select.poll()
        waiting.register(self.client.socket(), select.POLLIN)
        pressed = time.perf_counter()
        os.write(self.pull, b"pull-down")
        waiting.poll(5000)
        arrived = time.perf_counter()
        self.listen(dice.uniform(0.03, 0.06))
        assert len(self.heard) == 1, f"A press made {len(self.heard)} messages."
        self.move_key(b"pull-up", 0.05)
        os.kill(self.process, signal.SIGSTOP)
        return arrived - pressed

    def move_key(self, pull, seconds):
        os.write(self.pull, pull)
        self.listen(seconds)
        self.heard.clear()

    def listen(self, seconds):
        time.sleep(seconds)
        while select.select([self.client.socket()], [], [], 0)[0]:
            assert self.client.loop_read() == 0, "The broker has gone."


presses, dice = int(sys.argv[1]), random.Random(sys.argv[2])
field = {name: Contender(**settings) for name, settings in json.loads(sys.argv[3]).items()}
for _ in range(presses):
    turns = {name: field[name].take_turn(dice) for name in dice.sample(list(field), len(field))}
    print(json.dumps(turns), flush=True)
for contender in field.values():
    os.kill(contender.process, signal.SIGCONT)
