"""Random play from every kind of device at once, while everything that can go wrong does.

The long run: scripts/test tests/soak/test_soak.py --kills 200 --seed N -s
"""

import json
import sys
import threading
import time
import urllib.request
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from functools import partial
from http.client import HTTPException
from itertools import accumulate, cycle
from pathlib import Path
from random import Random
from types import SimpleNamespace

import msgspec
import pytest

from tabletally import rulesets
from tabletally.engine import views
from tabletally.engine.entry import apply
from tabletally.engine.gm_view import gm_view
from tabletally.storage.database import FILE_NAME
from tabletally.storage.journal import JournalReader
from tests.character_files import files
from tests.soak import chaos
from tests.soak.clients import InsistentApp, InsistentPage
from tests.soak.gear import Gear
from tests.soak.ledger import DICE_SOURCES, Deed, Ledger
from tests.support.displays import drawn_from_journal, wait_for_pixels
from tests.support.plays import gm_command, player_command
from tests.support.pods import STANDARD
from tests.usb.player import listen_at_the_pods

RULES = rulesets.load("sta")
SEATS = [f"seat{n}" for n in range(1, 6)]
USB_SEATS = ["seat6", "seat7"]  # nobody else acts for them, so their keys keep their meaning
OPTIONS = ["--ruleset", "sta", "--players", "Ana,Ben,Cleo,Dev,Eli,Fay,Gus", "--camera", "drawn"]
FIGHT = [
    *("npc add Spy hidden target=11", "as Spy sheet stress=9 resistance=1", "npc show Spy", "npc hide Spy"),
    *("npc add Guard like=Spy", "hit Guard 4", "npc remove Guard", "hit Spy 3", "hit Ana 2"),
    *("npc add Vale crew target=10", "as Vale roll 3 12 target=10 difficulty=1", "trait Hurt on=Ana"),
    *("progress add Core 12 marks=6", "progress Core +1", "hit Core 3", "progress hide Core"),
    *("progress show Core", "progress remove Core"),
]


class Players:
    """Each method is one thing that somebody does, over and over."""

    def __init__(self, sim, gear, stack):
        self.sim, self.gear, self.acknowledged = sim, gear, []
        self._fight = cycle(FIGHT)
        link = sim.logins()["links"]["gm"]
        self._gm_key = link.partition("#")[2]
        self.gm, self.ledger = InsistentPage(sim, link), Ledger(InsistentPage(sim, link), gear)
        self._ana, self._ben = (InsistentApp(stack.enter_context(sim.app(login))) for login in SEATS[:2])

    def command(self, client, text):
        if client.ask(text)["ok"]:
            self.acknowledged.append(text.strip())  # as the journal keeps it

    def run_the_game(self, random):
        self.command(self.gm, gm_command(random, RULES, SEATS))
        self.command(self.gm, next(self._fight))

    def play_by_mqtt(self, random):
        self.command(self._ana, player_command(random, RULES, SEATS))

    def tap_a_wired_pod(self, random):
        with suppress(OSError, HTTPException):
            self.sim.tap(random.choice([*SEATS[2:], "gm"]), random.choice(["gain", "gain", "spend"]))

    def tap_a_usb_pod(self, seat, random):
        with self.ledger.noting(Deed(seat, random.randint(1, 4))) as deed:
            deed.acknowledged = self.gear.pods[seat].tap(deed.made)
        return deed.acknowledged

    def answer_the_call(self, random, source=None):
        """With the ratings of Ben's sheet, if the GM has made a call."""
        source, faces = source or random.choice(DICE_SOURCES), tuple(random.sample(range(1, 21), 2))
        for text in ("discard seat=seat2", "arm control+security focus", "arm target=12 difficulty=1"):
            self.command(self._ben, text)
        with self.ledger.noting(Deed(source, 2, faces)) as deed:
            life = self.sim.process
            deed.acknowledged = 2 * getattr(self.gear, source).throw(faces)
        if source == "camera" and self.sim.process is not life:
            deed.acknowledged = 0  # it may have been killed between seeing the dice and saving them
        self.command(self._ben, "bank seat=seat2")

    def import_a_sheet(self, random):
        time.sleep(0.3)
        url, sheet = f"{self.sim.url}/api/sheet?player=Ben&keep=shell", json.dumps(files.star_trek()).encode()
        request = urllib.request.Request(url, sheet, {"Authorization": f"Bearer {self._gm_key}"})
        with self.ledger.noting(Deed("shell", 1)) as deed, suppress(OSError, HTTPException):
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60).close()
            deed.acknowledged = 1


