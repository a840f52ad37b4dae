"""A light that reddens as Threat rises. Here the light is a line of text: put your own lamp in `shine`.

MQTT_PASSWORD=… python threat_lights.py HOST PORT [TABLE]

The password is the one that `tabletally logins` prints for `viewer`.
"""

import os
import sys

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

CALM, ALARM = (255, 214, 170), (255, 0, 0)
FULL_ALARM = 10  # this much Threat is pure red


def colour(threat):
    alarm = min(max(threat / FULL_ALARM, 0), 1)
    return [round(calm + (red - calm) * alarm) for calm, red in zip(CALM, ALARM, strict=True)]


def shine(red, green, blue):
    print(f"#{red:02x}{green:02x}{blue:02x}", flush=True)


def main(host, port, table="table"):
    client = Client(CallbackAPIVersion.VERSION2)
    client.username_pw_set("viewer", os.environ["MQTT_PASSWORD"])

    @client.connect_callback()
    def subscribe(client, userdata, flags, reason, properties):
        if reason.is_failure:
            sys.exit(f"The table refused the login: {reason}")
        client.subscribe(f"tabletally/{table}/threat")  # retained, so the present value comes at once

    @client.message_callback()
    def follow(client, userdata, message):
        shine(*colour(int(message.payload)))

    client.reconnect_delay_set(1, 2)
    client.connect_async(host, int(port))
    client.loop_forever(retry_first_connection=True)


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4) or "MQTT_PASSWORD" not in os.environ:
        sys.exit(__doc__)
    main(*sys.argv[1:])
