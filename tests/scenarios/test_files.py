"""Reading a scenario file, and writing one from a game."""

import tomllib
from pathlib import Path
from random import Random

import pytest

from tabletally import rulesets, scenarios
from tabletally.engine.session import Session
from tabletally.engine.state import seated
from tabletally.rulesets import unconfirmed_figures
from tabletally.rulesets.template import as_toml as whole_ruleset
from tabletally.scenarios.cast import Cast
from tabletally.scenarios.opening import opening_of
from tabletally.scenarios.saving import as_toml, cast_of
from tabletally.util.errors import UserError
from tests.support.plays import moves

pytestmark = pytest.mark.quick

RELAY = Path(__file__).with_name("relay.toml")
HEAD = 'title = "T"\nruleset = "sta2e"\n'


def read(text):
    return scenarios.read_upload("s.toml", text if isinstance(text, bytes) else text.encode())


def session_of(scenario, players=None):
    return Session(scenario.rules, state=opening_of(scenario, players))


def test_everything_in_the_file_is_at_the_table():
    game = session_of(scenarios.read(RELAY))
    view = game.view
    assert (view.seq, view.threat, view.ruleset) == (0, 4, "sta2e")
    assert [seat.name for seat in view.seats] == ["Lt. Oyelaran", "Ensign Zoë"]
    assert view.seats[1].tracks == {"stress": 0, "determination": 2}
    assert game.state.actors[1].focuses == ("Warp theory", "Improvising")
    assert [(npc.name, npc.crew) for npc in view.npcs] == [("Chief Okoro", True)]
    assert [npc.name for npc in view.bench] == ["Guard 1", "Guard 2", "Guard 3"]
    assert (view.ship.name, view.ship.tracks["shields"], view.progress) == ("Kite", 11, ())
    assert [(t.name, t.size, t.resistance, t.marks) for t in view.hidden_progress] == [
        ("Reactor", 12, 1, (4, 8))
    ]
    assert [game.play(f"{who} undo").error.code for who in ("gm", "seat1")] == ["nothing-to-undo"] * 2
    assert game.play('gm npc show "Guard 3"').ok
    assert game.play('gm as "Guard 3" roll 11 12 daring+security difficulty=1').result.successes == 1
    assert game.play("seat1 roll 15 4 reason+engineering focus difficulty=1").result.successes == 3


def test_players_take_the_characters_in_order_and_the_rest_wait():
    game = session_of(scenarios.read(RELAY), ["Ana"])
    assert [(actor.name, actor.character) for actor in seated(game.state.actors)] == [("Ana", "Lt. Oyelaran")]
    assert game.view.threat == 2
    assert game.play('gm join "Ensign Zoë"').state.seats[1].rated
    assert [seat.rated for seat in session_of(scenarios.read(RELAY), "ABC").view.seats] == [True, True, False]


def test_a_scenario_may_have_no_characters_or_more_than_there_are_seats():
    assert len(session_of(read(HEAD)).view.seats) == 4
    crowd = session_of(read(HEAD + "".join(f'[[character]]\nname = "C{n}"\n' for n in range(14))))
    assert (len(crowd.view.seats), len(crowd.state.actors)) == (12, 15)


def test_a_house_rule_lies_over_the_game():
    game = session_of(read(HEAD + "[rules]\nmomentum.cap = 8\n[rules.items.trait]\nprice = 3\n"))
    assert (game.rules.items["trait"].price, game.play("seat1 gain 9").state.seats[0].momentum) == (3, 8)


def test_a_file_as_people_save_it_reads_like_a_clean_one():
    text = RELAY.read_text(encoding="utf-8")
    for old, new in (
        ("[[npc]]", "[[NPC]]"),
        ("control", "Control"),
        ('"sta2e"', '" STA2E "'),
        ("= 12", '= "12"'),
    ):
        text = text.replace(old, new)
    assert read(b"\xef\xbb\xbf" + text.replace("\n", " \r\n").encode()) == scenarios.read(RELAY)


