"""The manual's limits of size, at each limit and far past it, in the real program with little room to spare.

Limits of rate and of waiting take longer, and are in check_floods.py.
"""

import json
import subprocess
from contextlib import ExitStack, suppress
from http.client import HTTPConnection

import aiohttp
import pytest
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from tests.character_files import files
from tests.support.pages import Page
from tests.support.program import TABLETALLY

KB, MB = 1024, 1024**2
STREAM_ROOM, TABLE_ROOM = 40, 180  # in MB. A table's threads count with their whole, mostly unused stacks


def capped(megabytes, seconds=20):
    return ["sh", "-c", f'ulimit -d {megabytes * KB} && ulimit -t {seconds} && exec "$@"', "sh", *TABLETALLY]


def run(*arguments, stdin=None, room=100):
    command = [*capped(room), *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode in (0, 2) and "Traceback" not in done.stderr, done.stderr[-2000:]
    return done


def run_after_endless_line(verb, file, rest):
    with file.open("wb") as stream:
        stream.seek(STREAM_ROOM * MB)
        stream.write(rest)
    return [json.loads(line) for line in run(verb, "--json", file, room=STREAM_ROOM).stdout.splitlines()]


def entries(section, count, more=""):
    return "".join(f'{section}.k{n} = {{name = "{"n" * 40}"{more}}}\n' for n in range(count))


def dotted(parts, lines):
    return "".join(f"k{n}{'.a' * parts}=1\n" for n in range(lines))


FILES = {
    "256 KB": ("format=1" + "\n" * (256 * KB - 8), "good ruleset"),
    "a byte more": ("format=1" + "\n" * (256 * KB - 7), "larger than 256 KB"),
    "a full line": ("format=1".ljust(2000), "good ruleset"),
    "a longer line": ("format=1".ljust(2001), "longer than 2000"),
    "full of items": (
        entries("items", 200, ", price = 99") + entries("tracks", 12),
        "spends: 200, tracks: 12",
    ),
    "too many items": (entries("items", 3000, ", price = 1"), "<= 200"),
    "too many tracks": (entries("tracks", 13), "<= 12"),
    "deep keys": (dotted(990, 125), "dots"),
    "deep keys in quotes": (dotted(330, 125).replace(".a", ' ."\\""'), "dots"),
    "deep keys in braces": ("".join(f"k{n} = {{{'a.' * 990}a = 1}}\n" for n in range(125)), "unknown key"),
    "the deepest keys allowed": (dotted(8, 10_000), "unknown key"),
    "keys in a deep section": (f"[{'a.' * 990}a]\n" + dotted(1, 20_000), "dots"),
    "deep lists": ("format = " + "[\n" * 100_000, "nested too deeply"),
    "a crowd": ("players = [\n" + "".join(f'"p{n}",\n' for n in range(20_000)) + "]", "12 players at most"),
}


@pytest.mark.parametrize(("text", "verdict"), FILES.values(), ids=FILES)
def test_a_toml_file(tmp_path, text, verdict):
    (file := tmp_path / "file.toml").write_text(text)
    done = run("check", file)
    assert verdict in done.stdout + done.stderr


def test_an_endless_toml_file():
    assert "larger than 256 KB" in run("check", "/dev/zero").stderr


def test_a_ruleset_extends_eight_files_deep(tmp_path):
    for depth in range(10):
        (tmp_path / f"{depth}.toml").write_text(f'extends = "{depth - 1}.toml"' if depth else "format = 1")
    assert run("check", tmp_path / "8.toml").returncode == 0
    assert "over 8 deep" in run("check", tmp_path / "9.toml").stderr


def character_file(item, count, size=0):
    return json.dumps(files.star_trek()).replace('"items": [', '"items": [' + f"{item}," * count).ljust(size)


CHARACTERS = {
    "4 MB": (("", 0, 4 * MB), "Control 11"),
    "a byte more": (("", 0, 4 * MB + 1), "larger than 4 MB"),
    "many values": (("{}", 49_950), "Control 11"),
    "too many values": (("{}", 50_000), "over 100,000 values"),
    "nothing but values": (("[]", 1_300_000), "over 100,000 values"),
    "a name that swells when tidied": (('{"name": "' + "\ufdfa" * 1_300_000 + '"}', 1), "Control 11"),
}


@pytest.mark.parametrize(("recipe", "verdict"), CHARACTERS.values(), ids=CHARACTERS)
def test_a_character_file(tmp_path, recipe, verdict):
    (file := tmp_path / "hero.json").write_text(character_file(*recipe), encoding="utf-8")
    options = ["--ruleset=sta", "--players=Ana", f"--sheet=Ana={file}"]
    assert verdict in run("play", *options, stdin="", room=60).stderr


def test_the_limits_of_a_fight():
    def focuses(count):
        return "Ana sheet focuses=" + ",".join(f"f{n}" for n in range(count))

    within = [*(f"gm {verb} n{n}" for verb in ("npc add", "trait") for n in range(20)), "gm trait n0 9"]
    within += [focuses(20), "Ana damage" + " 6" * 30]
    past = ["gm npc add n20", "gm trait n20", "gm trait n0 10", focuses(21), "Ana damage" + " 6" * 31]
    lines = run("play", "--json", "--ruleset=sta", "--players=Ana", stdin="\n".join(within + past)).stdout
    replies = [json.loads(line) for line in lines.splitlines()]
    assert all(reply["ok"] for reply in replies[: len(within)])
    for reply, limit in zip(replies[len(within) :], ("20", "20", "9", "20", "30"), strict=True):
        assert limit in reply["error"]["message"]


def test_commands():
    def odds(assistants):
        return "Ana odds target=20 focus=20 difficulty=9 dice=5 assist=" + ",".join(["19/9"] * assistants)

    visitors = [line for n in range(98) for line in (f"gm join v{n}", f"gm leave v{n}")]
    script = [
        ("gm gain".ljust(1024), None),
        ("gm gain".ljust(1025), "too-long"),
        ("gm gain 99", None),
        ("gm gain 100", "out-of-range"),
        ("gm gain " + "9" * 1000, "syntax"),
        ("gm set threat 9999", None),
        ("gm gain", "out-of-range"),
        ("gm set threat -9999", None),
        ("gm set threat -10000", "out-of-range"),
        (odds(12), None),
        (odds(13), "out-of-range"),
        (odds(190), "out-of-range"),
        ("gm join " + "李" * 41, "bad-name"),
        ("gm join " + "李" * 40, None),
        *((line, None) for line in visitors),
        ("gm join v98", "table-full"),
        *((f"gm join v{n}", None) for n in range(10)),
        ("gm join v10", "table-full"),
    ]
    lines = run("play", "--json", "--players", "Ana", stdin="\n".join(line for line, _ in script)).stdout
    codes = [json.loads(line).get("error", {}).get("code") for line in lines.splitlines()]
    assert codes == [code for _, code in script]


def test_an_endless_command(tmp_path):
    replies = run_after_endless_line("play", tmp_path / "script", b"\ngm gain\n")
    assert [reply["ok"] for reply in replies] == [False, True]


def test_the_towers_lines(tmp_path):
    lines = [b"1", b"2".ljust(512), b"3".ljust(513), b"4 " * 10, b"5 " * 11, b""]
    rolls = run_after_endless_line("tower", tmp_path / "capture", b"\n".join(lines))
    assert [roll["faces"] for roll in rolls] == [[2], [4] * 10]


@pytest.fixture
def sim(make_sim):
    return make_sim(launcher=capped(TABLE_ROOM))


def test_mqtt_payloads(sim):
    with sim.app("gm") as app:
        assert app.ask("gain".ljust(1024), id="i" * 256)["ok"]
        assert app.ask("gain".ljust(127 * KB))["error"]["code"] == "too-long"
        app.send("gain", id="i" * 257)
        app.send('{"a":' * 25_000)
        app.ask("gain")
        assert [json.loads(reply)["error"]["code"] for reply in app.heard("reply/gm")[2:4]] == ["syntax"] * 2
        with sim.app("seat1") as glutton:
            glutton.send("gain".ljust(20 * MB), qos=0)
            glutton.wait_until(lambda: glutton.drops, "the broker to hang up")
        assert app.ask("gain")["state"]["seq"] == 3


def test_the_brokers_clients(sim):
    with sim.app("gm") as app, ExitStack() as stack:
        password, clients = sim.logins()["mqtt"]["viewer"], []
        for _ in range(300):
            clients.append(client := Client(CallbackAPIVersion.VERSION2))
            client.username_pw_set("viewer", password)
            client.connect("127.0.0.1", sim.mqtt_port)
            stack.enter_context(client.socket())
            while client.socket() and not client.is_connected():
                client.loop()
        assert sum(client.is_connected() for client in clients) == 250 - 15  # the table's 14, and the app
        assert app.ask("gain")["ok"]


async def test_a_pages_messages_and_requests(sim):
    key = sim.logins()["links"]["gm"].partition("#")[2]

    def status(path, body, size):
        connection = HTTPConnection("127.0.0.1", sim.http_port, timeout=30)
        with ExitStack() as stack:
            stack.callback(connection.close)
            connection.request("POST", path, json.dumps(body).ljust(size), {"Authorization": f"Bearer {key}"})
            return connection.getresponse().status

    press, game = {"pod": "gm", "key": "gain", "down": False}, {"do": "new"}
    for path, body, limit in (
        ("/sim/key", press, 8 * KB),
        ("/api/games", game, 512 * KB),
        ("/api/rules", {"game": 1, "ruleset": "morlencir", "preview": True}, 512 * KB),
    ):
        statuses = [status(path, body, size) for size in (limit - 1, limit + 1, TABLE_ROOM * MB)]
        assert statuses == [200, 413, 413]
    assert status("/api/sheet", {}, TABLE_ROOM * MB) == 400

    async with aiohttp.ClientSession() as session:
        page, question = await Page.open(session, sim.url, key=key), '{"type":"do","id":"a","do":"gain"}'
        assert (await page.send(question.ljust(8 * KB - 1), "a"))["ok"]
        with suppress(ConnectionError):
            await page.socket.send_str(question.ljust(TABLE_ROOM * MB))
        await page.closed()
    assert sim.health()["ok"]
