"""A scenario's limits, at each one and far past it, in the real program with little room to spare."""

import base64
import json
from contextlib import closing
from http.client import HTTPConnection

from tests.limits.test_capped import KB, MB, TABLE_ROOM, capped, run

HEAD = 'title = "T"\nruleset = "sta2e"\n'
NPC = HEAD + '[[npc]]\nname = "A"\n'


def entries(kind, count, more="", name="n"):
    return "".join(f'[[{kind}]]\nname = "{name}{n}"\n{more}' for n in range(count))


def focuses(count, stem="f"):
    return "focuses = [\n" + "".join(f'"{stem}{n}",\n' for n in range(count)) + "]\n"


def at_every_limit():
    """256 KB to the byte, and nearly all of it cast."""
    sheet = "sheet = {control=9,daring=9,fitness=9,insight=9,presence=9,reason=9}\n" + focuses(20, "ф" * 26)
    text = HEAD + entries("character", 80, sheet, "c")
    text += entries("npc", 20, sheet) + entries("npc", 100, f"hidden = true\n{sheet}", "b")
    text += entries("progress", 20, "size = 99\n", "p")
    text += entries("progress", 30, "size = 1\nhidden = true\n", "h")
    text += f'[ship]\nname = "{"S" * 40}"'.ljust(2007)
    assert len(text.encode()) <= 256 * KB
    return text.encode().ljust(256 * KB, b"\n")


TOO_MUCH = [
    (HEAD + "\n" * (256 * KB - len(HEAD) + 1), "larger than 256 KB"),
    (HEAD + " " * 2001, "longer than 2000"),
    (HEAD + " " * 250 * KB, "longer than 2000"),
    *((HEAD + entries("character", count), "at most 80 characters") for count in (81, 8000)),
    *((HEAD + entries("npc", count), "npc[21]: At most 20 NPCs") for count in (21, 10_000)),
    *((HEAD + entries("npc", count, "hidden=true\n"), "npc[101]: The bench") for count in (101, 7000)),
    *((HEAD + entries("progress", count, "size=9\n"), "progress[21]: At most 20") for count in (21, 7000)),
    *(
        (HEAD + entries("progress", count, "size=9\nhidden=true\n"), "progress[51]: A game holds 50")
        for count in (51, 5000)
    ),
    *((NPC + focuses(count), "at most 20 focuses") for count in (21, 25_000)),
    *((NPC + f"hidden = true\ncount = {count}", "from 1 to 100") for count in (101, 10**100)),
    (HEAD + entries("progress", 1, "size = 100"), "from 1 to 99"),
    (HEAD + entries("progress", 1, "size = 9\nmarks = [\n") + "1,\n" * 30_000 + "]", "far too long"),
    (HEAD + '[[npc]]\nname = """' + ("x" * 1900 + "\\\n") * 130 + '"""', "at most 40 characters"),
    (NPC + "[npc.sheet]\n" + "".join(f"k{n}=1\n" for n in range(25_000)), "has no rating 'k0'"),
    (NPC + "sheet.control = " + "[\n" * 100_000, "nested too deeply"),
    (NPC + "sheet.control = " + "[" * 200 + "]" * 200, "must be a whole number"),
    (NPC + "sheet" + ".a" * 990 + " = 1", "more than 8 dots"),
    (HEAD + "[rules]\n" + "".join(f'items.k{n}={{name="n",price=1}}\n' for n in range(7000)), "<= 200"),
]


def test_from_the_shell_and_from_the_gms_page(make_sim, tmp_path):
    sim = make_sim(launcher=capped(TABLE_ROOM))
    headers = {"Authorization": f"Bearer {sim.logins()['links']['gm'].partition('#')[2]}"}

    def upload(content):
        body = json.dumps({"file": {"name": "s.toml", "content": base64.b64encode(content).decode()}})
        with closing(HTTPConnection("127.0.0.1", sim.http_port, timeout=60)) as connection:
            connection.request("POST", "/api/scenarios", body, headers)
            response = connection.getresponse()
            return response.status, response.read().decode()

    for text, verdict in TOO_MUCH:
        status, answer = upload(text.encode())
        assert status == 400 and verdict in answer and len(answer) < KB, (verdict, answer[:200])
    assert upload(bytes(20 * MB))[0] == 413

    (file := tmp_path / "full.toml").write_bytes(at_every_limit())
    assert upload(file.read_bytes())[0] == 200
    assert run("games", "new", "--scenario", file, "--data", sim.data).stdout == "Now playing T 2.\n"
    assert "larger than 256 KB" in run("games", "new", "--scenario", "/dev/zero", "--data", sim.data).stderr