NPC, TRACK = HEAD + '[[npc]]\nname = "A"\n', HEAD + '[[progress]]\nname = "P"\n'
MISTAKES = {
    "": "s.toml is empty",
    'ruleset = "sta"': "it needs a title",
    'title = "T"': "it needs a ruleset",
    'title = "T"\nruleset = "../house.toml"': "ruleset: '../house.toml' is not a built-in game",
    HEAD + "format = 2": "needs a newer tabletally",
    HEAD + '[[characters]]\nname = "A"': "characters: unknown key 'characters'. Did you mean character?",
    HEAD + '[character]\nname = "A"': "character: .* as \\[\\[character]]",
    HEAD + "[[character]]\nfocuses = []": r"character\[1]: it needs a name",
    HEAD + '[[character]]\nname = "gm"': r"character\[1].name: gm cannot be a name",
    HEAD + '[[character]]\nname = "A"\n[[npc]]\nname = "a"': r"npc\[1].name: character\[1] is called a too",
    HEAD + '[[character]]\nname = "A"\nsheet = {target = 9}': r"character\[1].sheet.target: ",
    HEAD + '[[character]]\nname = "A"\n' * 81: "character: a scenario has at most 80",
    NPC + "sheet = {daring = 9, securty = 2}": r"npc\[1].sheet.securty: .* Did you mean security\?",
    NPC + "sheet = {daring = 100}": r"npc\[1].sheet.daring: .*0 to 99",
    NPC + "sheet = {daring = 9.5}": r"npc\[1].sheet.daring: .*whole number",
    NPC + 'sheet = {daring = "nine"}': r"npc\[1].sheet.daring: .*'nine'",
    NPC + "sheet = {daring = true}": r"npc\[1].sheet.daring: .*whole number",
    NPC + "sheet = {'a=1 new' = 9}": r"npc\[1].sheet: 'a=1 new' is not the key of a rating",
    NPC + f'focuses = ["{"x" * 41}"]': r"npc\[1].focuses: .*at most 40",
    NPC + 'focuses = ["Knives", "Ships, small"]': r"npc\[1].focuses\[2]: a focus cannot have a comma",
    NPC + "sheet = {'dar ing' = 9, daring = 8}": r"npc\[1].sheet.daring is given twice",
    NPC + 'sheet = {stress = "3/12"}': r"npc\[1].sheet.stress: .*not '3/12'\.$",
    NPC + 'sheet = {daring = "auto"}': r"npc\[1].sheet.daring: Daring cannot be auto",
    NPC + f"count = {10**12}": r"npc\[1].count: .*from 1 to 100, not '\d+'\.$",
    TRACK + "size = 5\nmarks = [\n" + "1,\n" * 600 + "]": r"progress\[1].marks: it is far too long",
    HEAD + '[[ship]]\nname = "K"': r"ship: .* as \[ship]",
    NPC + "count = 0": r"npc\[1].count: ",
    NPC + "count = 15\n[[npc]]\nname = 'B'\ncount = 6": r"npc\[2]: At most 20 NPCs are in view",
    HEAD + '[[npc]]\nname = "A"\ncount = 20\nhidden = true\n' * 3000: r"npc\[\d]: The bench holds",
    'title = "T"\nruleset = "dune"\n[ship]\nname = "K"': "ship: Dune has no ship's sheet",
    TRACK: r"progress\[1]: it needs a size",
    TRACK + "size = 0": r"progress\[1].size: ",
    TRACK + "size = 5\nmarks = [9]": r"progress\[1].marks: ",
    TRACK + "size = 5\nresistance = -1": r"progress\[1].resistance: ",
    HEAD + '[rules]\nextends = "/etc/passwd"': "rules.extends: leave it out",
    HEAD + "[rules]\nmomentum.cup = 8": "rules.momentum.cup: unknown key",
    HEAD + "[rules]\nmomentum.cap = -1": "rules: momentum.cap: ",
    HEAD + "[rules.items.triat]\nprice = 1": "rules: items.triat: ",
    HEAD + "# padding\n" * 30_000: "larger than 256 KB",
}


