"""The pods hear of several commands at once, so each event may meet a state that has moved on."""

from random import Random

import pytest

from tabletally.pods.content import announcements, home_screens
from tests.support.plays import moves

pytestmark = pytest.mark.quick


@pytest.mark.parametrize("then", ["progress remove Core", "progress hide Core"])
def test_a_hit_on_a_progress_track_that_has_since_gone_is_not_announced(room, then):
    room.play("gm progress add Core 9")
    room.play("Ana hit Core 3", f"gm {then}", "gm gain 7")
    assert room.pods._dice.row(room.pods._pods["seat1"].active) is None


def test_a_hit_in_the_last_game_is_not_announced_in_one_without_that_track(make_room):
    room = make_room("sta")
    room.play("gm npc add Guard", "gm as Guard sheet stress=9")
    assert room.table.submit("seat1", "hit Guard 3", device="page").ok
    room.table.games.new("Next", "morlencir", ["Cy"])
    room.wait(0.01)
    assert room.pods._dice.row(room.pods._pods["seat1"].active) is None


@pytest.mark.parametrize(("module", "name"), [(announcements, "of_event"), (home_screens, "home")])
def test_a_fault_in_one_round_of_screens_is_not_met_again_and_again(room, monkeypatch, module, name):
    monkeypatch.setattr(module, name, lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        room.play("gm gain")
    room.wait(0.01)
    assert room.pods.deadline > room.now


@pytest.mark.parametrize("ruleset", ["morlencir", "sta", "sta2e", "dune", "fallout", "weaving"])
def test_after_any_burst_the_pods_show_the_table_as_it_is(make_room, request, ruleset):
    random = Random(f"{request.config.getoption('seed')} {ruleset}")
    room = make_room(ruleset, ("Ana", "Ben", "Cy"))
    for login, text in moves(random, room.table.rules, 3, 400):
        room.table.submit(login, text, device="mqtt")
        if random.random() < 0.15:
            room.wait(random.choice([0.01, 3]))
            assert not room.pods._updates and not room.pods._stale
            assert all(draw().image for _, draw, _ in room.shown[-7:])
