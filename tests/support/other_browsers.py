"""Debian's own Firefox and WebKit, which Playwright cannot drive. Each shows one page at a time."""

import json
import os
import signal
import socket
import subprocess
import urllib.request
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from websockets.sync.client import connect

from tests.support.program import free_port
from tests.support.waiting import wait_until

# A new profile would otherwise call Mozilla's servers. This proxy is nowhere, and loopback goes past it.
_FIREFOX_SETTINGS = {
    "network.proxy.type": 1,
    "network.proxy.socks": "127.0.0.1",
    "network.proxy.socks_remote_dns": True,
}
_HTTP = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Firefox:
    """Speaks WebDriver BiDi, which Firefox serves by itself."""

    def __init__(self, connection):
        self._connection, self._ids = connection, count()
        self._send("session.new", capabilities={})
        self._context = self._send("browsingContext.create", type="tab")["context"]

    def open(self, url, width, height):
        self._send(
            "browsingContext.setViewport", context=self._context, viewport={"width": width, "height": height}
        )
        self._send("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def evaluate(self, expression):
        script = f"(async () => JSON.stringify(await ({expression}) ?? null))()"
        outcome = self._send(
            "script.evaluate", expression=script, target={"context": self._context}, awaitPromise=True
        )
        assert outcome["type"] == "success", outcome
        return json.loads(outcome["result"]["value"])

    def perform(self, actions):
        self._send("input.performActions", context=self._context, actions=[actions])

    def _send(self, method, **params):
        self._connection.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        reply = json.loads(self._connection.recv(timeout=60))
        assert reply["type"] == "success", reply
        return reply["result"]


class WebKit:
    """Speaks classic WebDriver, to WebKitWebDriver."""

    def __init__(self, port):
        self._url = f"http://127.0.0.1:{port}/session"
        (program,) = Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser")
        options = {"webkitgtk:browserOptions": {"binary": str(program), "args": ["--automation"]}}
        self._url += "/" + self._send("", {"capabilities": {"alwaysMatch": options}})["sessionId"]

    def open(self, url, width, height):
        self._send("/url", {"url": url})
        frame = self.evaluate("[outerWidth - innerWidth, outerHeight - innerHeight]")
        self._send("/window/rect", {"width": width + frame[0], "height": height + frame[1]})

    def evaluate(self, expression):
        return self._send("/execute/sync", {"script": f"return ({expression})", "args": []})

    def perform(self, actions):
        self._send("/actions", {"actions": [actions]})

    def _send(self, path, body=None):
        data, headers = body and json.dumps(body).encode(), {"Content-Type": "application/json"}
        with _HTTP.open(urllib.request.Request(self._url + path, data, headers), timeout=60) as response:
            return json.load(response)["value"]


@contextmanager
def open_firefox(folder):
    settings, port = _FIREFOX_SETTINGS | {"network.proxy.socks_port": free_port()}, free_port()
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in settings.items())
    (folder / "user.js").write_text("".join(lines))
    command = ["firefox-esr", "--headless", "--profile", folder, "--remote-debugging-port", str(port)]
    with (
        _listening(command, folder, port),
        connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None) as connection,
    ):
        yield Firefox(connection)


@contextmanager
def open_webkit(folder):
    port = free_port()
    with _listening(
        ["xvfb-run", "-a", "-s", "-screen 0 1400x1400x24", "WebKitWebDriver", f"--port={port}"], folder, port
    ):
        yield WebKit(port)


@contextmanager
def _listening(command, home, port):
    def answers():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(
        command, env=os.environ | {"HOME": str(home), "TMPDIR": str(home)}, start_new_session=True, **quiet
    ) as process:
        try:
            wait_until(answers, f"{command[0]} to start", timeout=90)
            yield
        finally:
            os.killpg(process.pid, signal.SIGTERM)
