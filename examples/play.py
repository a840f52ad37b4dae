"""Plays any game at a table from a terminal. It knows no rule: the table says what you may do, and the price.

MQTT_PASSWORD=… python play.py HOST PORT LOGIN

`tabletally logins` prints the port and the passwords. Type a choice's number, or any table command.
"""

import json
import os
import queue
import sys
import uuid

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

VERSION = 1  # of the table's interface


class Table:
    def __init__(self, host, port, login, password):
        self.login, self.root, self.rules = login, None, None
        self._heard = queue.Queue()
        self._client = Client(CallbackAPIVersion.VERSION2)
        self._client.username_pw_set(login, password)
        self._client.on_connect = self._subscribe
        self._client.on_message = lambda client, userdata, message: self._heard.put(message)
        self._client.reconnect_delay_set(1, 2)
        self._client.connect(host, int(port))
        self._client.loop_start()
        while self.rules is None:
            self._listen()

    def ask(self, command):
        """The same id is sent until it is answered, so a lost connection neither drops nor repeats it."""
        request = {"id": uuid.uuid4().hex, "do": command}
        while True:
            self._client.publish(f"{self.root}/cmd/{self.login}", json.dumps(request))
            while (reply := self._listen()) is not None:
                if reply.get("id") == request["id"]:
                    return reply

    def _subscribe(self, client, userdata, flags, reason, properties):
        if reason.is_failure:
            self._heard.put(f"The table refused the login: {reason}")
        client.subscribe([("tabletally/+/rules", 0), (f"tabletally/+/reply/{self.login}", 0)])

    def _listen(self):
        """The next payload, or None after two seconds without one."""
        try:
            message = self._heard.get(timeout=2)
        except queue.Empty:
            return None
        if isinstance(message, str):
            sys.exit(message)
        payload = json.loads(message.payload)
        if message.topic.endswith("/rules"):
            self.root, self.rules = message.topic.removesuffix("/rules"), payload
            if payload["version"] != VERSION:
                sys.exit("This table speaks another version of the interface.")
        return payload


def show(rules, state, sheet, choices):
    words, groups = rules["words"], rules["ratings"].values()
    labels = {key: label for group in groups for key, label in group.items()}
    print(f"\n{rules['title']}, scene {state['scene']}")
    if rules["pools"]:
        print(f"{words['threat']} {state['threat']}")
    for seat in state["seats"]:
        pool = [f"{words['momentum']} {seat['momentum']}"] if rules["pools"] else []
        tracks = [f"{rules['tracks'][key]['name']} {level}" for key, level in seat["tracks"].items()]
        print(f"{seat['name']}: {', '.join(pool + tracks)}")
    print(", ".join(f"{labels.get(key, key)} {value}" for key, value in sheet.get("ratings", {}).items()))
    for number, choice in enumerate(choices, 1):
        notes = "; ".join(filter(None, (choice["price"], choice["unavailable"])))
        print(f"{number:3} {' / '.join([*choice['under'], choice['label']])}{notes and f' ({notes})'}")


def filled_in(choice):
    """Asks for each field. A word of the command whose answer is empty is left out."""
    answers = {}
    for field in choice["fields"]:
        options = ", ".join(f"{value or '-'} = {label}" for value, label in field["options"])
        typed = input(f"{field['label']}{options and f' ({options})'} [{field['value']}]: ").strip()
        answer = "" if typed == "-" else typed or str(field["value"])
        answers[field["key"]] = answer.replace("\\", "\\\\").replace('"', '\\"')
    answers |= {field["key"]: "" for field in choice["fields"] if answers.get(field["unless"])}
    words = (word.format_map(answers) for word in choice["command"].split())
    return " ".join(word for word in words if word and not word.endswith("="))


def main(host, port, login):
    table = Table(host, port, login, os.environ["MQTT_PASSWORD"])
    while True:
        sheet, menu = table.ask("sheet").get("result", {}), table.ask("choices")
        if not menu["ok"]:
            sys.exit(menu["error"]["message"])
        choices = {str(number): choice for number, choice in enumerate(menu["result"]["choices"], 1)}
        show(table.rules, menu["state"], sheet, choices.values())
        if typed := input("> ").strip():
            reply = table.ask(filled_in(choices[typed]) if typed in choices else typed)
            print(reply["summary"] if reply["ok"] else reply["error"]["message"])


if __name__ == "__main__":
    if len(sys.argv) != 4 or "MQTT_PASSWORD" not in os.environ:
        sys.exit(__doc__)
    try:
        main(*sys.argv[1:])
    except (EOFError, KeyboardInterrupt):
        print()
