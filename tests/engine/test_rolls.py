"""A roll's stages, its views and its menus, through random play."""

from random import Random

import pytest
from msgspec.structs import replace

from tabletally import rulesets
from tabletally.engine.game_menus import GameMenus
from tabletally.engine.gm_view import gm_view
from tabletally.engine.menus.character import track_choices
from tabletally.engine.menus.situation import Situation
from tabletally.engine.rolls import stages, throws
from tabletally.engine.state import actor_at
from tabletally.engine.views import view
from tests.support.played_rolls import Game
from tests.support.plays import moves

pytestmark = pytest.mark.quick


def game(ruleset="sta", *lines):
    session = Game(rulesets.load(ruleset), ["Ana", "Ben", "Cy"])
    for line in lines:
        assert session.play(line).ok, line
    return session


def played(session, count, seed=1):
    """After each accepted command: the state before it, and its entry."""
    for login, text in moves(Random(seed), session.rules, 3, count, tower=True):
        before = session.state
        if session.play(f"{login} {text}").ok and session.state is not before:
            yield before, session.entries[session.state.seq]


def offered(session, login, menus=None):
    state, menus = session.state, menus or GameMenus(session.rules, session.entries.__getitem__)
    if actor := actor_at(state, login):
        seen = (gm_view if actor.is_gm else view)(session.rules, state).throws
        return menus.menu(state, actor), menus.rolls(state, actor, seen)
    return None


def rolls(session, login):
    return {roll.name: roll for roll in offered(session, login)[1]}


def test_each_command_moves_a_roll_as_the_table_of_stages_says():
    session, seen = game(), set()
    for before, entry in played(session, 5000):
        owners = [delta.owner for delta in entry.deltas if delta.field == "throw"]
        if entry.verb in stages.MOVES and owners:
            was, now = (
                stages.stage_of(session.rules, state.board, state.actors[owners[0]])
                for state in (before, session.state)
            )
            assert was in stages.MOVES[entry.verb].before, entry
            assert now in stages.MOVES[entry.verb].after, entry
            seen |= {entry.verb, now}
    assert seen == {*stages.MOVES, "idle", "called", "armed", "landing", "doubted", "ready"}


@pytest.mark.parametrize("ruleset", ["sta", "dune"])
def test_a_throw_banks_as_it_was_shown_and_no_die_leaves_it_unannounced(ruleset):
    session, banked, announced = game(ruleset), 0, 0
    for before, entry in played(session, 3000):
        for owner, throw in throws.queue(before.board, before.actors):
            landed = throws.landed(session.rules, owner, throw)
            after = next((each for each in session.view.throws if each.player == owner.id), None)
            if entry.verb == "bank" and after is None:
                shown = next(each for each in view(session.rules, before).throws if each.player == owner.id)
                assert entry.result == shown.result
                banked += 1
            elif entry.verb not in ("discard", "dismiss") and len(after.faces if after else ()) < len(landed):
                assert "will not count" in entry.summary, entry
                announced += 1
    assert banked > 50 and announced > 3


@pytest.mark.parametrize("ruleset", ["sta", "sta2e", "dune", "morlencir", "conan", "weaving"])
def test_kept_menus_and_rolls_are_the_same_as_fresh_ones(ruleset):
    session, random = game(ruleset), Random(2)
    menus = GameMenus(session.rules, session.entries.__getitem__)
    for _, entry in played(session, 400, seed=len(ruleset)):
        for login in ("gm", "seat1"):
            if random.random() < 0.8:  # a page may also miss a state
                assert offered(session, login, menus) == offered(session, login), entry.summary


def test_a_press_plays_no_command_to_bring_the_menus_up_to_date(monkeypatch):
    session = game("sta", "gm npc add Kor", "gm as Kor sheet fitness=9 security=2", "gm conflict start")
    menus, logins = GameMenus(session.rules, session.entries.__getitem__), ("gm", "seat1", "seat2")
    before = [offered(session, login, menus) for login in logins]
    monkeypatch.delattr("tabletally.engine.menus.situation.decide")
    session.play("Ana gain 2")
    after = [offered(session, login, menus) for login in logins]
    assert all(old != new for old, new in zip(before, after, strict=True))


