"""The least that gpiod and paho can do, saving nothing: floor.py MQTT-PORT PIN."""

import socket
import sys

import gpiod
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

port, pin = map(int, sys.argv[1:])
key = gpiod.request_lines("/dev/gpiochip0", {pin: gpiod.LineSettings(edge_detection=gpiod.line.Edge.FALLING)})
client = Client(CallbackAPIVersion.VERSION2)
client.connect("127.0.0.1", port, keepalive=0)
client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
client.publish("floor/status", "running", retain=True)
while key.read_edge_events():
    client.publish("floor/input/key", "ON")
