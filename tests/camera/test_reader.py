"""Single pictures: what is sure, what is a question, what a lesson changes, and what advice is given."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from tabletally.backends.camera import view
from tabletally.backends.camera.lessons import FILE_NAME, Lessons
from tabletally.sim.camera import RADIUS, DrawnTray, Placed, Scene
from tabletally.sim.camera_dice import lay, make_die
from tabletally.sim.camera_faces import digits_of


@pytest.fixture
def read(tray, reader):
    return lambda *dice: reader.read_tray(tray.draw(Scene(dice)))


@pytest.fixture
def with_logo():
    return make_die(np.random.default_rng(2), digits_of(), logo=20)


def test_all_over_the_tray_most_faces_are_sure_and_every_sure_one_is_right(tray, read):
    readings = [die for first in range(1, 21, 5) for die in read(*tray.place(range(first, first + 5)))]
    sure = [(die.face, face) for die, face in zip(readings, range(1, 21), strict=True) if die.sure]
    assert len(sure) >= 17 and all(read == face for read, face in sure)


def test_dice_that_touch_are_told_apart(tray, read):
    dice = [Placed(tray.dice[0], n + 10, 200 + 32 * n, 210 + 54 * (n % 2), n) for n in range(7)]
    assert [die.face for die in read(*dice)] == list(range(10, 17))


@pytest.mark.parametrize("away", [(0.8, 0), (0, 0.8), (-0.5, -0.6), (-0.6, 0.3)])
def test_a_long_dark_shadow_does_not_make_a_die_look_cocked(tray, reader, away):
    picture, dice = np.full((480, 640, 3), 0.5, np.float32), tray.place([2, 11, 14, 20])
    for die in dice:
        x, y = die.x + away[0] * RADIUS, die.y + away[1] * RADIUS
        lay(picture, die.drawn * (0, 0, 0, 1) + (0.12, 0.12, 0.12, 0), x, y, RADIUS, np.zeros(3))
    for die in dice:
        lay(picture, die.drawn, die.x, die.y, RADIUS, np.zeros(3))
    readings = reader.read_tray(cv2.convertScaleAbs(picture, alpha=255))
    assert [(one.face, one.sure) for one in readings] == [(die.face, True) for die in dice]
    assert all(
        np.hypot(one.spot.x - die.x, one.spot.y - die.y) < 2 for one, die in zip(readings, dice, strict=True)
    )


def test_a_die_that_stands_on_an_edge_is_a_question(tray, read):
    trays = [tray.place(range(first, first + 5)) for first in range(1, 21, 5)]
    readings = [die for dice in trays for die in read(*(replace(d, turn=0, lean=(0, -0.36)) for d in dice))]
    assert not any(die.sure for die in readings)
    assert sum(bool(die.face) for die in readings) >= 18  # the manual says how many are passed over


def test_six_sided_dice_of_many_makes_are_no_d20s(reader):
    tray, digits = DrawnTray(seed=7), digits_of()  # among them are speckled ones, which look most like a d20
    for _ in range(20):
        placed = tray.place(tray.rng.integers(1, 7, 5).tolist())
        dice = tuple(replace(one, die=make_die(tray.rng, digits, 6)) for one in placed)
        assert not any(die.face for die in reader.read_tray(tray.draw(Scene(dice))))


@pytest.mark.parametrize("sides", [10, 12])
def test_the_dice_that_look_most_like_a_d20_are_never_sure(reader, sides):
    tray, digits = DrawnTray(seed=sides), digits_of()
    for _ in range(4):
        placed = tray.place(tray.rng.integers(1, sides + 1, 5).tolist())
        dice = tuple(replace(one, die=make_die(tray.rng, digits, sides)) for one in placed)
        readings = reader.read_tray(tray.draw(Scene(dice)))
        assert len(readings) == 5 and not any(die.sure for die in readings)


def test_a_bold_5_is_never_a_sure_6(tray, read):
    fives = [die for _ in range(8) for die in read(*tray.place([5] * 5, die=tray.dice[0]))]
    assert len(fives) == 40 and {die.face for die in fives if die.sure} == {5}


def test_a_die_that_is_too_blurred_is_never_sure(tray, reader):
    picture = cv2.GaussianBlur(tray.draw(Scene(tuple(tray.place([1, 4, 7, 11, 17])))), (0, 0), 1.7)
    assert {die.doubt for die in reader.read_tray(picture) if die.face} == {"blurred"}


def test_a_17_with_its_1_covered_is_not_a_sure_7(tray, reader):
    picture = tray.draw(Scene((Placed(tray.dice[0], 17, 320, 240, 0),)))
    cv2.line(picture, (308, 240), (250, 240), (130, 150, 210), 22)
    assert not any(die.sure for die in reader.read_tray(picture))


def test_a_logo_is_a_question_until_it_is_taught_and_then_only_that_face_changes(read, reader, with_logo):
    (first,) = read(Placed(with_logo, 20, 300, 220, 1))
    assert first.face and not first.sure
    reader.lessons.add(first.look, 20)
    again = read(
        *(Placed(with_logo, face, 180 + 90 * n, 260, 2 * n) for n, face in enumerate([20, 8, 20, 3]))
    )
    assert [(die.face, die.sure) for die in again] == [(20, True), (8, True), (20, True), (3, True)]


def test_one_lesson_against_a_clear_reading_only_makes_it_a_question(tray, read, reader):
    die = Placed(tray.dice[0], 17, 300, 220, 1)
    for face, expected in ((1, (1, False)), (17, (17, False)), (17, (17, True))):
        reader.lessons.add(read(die)[0].look, face)
        assert [(die.face, die.sure) for die in read(die)] == [expected]


def test_lessons_outlast_the_table_and_a_damaged_file_is_named(tmp_path, read, with_logo, caplog):
    (die,) = read(Placed(with_logo, 20, 300, 220, 1))
    lessons = Lessons(tmp_path)
    lessons.add(die.look, 20)
    lessons.save()
    assert Lessons(tmp_path).recall(die.look) == [20]
    (tmp_path / FILE_NAME).write_bytes((tmp_path / FILE_NAME).read_bytes()[:-9])
    assert Lessons(tmp_path).recall(die.look) == [] and FILE_NAME in caplog.text


def test_a_lesson_holds_nothing_from_outside_the_die(read, with_logo):
    (die,) = read(Placed(with_logo, 20, 300, 220, 1))
    room = cv2.circle(die.look.face.copy(), (56, 56), 70, 255, 76)  # everything beyond 0.8 of its radius
    assert Lessons().add(die.look._replace(face=room), 20) == Lessons().add(die.look, 20)


def glare(picture):
    return cv2.circle(picture, (328, 236), 13, (255, 255, 255), -1)


@pytest.mark.parametrize(
    ("spoil", "advice"),
    [
        (lambda picture: picture, None),
        (lambda picture: picture // 6, view.DARK),
        (lambda picture: picture // 60, view.DARK),
        (glare, view.GLARE),
        (lambda picture: cv2.GaussianBlur(picture, (0, 0), 1.3), view.BLURRED),
        (lambda picture: cv2.GaussianBlur(picture, (0, 0), 3), view.BLURRED),
        (lambda picture: cv2.resize(picture, (320, 240), interpolation=cv2.INTER_AREA), view.FAR),
        (lambda picture: picture[:200], view.NO_DICE),
    ],
    ids=["good", "dim", "black", "glare", "soft", "blurred", "far", "empty"],
)
def test_the_view_says_what_to_fix(tray, reader, spoil, advice):
    picture = spoil(tray.draw(Scene((Placed(tray.dice[0], 17, 320, 240, 0),))))
    assert view.of(picture, reader).advice[:1] == [advice] * bool(advice)
