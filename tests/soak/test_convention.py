"""Six slots of strangers, with the plug pulled throughout. The totals must be those of the engine alone."""

import json
from concurrent.futures import ThreadPoolExecutor
from random import Random

import msgspec
import pytest

from tabletally import rulesets
from tabletally.engine.names import numbered_players
from tabletally.engine.session import Session
from tabletally.engine.views import view
from tests.soak import chaos
from tests.soak.clients import InsistentApp, InsistentPage
from tests.support.displays import drawn_from_journal, wait_for_pixels
from tests.support.mqtt import App, Refused
from tests.support.pages import ThreadedPage
from tests.support.plays import moves
from tests.support.waiting import wait_until

SLOTS = [("morlencir", 4), ("sta", 5), ("dune", 3), ("weaving", 2), ("sta", 6), ("morlencir", 5)]


def without_seqs(state):
    """The table numbers its commands through the whole day, and each slot's engine from 0."""
    return json.loads(msgspec.json.encode(state), object_hook=lambda part: part | {"seq": 0, "armed_at": 0})


def test_a_convention_day(sim):
    random, gm = Random(6), InsistentPage(sim, sim.logins()["links"]["gm"])
    for ruleset, players in SLOTS:
        last = sim.logins()
        with ThreadedPage(sim, link=last["links"]["join"]) as last_phone:
            gm.reconnect()
            assert gm.page.ask("slot", ruleset=ruleset, players=players)["ok"]
        with pytest.raises(PermissionError):
            ThreadedPage(sim, token=last_phone.token)
        wait_until(lambda: is_shut_out(sim, last["mqtt"]["seat1"]))  # noqa: B023

        engine = Session(rulesets.load(ruleset), numbered_players(players))
        with sim.app("seat1") as app, ThreadPoolExecutor(1) as gremlin:
            for number, (giver, text) in enumerate(moves(random, engine.rules, players, 60)):
                # Only seat1 has a device, and the GM cannot play the crew as somebody else.
                login = "gm" if giver != "seat1" and text.startswith("as ") else giver
                if number % 20 == 10:
                    trouble = gremlin.submit(
                        random.choice([chaos.upset_a_pod, chaos.kill_the_table]), sim, Random(number), None
                    )
                line = text if login in ("gm", "seat1") else f"as {login} {text}"
                reply = (InsistentApp(app) if login == "seat1" else gm).ask(line)
                assert reply["ok"] == engine.play(f"{login} {text}").ok, text
            trouble.result()
        chaos.kill_the_table(sim, random, None)
        with sim.app() as viewer:
            assert without_seqs(viewer.state()) == without_seqs(view(engine.rules, engine.state))
    wait_for_pixels(sim, drawn_from_journal(sim.data))
    gm.reconnect()
    with gm.page as page:
        games = page.message("desk")["games"]
    assert [game["archived"] for game in games] == [True] * len(SLOTS) + [False]


def is_shut_out(sim, password):
    try:
        App(sim.mqtt_port, "seat1", password).close()
    except Refused:
        return True
    return False
