"""Dice from a source that sees them: guesses, rerolls by hand, and corrections."""

from types import SimpleNamespace

import pytest

from tabletally.dice.intake import DiceIntake
from tabletally.dice.source import Landed
from tabletally.table.opening import open_table
from tests.support.pods import Room


class Die:
    def __init__(self, sure):
        self.sure, self.lifted, self.taught = sure, False, None

    def teach(self, face):
        self.taught = face


@pytest.fixture
def room(make_table):
    room = Room(lambda clock: make_table(clock=clock))
    room.play("Ana arm target=12 difficulty=1 dice=3")
    return room


@pytest.fixture
def intake(room):
    return DiceIntake(room.table, SimpleNamespace(id="camera", seat=None))


@pytest.fixture
def throw(room, intake):
    def throw(text):
        dice = tuple(Die("?" not in word) for word in text.split())
        assert intake.land(Landed(tuple(map(int, text.replace("?", "").split())), seen=dice))
        room.wait(1)
        return dice

    return throw


def faces(room, index=0):
    shown = room.table.view.throws[index].faces
    return " ".join(f"{face.value or '-'}{'?' * (face.source == 'guessed')}" for face in shown)


def test_a_guess_is_a_question_that_bars_the_bank_until_one_press_answers_it(room, throw):
    throw("3 9? 6?")
    ana = room.pod("Ana")
    assert (ana.screen.verdict, ana.screen.keys[0]) == ("Is die 2 showing 9?", "yes")
    assert [die.marks for die in room.pod("Ben").header.dice] == ["✓", "?", "?"]
    assert room.table.events(1)[0].summary == "Ana throws 3 9? 6?"
    assert room.table.submit("seat1", "bank", device="phone").error.brief == "Is die 2 showing 9?"
    assert ana.tap("gain").screen.verdict == "Is die 3 showing 6?"
    assert ana.tap("gain").screen.keys[0] == "bank"
    assert room.momentum("Ana") == 0
    ana.tap("gain")
    assert room.momentum("Ana") == 2


def test_a_double_tap_on_yes_does_not_bank(room, throw):
    throw("3 4 9?")
    room.pod("Ana").tap("gain").hurry("gain")
    assert room.table.view.throw.ready


def test_a_stray_guess_is_marked(room, throw):
    room.play("Ana discard")
    throw("17? 4")
    assert [die.marks for die in room.pod("Ben").header.dice] == ["?", ""]


def test_a_guess_is_still_one_after_a_restart(tmp_path):
    with open_table(tmp_path, None, ["Ana"]) as table:
        table.submit("seat1", "arm target=12 difficulty=1", device="pod")
        table.land([3, 9], guesses=(1,))
    with open_table(tmp_path, None, None) as table:
        assert (table.view.throw.summary, table.view.throw.ready) == ("Is die 2 showing 9?", False)


def test_a_correction_teaches_that_die_and_undo_takes_the_lesson_back(room, throw):
    dice = throw("3 9?") + throw("5")
    room.play("Ana face 2 6")
    assert [die.taught for die in dice] == [None, 6, None]
    room.play("Ana undo")
    assert dice[1].taught is None
    room.play("Ana face 2 20", "Ana bank")
    assert dice[1].taught == 20


def test_a_face_typed_for_a_die_that_has_left_the_tray_teaches_nothing(room, throw):
    dice = throw("3 9 5")
    dice[0].lifted = True
    room.play("Ana face 1 6", "Ana reroll 2", "Ana face 2 7")
    assert [die.taught for die in dice] == [None] * 3


def test_dice_picked_up_and_thrown_again_replace_just_themselves(room, throw):
    first, second, third = throw("18 19 20")
    second.lifted = True
    throw("2")
    assert faces(room) == "18 2 20"
    first.lifted = third.lifted = True
    throw("4")
    throw("5")
    assert faces(room) == "4 2 5"


def lift(dice, positions):
    for position in positions:
        dice[int(position) - 1].lifted = True


@pytest.mark.parametrize(("lifted", "thrown"), [("", "1"), ("123", "1"), ("1", "1 2")])
def test_dice_that_cannot_be_a_reroll_replace_nothing(room, throw, lifted, thrown):
    lift(throw("18 19 20"), lifted)
    throw(thrown)
    assert faces(room) == "18 19 20"


def test_a_reroll_of_every_die_is_asked_about_and_undo_brings_the_first_faces_back(room, throw):
    lift(throw("18 2 20"), "123")
    throw("4 5 6")
    assert faces(room) == "4? 5? 6?"
    room.play("Ana undo")
    assert faces(room) == "18 2 20"


@pytest.mark.parametrize(
    ("first", "lifted", "thrown", "anas", "bens"),
    [
        ("3 19 20", "2", "7", "3 7? 20", "- -"),  # too few for Ben
        ("18 19 20", "123", "6 7 8", "6? 7? 8?", "- -"),  # too many for him
        ("3 19 20", "23", "7 8", "3 19 20", "7? 8?"),  # as many as both need
        ("3 19 20", "1", "7", "3 19 20", "7? -"),  # a success is seldom rerolled
        ("3 19 20", "123", "7 8", "3 19 20", "7 8"),  # he has taken over the dice
        ("3 19 20", "", "7", "3 19 20", "7 -"),  # he has dice of his own
    ],
)
def test_while_another_throw_waits_dice_that_could_be_either_are_questions(
    room, throw, first, lifted, thrown, anas, bens
):
    room.play("Ben arm target=9 difficulty=1")
    lift(throw(first), lifted)
    throw(thrown)
    assert (faces(room), faces(room, 1)) == (anas, bens)


def test_each_of_two_throws_in_the_tray_gets_its_own_reroll(room, throw):
    room.play("Ben arm target=9 difficulty=1")
    anas, bens = throw("3 19 20"), throw("15 16")
    lift(anas, "2")
    throw("7")
    lift(bens, "1")
    throw("8")
    assert (faces(room), faces(room, 1)) == ("3 7 20", "8 16")


def test_a_die_may_be_used_twice_to_finish_a_throw(room, throw):
    lift(throw("18 19"), "2")
    throw("7")
    assert faces(room) == "18 19 7"


def test_a_knocked_die_becomes_a_question_until_its_throw_is_banked(room, intake, throw):
    first, second, _ = throw("3 19 20")
    intake.knock(first, 3)
    intake.knock(second, 7)
    assert faces(room) == "3 7? 20"
    assert room.table.events(1)[0].summary == "Ana's die 2 is knocked over, and may show 7"
    room.play("Ana undo")
    assert faces(room) == "3 19 20"
    room.play("Ana bank")
    intake.knock(first, 9)
    assert room.table.events(1)[0].verb == "bank"