@pytest.mark.parametrize("ruleset", ["sta", "weaving"])
def test_a_track_is_offered_only_where_it_can_move(ruleset):
    session, answers = game(ruleset), set()
    for _ in played(session, 150):
        at = Situation(session.rules, session.state, session.state.actors[1], session.entries.__getitem__)
        if at.actor.seat and at.board.playing and not at.board.paused:
            for choice in (each for tracks in track_choices(at) for each in tracks.choices):
                assert at.tried(replace(choice, unavailable=None)) == choice
                answers.add(choice.unavailable is None)
    assert answers == {True, False}


def test_a_rolls_view_has_its_numbers_and_its_actions():
    session = game("sta", "Ana sheet control=10 security=4", "gm call 2", "gm buy problem seat=Ana")
    roll = rolls(session, "seat1")["Ana"]
    assert (roll.stage, roll.part, roll.dice) == ("called", "leads", 2)
    assert [goal.difficulty for goal in roll.goals if not goal.value] == [3]  # the call, with its raise
    assert [(each.key, each.value) for each in (*roll.attributes, *roll.skills)] == [
        ("control", 10),
        ("security", 4),
    ]
    assert (roll.die_price.points, roll.die_price.in_threat) == (0, 1)

    assert session.play(f"Ana {roll.actions['take-call'].fill({'focus': 'focus'})}").ok
    assert session.play("Ben assist target=9").ok
    roll, odds = (
        rolls(session, "seat1")["Ana"],
        session.play("Ana odds control+security focus assist=9").result,
    )
    assert (roll.stage, roll.throw.target, roll.own_dice) == ("armed", 14, (1, 2))
    assert (roll.chance, roll.chance_with_die) == (odds.passes, odds.more[0].passes)
    assert roll.actions["reroll"].unavailable == roll.actions["bank"].unavailable == "Throw 3 more"

    session.play("tower 3 9")
    helping = rolls(session, "seat2")["Ana"]
    assert (helping.stage, helping.part, helping.own_dice) == ("landing", "assists", (3,))
    assert (helping.throw.next_die, helping.throw.next_roller) == (3, 2)
    assert set(helping.actions) == {"face", "assist", "dismiss"}
    assert rolls(session, "seat3")["Ana"].part == "watches"
    assert session.play(f"Ben {helping.actions['face'].fill({'face': 2})}").ok
    assert rolls(session, "seat1")["Ana"].stage == "ready"
    assert set(rolls(session, "seat2")["Ana"].actions) == {"face", "dismiss"}


def test_an_answer_to_a_rolls_form_takes_a_raise_that_is_bought_while_it_is_open():
    session = game("sta", "gm npc add Kor")
    roll = rolls(session, "gm")["Kor"]
    goal = next(goal for goal in roll.goals if goal.difficulty == 2)
    session.play("Ana buy problem threat=2")
    assert session.play(f"gm {roll.actions['arm'].fill({'goal': goal.value})}").state.throw.difficulty == 3


def test_determination_is_not_offered_to_someone_who_has_none():
    session = game("sta", "Ana sheet control=10 security=4", "Ana track determination -1", "gm call 1")
    roll = rolls(session, "seat1")["Ana"]
    (field,) = (field for field in roll.actions["take-call"].fields if field.key == "determination")
    assert not roll.can_use_determination and [value for value, _ in field.options] == [""]


@pytest.mark.parametrize(("ruleset", "left"), [("sta", 1), ("fallout", 2)])
def test_the_menus_reroll_damage_at_the_games_price(ruleset, left):
    session = game(ruleset, "Ana gain 2", "Ana damage 3 4")
    reroll = rolls(session, "seat1")["Ana"].actions["reroll-damage"]
    reply = session.play(f"Ana {reroll.fill({'dice': '2', 'faces': '2'})}")
    assert (reply.result.faces, reply.state.seats[0].momentum) == ((3, 2), left)


def test_dice_that_a_throw_has_no_place_for_are_named():
    session = game("sta", "Ana arm target=10 difficulty=1")
    assert session.play("tower 3 9 17").summary == "Ana throws 3 9; the roll has no place for 17"
    assert session.play("gm scene").summary == "Scene 2 begins (Ana's unbanked 3 9 will not count)"
