"""Drawn video through the real reader: what counts as a throw, and all that must not."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from tabletally.sim.camera import HEIGHT, WIDTH, Placed, Scene
from tabletally.sim.camera_dice import make_die
from tabletally.sim.camera_faces import digits_of
from tests.camera.video import Video


@pytest.fixture
def video(tray, reader):
    return Video(tray, reader, Scene())


def test_seven_dice_count_once_within_a_third_of_a_second_of_video(video, tray):
    faces = [1, 20, 6, 9, 11, 16, 19]
    assert video.play(tray.tumble(tray.place(faces)), then=0.3) == faces
    assert video.hold(3) == []


def test_an_empty_tray_is_looked_at_four_times_a_second(video):
    video.decoded = 0
    assert video.hold(5) == []
    assert video.decoded <= 20


def test_dice_left_lying_never_count(tray, reader):
    video = Video(tray, reader, Scene(tuple(tray.place([3, 14]))))
    assert video.throw(14) == [14]
    assert video.throw(3, 8) == [3, 8]


@pytest.mark.parametrize("seconds", [0, 1, 7])
def test_a_hand_that_hides_the_dice_changes_nothing(video, seconds):
    video.throw(5, 12, 18)
    die = video.scene.dice[1]
    assert video.hold(seconds, hand=(die.x, die.y)) == []
    assert video.hold(1, hand=None) == []
    assert [die.lifted for die in video.dice] == [False] * 3
    assert video.throw(7) == [7]


@pytest.mark.parametrize("seconds", [1, 7])
def test_a_finger_over_part_of_a_die_neither_knocks_nor_lifts_it(video, tray, seconds):
    video.play(tray.tumble([Placed(tray.dice[1], 17, 320, 200, 0)]))
    assert video.hold(seconds, hand=(317, 385)) == video.hold(1, hand=None) == []
    assert (video.knocked, [die.lifted for die in video.dice]) == ([], [False])


def test_a_die_that_lands_partly_under_a_finger_counts_when_the_hand_has_gone(video, tray):
    assert video.hold(2, dice=(Placed(tray.dice[1], 17, 320, 200, 0),), hand=(317, 385)) == []
    assert video.hold(1, hand=None) == [17]
    assert video.dice[0].sure


def test_a_die_in_an_open_hand_is_not_thrown(video, tray):
    held = Placed(tray.dice[1], 20, 320, 300, 0)
    palm = tray.draw(Scene(hand=(320, 300)))
    die = cv2.circle(np.zeros((HEIGHT, WIDTH, 1), np.uint8), (320, 300), 31, 1, -1)
    assert video.hold(2, lambda picture: np.where(die, picture, palm), dice=(held,)) == []
    assert video.hold(1, dice=()) == []


def test_no_change_of_light_counts(video):
    video.throw(5, 12)
    side = np.linspace(0.4, 1.3, WIDTH)[:, None] * (0.8, 1, 1.1)
    assert video.hold(1, lambda picture: cv2.convertScaleAbs(picture * side)) == []
    for light in (0.5, 1.5, 0.02, 1):
        assert video.hold(1, light=light) == []
    assert [die.lifted for die in video.dice] == [False] * 2
    assert video.throw(12) == [12]


def test_dice_that_lay_in_the_dark_do_not_count_when_the_light_comes_on(tray, reader):
    video = Video(tray, reader, Scene(tuple(tray.place([3, 14])), light=0.01))
    assert video.hold(1, light=1) == []
    assert video.throw(2) == [2]


def test_a_bumped_tray_counts_nothing(video):
    video.throw(5, 12, 18)
    assert video.hold(1, lambda picture: np.roll(picture, (14, 25), (0, 1))) == []


def test_a_bumped_tray_does_not_ask_again_about_a_doubtful_die(video, tray):
    video.play(tray.tumble([Placed(tray.dice[1], 7, 300, 240, 0, lean=(0, -0.36))]))
    (doubtful,) = video.dice
    doubtful.face = 18
    assert video.hold(1, lambda picture: np.roll(picture, 14, 1)) == video.knocked == []
    assert doubtful.spot.x > 310


def test_a_die_that_is_pushed_aside_does_not_count_again(video, tray):
    video.throw(5)
    (die,) = video.scene.dice
    assert video.reach(die, [replace(die, x=WIDTH - die.x, y=HEIGHT - die.y, turn=2)]) == []
    assert not video.dice[0].lifted


def test_a_misread_die_that_is_pushed_aside_is_no_sure_new_die(video, tray):
    video.throw(5, die=tray.dice[0])
    (die,), (misread,) = video.scene.dice, video.dice
    misread.face, misread.sure = 18, False
    video.reach(die, [replace(die, x=WIDTH - die.x, y=HEIGHT - die.y, turn=2)])
    assert not any(die.sure for die in video.dice)


@pytest.mark.parametrize("now_shows", [5, 13])
def test_a_die_that_a_new_one_knocks_does_not_count_again(video, tray, now_shows):
    lying = Placed(tray.dice[0], 5, 300, 240, 1)
    video.play(tray.tumble([lying]))
    knocked, new = replace(lying, x=340, y=280, face=now_shows, turn=3), Placed(tray.dice[1], 17, 285, 215, 0)
    assert video.play([*list(tray.tumble([new], [lying]))[:-1], Scene((knocked, new))]) == [17]
    assert video.knocked == [13] * (now_shows == 13)


@pytest.mark.parametrize("hand", [(600, 560), (300, 330)])
def test_a_die_that_is_knocked_by_a_throw_from_the_hand_is_no_sure_new_die(video, tray, hand):
    lying = Placed(tray.dice[0], 5, 300, 240, 1)
    video.play(tray.tumble([lying]))
    knocked, new = replace(lying, x=340, y=280, face=13, turn=3), Placed(tray.dice[1], 17, 285, 215, 0)
    throwing = [Scene((lying,), hand)] * 5 + list(tray.tumble([new], [lying]))[:-1]
    assert 17 in video.play([*throwing, Scene((knocked, new))])
    assert 13 not in [die.reading.face for die in video.dice if die.sure]


def test_a_die_that_is_jostled_by_a_throw_from_the_hand_does_not_count_again(video, tray):
    lying, new = Placed(tray.dice[1], 14, 300, 240, 1), Placed(tray.dice[1], 17, 285, 215, 0)
    video.play(tray.tumble([lying]))
    throwing = [Scene((lying,), (300, 330))] * 5 + list(tray.tumble([new], [lying]))[:-1]
    assert video.play([*throwing, Scene((replace(lying, x=340, y=280, turn=3), new))]) == [17]


@pytest.mark.parametrize(("pause", "face"), [(0.6, 2), (0.6, 12), (0, 2)])
def test_only_the_die_that_was_picked_up_is_lifted_and_counts_again(video, face, pause):
    video.throw(5, 12, 18)
    first, second, third = video.scene.dice
    assert video.reach(second, [first, third], then=pause) == []
    assert video.throw(face, die=second.die) == [face]
    assert [die.lifted for die in video.dice] == [False, True, False, False]


@pytest.mark.parametrize(
    ("first_was_sure", "faces"), [(True, [12, 3]), (False, [12, 3, 17]), (False, [12, 12, 17])]
)
def test_a_quick_second_throw_counts_whole_though_a_face_repeats(video, tray, first_was_sure, faces):
    video.throw(5, 12, die=tray.dice[0])
    video.dice[0].sure = first_was_sure
    assert video.reach(video.scene.dice[0], [], then=0) == []
    assert video.throw(*faces, die=tray.dice[0]) == faces


def test_someone_fidgeting_at_the_edge_only_delays_a_throw(video, tray):
    def fidget(picture):
        return cv2.circle(picture, (0, video.number * 37 % HEIGHT), 22, (200, 200, 200), -1)

    assert video.play(tray.tumble(tray.place([4, 15])), then=1.5, edit=fidget) == [4, 15]
    assert video.hold(2, fidget) == video.hold(1) == []


def test_six_sided_dice_are_passed_over(video, tray):
    cubes = [make_die(np.random.default_rng(seed), digits_of(), sides=6) for seed in range(5)]
    thrown = [replace(one, die=cube) for one, cube in zip(tray.place([1, 2, 4, 5, 6]), cubes, strict=True)]
    assert video.play(tray.tumble(thrown + tray.place([10], thrown))) == [10]