@pytest.mark.timeout(0)  # every wait has its own deadline, and the long run takes many minutes
def test_all_that_is_acknowledged_is_saved_once_and_every_mirror_ends_up_right(
    make_sim, tmp_path, monkeypatch, request
):
    kills, random = request.config.getoption("--kills"), Random(request.config.getoption("--seed"))
    with ExitStack() as stack:
        gear = stack.enter_context(Gear(tmp_path, USB_SEATS, random))
        listen_at_the_pods(monkeypatch, {seat: pod.player for seat, pod in gear.pods.items()})
        launcher = [sys.executable, Path(__file__).with_name("launcher.py")]
        sim = make_sim(*OPTIONS, "--tower", gear.tower.cable.port, launcher=launcher, env={"GEAR": tmp_path})
        viewer, players = stack.enter_context(sim.app()), Players(sim, gear, stack)

        play_through_mishaps(players, kills, random)
        play_in_peace(players, random)

        rows, states = read_journal(sim.data)
        sent = Counter(players.acknowledged)
        assert Counter(row.command for row in rows if row.device in ("page", "mqtt")) == sent
        totals = players.ledger.check(RULES, rows, states)
        assert all(totals[source]["due"] for source in (*USB_SEATS, *DICE_SOURCES, "shell"))
        assert sent.total() > kills and sent["arm control+security focus"]
        assert [text for text in FIGHT if not sent[text]] == []

        saved = json.loads(msgspec.json.encode(views.view(RULES, states[-1])))
        assert players.gm.page.state(saved["seq"]) == json.loads(
            msgspec.json.encode(gm_view(RULES, states[-1]))
        )
        check_mqtt(sim, viewer, rows, saved)
        pictures = drawn_from_journal(sim.data, (*STANDARD, *USB_SEATS))
        on_usb = SimpleNamespace(oled=lambda seat: gear.pods[seat].board.display.picture())
        wait_for_pixels(on_usb, {seat: pictures.pop(seat) for seat in USB_SEATS})
        wait_for_pixels(sim, pictures)
        print(f"\n{kills} kills, {len(rows)} entries, {sent.total()} acknowledged commands")
        print(*(f"{source}: {dict(total)}" for source, total in sorted(totals.items())), sep="\n")


def play_through_mishaps(players, kills, random):
    over = threading.Event()

    def until_over(act, random):
        while not over.wait(random.uniform(0, 0.04)):
            act(random)

    acts = [
        players.run_the_game,
        players.play_by_mqtt,
        players.tap_a_wired_pod,
        players.answer_the_call,
        players.import_a_sheet,
        *(partial(players.tap_a_usb_pod, seat) for seat in USB_SEATS),
    ]
    with ThreadPoolExecutor(len(acts)) as pool:
        playing = [pool.submit(until_over, act, Random(random.random())) for act in acts]
        try:
            mishaps = [chaos.kill_the_table] * kills + [*chaos.MISHAPS] * (1 + kills // 5)
            for mishap in random.sample(mishaps, len(mishaps)):
                if any(player.done() for player in playing):
                    break  # it has failed
                time.sleep(random.uniform(0.1, 0.7))
                mishap(players.sim, random, players.gear)
        finally:
            over.set()
    for player in playing:
        player.result()


def play_in_peace(players, random):
    """Everything must have come back, and the table is left with nothing that would hide its numbers."""
    gm = players.gm
    for text in (*FIGHT, "scene"):
        players.command(gm, text)
    players.import_a_sheet(random)
    for source in DICE_SOURCES:
        players.command(gm, "call 2")
        players.answer_the_call(random, source)
    for seat in USB_SEATS:
        assert any(players.tap_a_usb_pod(seat, random) for _ in range(10)), f"{seat} never came back"
    players.command(gm, "scene")
    gm.reconnect()
    for waiting in gm.page.message("desk")["requests"]:
        gm.page.ask("answer", request=waiting["id"], allow=False)


def check_mqtt(sim, viewer, rows, saved):
    summaries = {row.entry.seq: row.entry.summary for row in rows}
    shown = [event for event in map(json.loads, viewer.heard("event")) if "command" in event]
    assert shown and all(summaries[event["seq"]] == event["summary"] for event in shown)
    assert viewer.state(lambda state: state["seq"] >= saved["seq"]) == saved
    with sim.app() as newcomer:
        mirror = newcomer.retained()
    assert json.loads(mirror["state"]) == saved and mirror["threat"] == str(saved["threat"])
    assert all(mirror[f"seat/{seat['seat']}/momentum"] == str(seat["momentum"]) for seat in saved["seats"])


def read_journal(data):
    """Every row, and every state from the very opening."""
    with closing(JournalReader(data / FILE_NAME)) as journal:
        game = journal.current().id
        rows = list(journal.rows(game))
        states = list(accumulate((row.entry for row in rows), apply, initial=journal.opening(game)))
    assert [row.entry.seq for row in rows] == list(range(1, len(rows) + 1))
    return rows, states
