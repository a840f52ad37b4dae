"""Clients that behave as the manual asks: each command has an id, and is sent again until it is answered."""

import json
import time
import uuid
from contextlib import suppress

from aiohttp import ClientError

from tests.support.pages import ThreadedPage

UNSETTLED = ("not-saved", "busy")
PATIENCE = 400  # seconds, for several kills in a row on a busy machine, with no time to play between them


class Insistent:
    def ask(self, command):
        id, deadline = uuid.uuid4().hex, time.monotonic() + PATIENCE
        while not (reply := self._try(command, id)) or reply.get("error", {}).get("code") in UNSETTLED:
            assert time.monotonic() < deadline, f"{command!r} was never settled: {reply}"
            time.sleep(0.02)
        return reply


class InsistentApp(Insistent):
    def __init__(self, app):
        self.app = app

    def _try(self, command, id):
        heard, until = len(self.app.messages), time.monotonic() + 0.3
        self.app.send(command, id, qos=0)
        while time.monotonic() < until:
            for message in self.app.messages[heard:]:
                if message.topic.startswith("reply/") and id in message.text:
                    return json.loads(message.text)
            time.sleep(0.002)
        return None


class InsistentPage(Insistent):
    def __init__(self, sim, link):
        self._sim, self.page = sim, ThreadedPage(sim, link=link)

    def _try(self, command, id):
        with suppress(OSError, ClientError):
            return self.page.ask("do", id=id, do=command)
        self.reconnect()
        return None

    def reconnect(self):
        self.page.close()
        with suppress(OSError, ClientError):
            self.page = ThreadedPage(self._sim, token=self.page.token)
