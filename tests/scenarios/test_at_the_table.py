"""Starting a game from a scenario, the slots that follow it, and saving one, from the shell."""

import json
import re
import shutil
import time
from pathlib import Path

import pytest
from click.testing import CliRunner

from tabletally import rulesets, scenarios
from tabletally.cli import main
from tabletally.engine.state import seated
from tabletally.scenarios.cast import Character
from tabletally.storage.backups import restore, write_backup
from tabletally.table.opening import open_table
from tests.scenarios.test_files import HEAD, RELAY


def run(*words, status=0, stdin=None):
    result = CliRunner().invoke(main, [*map(str, words)], input=stdin)
    assert result.exit_code == status, result.output
    return result


def play(table, *lines):
    for line in lines:
        reply = table.submit(*line.split(maxsplit=1), device="pod")
        assert reply.ok, (line, reply.error)


def cast_in(table):
    view = table.gm_view
    everyone = (*view.seats, *view.npcs, *view.bench, view.ship)
    return [(each.name, each.tracks) for each in everyone if each], view.progress, view.hidden_progress


@pytest.fixture
def relay(table):
    rules, cast = scenarios.read(RELAY)
    table.games.new(None, rules, None, cast)
    return table


def test_a_new_slot_returns_to_the_opening_whatever_the_last_group_did(relay, tmp_path):
    opening = cast_in(relay)
    for _ in range(2):
        play(
            relay, 'gm npc remove "Guard 2"', 'gm npc show "Guard 1"', "gm npc add Cat", "gm ship remove Kite"
        )
        play(relay, "gm progress show Reactor", "gm progress Reactor +5", "gm rename seat1 Ana")
        play(relay, 'seat1 sheet new name="Other" control=7', "seat2 track stress +3", "gm leave seat2")
        relay.games.new_slot("sta2e", 2)
        assert cast_in(relay) == opening
    write_backup(relay.folder, tmp_path / "backup.db")
    restore(tmp_path / "elsewhere", tmp_path / "backup.db")
    with open_table(tmp_path / "elsewhere") as elsewhere:
        play(elsewhere, "gm ship remove Kite")
        elsewhere.games.new_slot("sta2e", 2)
        assert cast_in(elsewhere) == opening


def test_a_slot_may_be_smaller_or_larger_than_the_cast(relay):
    relay.games.new_slot("sta2e", 1)
    assert ([seat.name for seat in relay.view.seats], relay.view.threat) == (["Lt. Oyelaran"], 2)
    relay.games.new_slot("sta2e", 3)
    assert [seat.name for seat in relay.view.seats] == ["Lt. Oyelaran", "Ensign Zoë", "Player 3"]


def test_slots_are_called_by_title_and_date(relay, monkeypatch):
    real = time.strftime
    monkeypatch.setattr(time, "strftime", lambda form: real(form, (2027, 3, 6, 14, 5, 0, 0, 0, -1)))
    for ruleset in ("sta2e", "sta2e", "dune", "sta2e", "sta2e"):
        relay.games.new_slot(ruleset, 2)
    assert [game.name for game in relay.games.all()[1:]] == [
        "The Quiet Relay",
        "The Quiet Relay 2027-03-06 14:05",
        "The Quiet Relay 2027-03-06 14:05 (2)",
        "Dune 2027-03-06 14:05",
        "Star Trek Adventures 2e 2027-03-06 14:05",
        "Star Trek Adventure 2027-03-06 14:05 (2)",
    ]
    assert (relay.view.ship, relay.gm_view.bench) == (None, ())


def test_a_scenario_that_the_rules_have_outgrown_does_not_stop_a_new_slot(table):
    text = HEAD + '[[npc]]\nname = "A"\nsheet = {heat = 2}\n[rules.tracks.heat]\nname = "Heat"'
    rules, cast = scenarios.read_upload("s.toml", text.encode())
    table.games.new(None, rules, None, cast)
    table.games.new_slot(rulesets.load("sta2e"), 2)
    assert [npc.name for npc in table.view.npcs] == ["A"]


def test_a_scenario_takes_the_place_of_a_game_that_only_stood_in(table):
    table.games.stand_in_at = table.state.seq
    rules, cast = scenarios.read(RELAY)
    table.games.new(None, rules, None, cast)
    assert [(game.name, table.games.cast_of(game.id)) for game in table.games.all()] == [(cast.title, cast)]