@pytest.mark.parametrize("text", MISTAKES, ids=list(MISTAKES.values()))
def test_a_mistake_is_named_by_its_key(text):
    with pytest.raises(UserError, match=MISTAKES[text]) as mistake:
        read(text)
    assert str(mistake.value).startswith("s.toml")


@pytest.mark.parametrize("name", scenarios.shipped())
def test_a_shipped_scenario_is_saved_as_it_was_written(name):
    scenario = scenarios.load(name.upper())
    assert cast_of(scenario.cast.title, scenario.rules, opening_of(scenario)) == scenario.cast


def test_a_sheet_may_be_longer_than_a_command():
    focuses = tuple(f"{'д' * 38}{n:02}" for n in range(20))
    scenario = read(NPC + f"focuses = {list(focuses)}\nsheet = {{Daring = ' 9 ', stress = 'Auto'}}")
    (npc,) = cast_of("T", scenario.rules, opening_of(scenario)).npc
    assert (npc.focuses, npc.sheet) == (focuses, {"daring": 9})


def test_names_stay_text():
    name = 'A "B" \\ hidden count=3'
    scenario = read(HEAD + f"[[npc]]\nname = '{name}'\nfocuses = ['x\" new']")
    (npc,) = session_of(scenario).view.npcs
    assert npc.name == name
    assert read(as_toml(scenario.rules, cast_of("T", scenario.rules, opening_of(scenario)))) == scenario


@pytest.mark.parametrize("name", rulesets.built_in())
def test_any_game_in_any_state_is_saved_and_read_back(name):
    game = Session(rulesets.load(name), ["Ana", "Ben", "Cy"])
    for number, (login, text) in enumerate(moves(Random(name), game.rules, 3, 300), 1):
        game.play(f"{login} {text}")
        if number % 100 == 0:
            cast = cast_of("Saved", game.rules, game.state)
            again = read(as_toml(game.rules, cast))
            assert again == (game.rules, cast)
            assert cast_of("Saved", game.rules, opening_of(again)) == cast


HOUSE_RULES = {
    'extends = "sta"\nmomentum.cap = 8\nweaving.enabled = true': "sta",
    'extends = "sta2e"\n[tracks.stress]\nmax = 20\n[items.trait]\nwho = "nobody"': "sta2e",
    'extends = "dune"\n[items.quality]\nname = "Edge"\nprice = 1\n[tracks.heat]\nname = "Heat"': "dune",
    'title = "From nothing"\n[items.trick]\nname = "Trick"\nprice = 2': "2d20",
    whole_ruleset(rulesets.load("conan")).replace("cap = 6", "cap = 7"): "conan",
}


@pytest.mark.parametrize("text", HOUSE_RULES, ids=list(HOUSE_RULES.values()))
def test_a_house_rule_is_saved_as_its_changes(text):
    rules = rulesets.read_upload("ours.toml", text.encode())
    written = as_toml(rules, Cast("T"))
    again = read(written).rules
    assert tomllib.loads(written)["ruleset"] == HOUSE_RULES[text]
    for part in ("name", "title", "momentum", "threat", "weaving", "keys", "tracks", "ratings", "ship"):
        assert getattr(again, part) == getattr(rules, part)
    offered = [{key: i for key, i in each.items.items() if i.who != "nobody"} for each in (again, rules)]
    assert offered[0] == offered[1]


@pytest.mark.parametrize("name", rulesets.built_in())
def test_figures_that_the_gm_gave_are_not_asked_for_again(name):
    rules = rulesets.load(name)
    asked = {figure.key: figure.assumed for figure in unconfirmed_figures.unknown(rules)}
    again = read(as_toml(unconfirmed_figures.answered(rules, asked), Cast("T"))).rules
    assert unconfirmed_figures.unknown(again) == []
    assert {key: unconfirmed_figures.value(again, key) for key in asked} == asked