def test_the_players_are_told_nothing_hidden(relay):
    assert not re.search("Guard|Reactor", repr((relay.view, relay.events(), relay.menu("seat1"))))


def test_a_game_is_started_from_a_file_and_saved_as_one(tmp_path):
    data, file = ["--data", tmp_path / "data"], shutil.copy(RELAY, tmp_path)
    assert run("games", "new", "Friday", "--scenario", file, *data).stdout == "Now playing Friday.\n"
    Path(file).write_bytes(run("export", "--format", "scenario", *data).stdout_bytes)
    assert scenarios.load(file) == scenarios.read(RELAY)


def test_a_prepared_game_is_saved_without_its_harm_or_its_players_names(make_table):
    table = make_table("fallout", ["Ana", "Ben", "Player 3"])
    play(table, 'seat1 sheet name="Dot" end=5 health=12', "seat1 track health -7", "seat2 sheet agi=8")
    play(table, "gm npc add Rat count=2", 'gm as "Rat 2" sheet health=3', "gm progress add Door 4")
    play(table, "gm progress Door +2")
    saved = run("export", "--format", "scenario", "--data", table.folder).stdout_bytes
    rules, cast = scenarios.read_upload("saved.toml", saved)
    table.games.new("Again", rules, None, cast)
    assert [seat.name for seat in table.view.seats] == ["Dot", "Ben"]
    assert (table.view.seats[0].tracks["health"], table.view.progress[0].value) == (12, 0)
    assert [npc.tracks.get("health", 0) for npc in table.gm_view.npcs] == [0, 3]


def test_focuses_that_new_rules_have_no_place_for_are_not_saved(make_table):
    table = make_table("dune", ["Ana"])
    play(table, "seat1 sheet focuses=Knives")
    table.games.change_rules(table.game.id, rulesets.load("2d20"))
    saved = run("export", "--format", "scenario", "--data", table.folder).stdout_bytes
    assert scenarios.read_upload("saved.toml", saved).cast.character == (Character("Ana"),)


def test_no_scenario_is_saved_that_could_not_be_started(table):
    play(table, "gm npc add Rat count=100 hidden", "gm npc add Cat", "gm npc clear")
    refused = run("export", "--format", "scenario", "--data", table.folder, status=2)
    assert not refused.stdout and "as a scenario. npc[2]: The bench holds 100" in refused.stderr


@pytest.mark.parametrize("options", [["--ruleset", "dune"], ["--players", "Kite"], ["--players", "A,A"]])
def test_a_mistake_changes_nothing(tmp_path, options):
    run("games", "new", "--data", tmp_path)
    run("games", "new", "--scenario", RELAY, *options, "--data", tmp_path, status=2)
    assert len(json.loads(run("games", "list", "--all", "--json", "--data", tmp_path).stdout)) == 1


def test_play_and_check_take_a_scenario():
    reply = json.loads(run("play", "--scenario", RELAY, "--json", stdin='gm npc show "Guard 2"\n').stdout)
    assert [npc["name"] for npc in reply["state"]["npcs"]] == ["Chief Okoro", "Guard 2"]
    assert "On the bench: Guard ×3" in run("check", RELAY).stdout
    assert "Did you mean last-water?" in run("play", "--scenario", "last-watr", status=2).stderr
    assert "names its own game" in run("play", "--scenario", RELAY, "--ruleset", "dune", status=2).stderr


def test_a_configured_scenario_makes_only_the_first_game(make_sim, tmp_path):
    shutil.copy(RELAY, tmp_path)
    (config := tmp_path / "table.toml").write_text('scenario = "relay.toml"\nplayers = ["Ana"]')
    assert "Star Trek Adventures 2e for Ana" in run("check", config).stdout
    sim = make_sim("--config", config)
    run("games", "new", "Second", "--scenario", "last-water", "--data", sim.data)
    sim.stop()
    (tmp_path / "relay.toml").unlink()
    with open_table(sim.data, scenario=str(tmp_path / "relay.toml")) as table:
        assert [game.name for game in table.games.all()] == ["The Quiet Relay", "Second"]
        table.games.new_slot("dune", 1)
        assert seated(table.state.actors)[0].name == "Captain Isolde Marr"
