"""Follows the dice in the tray from picture to picture, and says which have just been thrown.

A die counts once, when it has come to rest. After that it is known by its place and its look, and failing
that by its face and its colour, so that nothing which covers, lights or nudges it makes it count again.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from tabletally.backends.camera import motion
from tabletally.backends.camera.faces import cut_die
from tabletally.backends.camera.finder import Spot
from tabletally.backends.camera.lessons import colour_gap
from tabletally.backends.camera.pictures import Picture
from tabletally.backends.camera.reader import Reader, Reading

STILL_SECONDS = 0.2
RESTLESS_SECONDS = 0.6  # while something else in view keeps moving, dice must be still for this long
WARM_UP_SECONDS = 1.0  # a camera takes this long to set its exposure
HAND_SECONDS = 6.0  # whatever stays in view for longer is part of the scene
USUAL_RADIUS = 0.045  # of a die, as a share of the picture's width
SAME_LOOK = 0.75
SAME_PLACE = 0.8  # in radii
REMEMBERED_DICE = 40
HAND_REACH = 3  # in radii: a hand that came this near to a die may have picked it up
KNOCK_REACH = 4  # in radii: how far a die may roll when another hits it


@dataclass(eq=False)
class TrayDie:
    reading: Reading  # as it landed
    face: int | None  # what it shows now
    spot: Spot  # where it lies now
    patch: Picture  # how it looks there
    sure: bool
    thrown: bool = False  # otherwise it was left lying, or is no d20
    lifted: bool = False
    knocked: bool = False  # onto another face, since it landed

    def colour_gap(self, other: TrayDie) -> int:
        """0 if the two could be one die."""
        return int(colour_gap(self.reading.look.colour, other.reading.look.colour))

    def could_roll_to(self, other: TrayDie) -> bool:
        return not self.colour_gap(other) and self.spot.distance(other.spot) < KNOCK_REACH


class Change(NamedTuple):
    thrown: Sequence[TrayDie] = ()  # the d20s that have just come to rest
    knocked: Sequence[TrayDie] = ()  # those that lay there already, and now show another face


def patch_of(picture: Picture, spot: Spot) -> Picture:
    """The fine detail of a die, which light and shadow leave as it is."""
    grey = cv2.cvtColor(cut_die(picture, spot, 56), cv2.COLOR_BGR2GRAY).astype(np.float32)
    detail = (cv2.GaussianBlur(grey, (0, 0), 0.8) - cv2.GaussianBlur(grey, (0, 0), 3))[16:40, 16:40].ravel()
    return np.asarray(detail / (np.linalg.norm(detail) + 1e-3))


def shows(picture: Picture, spot: Spot, patch: Picture) -> bool:
    return bool(patch_of(picture, spot) @ patch > SAME_LOOK)


class Tray:
    """The dice that lie there when the camera starts were not thrown, so they never count."""

    def __init__(self, reader: Reader, picture: Picture, now: float) -> None:
        self._reader, self._began = reader, now
        self._motion = motion.Motion(motion.shrink(picture), now)
        self._lying: list[TrayDie] = []
        self._gone: deque[TrayDie] = deque(maxlen=REMEMBERED_DICE)
        self._clear: deque[Picture] = deque(maxlen=2)  # small copies of the scene without a hand
        self._before: Picture | None = None  # the latest of those, whole
        self._looked_at, self._radius = now, USUAL_RADIUS
        self._hand_since: float | None = None
        self._reached = np.zeros_like(self._motion.moved_at, bool)  # by a hand, since the tray was at rest
        self.busy = True  # whether the next pictures are wanted at the full rate

    def see(self, picture: Picture, now: float) -> Change:
        small = motion.shrink(picture)
        self._motion.see(small, now)
        if self._motion.last == now and not self.busy:
            self.busy, self._looked_at = True, now
        if not self.busy or now - self._began < WARM_UP_SECONDS:
            return Change()
        if self._clear and motion.light_came_on(small, self._clear[-1]):
            self._clear.clear()  # dice may have lain there unseen, so this is like starting
            self._before = None
        hand = motion.hands(small, list(self._clear), self._radius) & bool(self._clear)
        self._reached |= hand
        still = now - self._motion.last >= STILL_SECONDS - 1e-3
        just_stopped = still and self._looked_at < self._motion.last + STILL_SECONDS - 1e-3
        if not just_stopped and now - self._looked_at < RESTLESS_SECONDS:
            return Change()
        self._looked_at = now
        return self._look(picture, small, hand, now, still)

    def _look(self, picture: Picture, small: Picture, hand: Picture, now: float, still: bool) -> Change:
        self._hand_since = (self._hand_since or now) if hand.any() else None
        gave_up = self._hand_since is not None and now - self._hand_since > HAND_SECONDS

        def near(spot: Spot, reach: float) -> Picture:
            return motion.around(spot, picture, small, reach)

        missing = self._missing(picture)
        known = [die for die in self._lying if die not in missing or hand[near(die.spot, 1.2)].any()]
        spots = [spot for spot in self._reader.find(picture) if not _lying_at(spot, known)]
        if gave_up:
            hand, self._hand_since = np.zeros_like(hand), None
        if not still and any(
            now - self._motion.moved_at[near(s, 1.2)].max() < RESTLESS_SECONDS for s in spots
        ):
            return Change()
        new = [self._read(picture, spot) for spot in spots if not hand[near(spot, 1.2)].any()]
        handled = bool(self._reached.any()) and any(
            self._reached[near(old.spot, HAND_REACH)].any() or not any(map(old.could_roll_to, new))
            for old in missing
        )
        knocked = _follow_moved(new, missing, handled)
        thrown = self._thrown(new)
        for die in missing:
            if (still or handled) and not hand[near(die.spot, 6)].any():
                die.lifted = True
                self._lying.remove(die)
                self._gone.append(die)
        for die in thrown:
            die.thrown, die.sure = True, die.sure and not gave_up
        if not hand.any() and (still or gave_up or not self._clear):
            self._rest(picture, small, keep_scene=gave_up)
            self.busy = not still
        return Change(thrown, knocked)

    def _missing(self, picture: Picture) -> list[TrayDie]:
        """A die that was given up for gone, and shows again just as it was, had only been hidden.

        It replaces whatever was made of it while it was half hidden.
        """
        missing = [die for die in self._lying if not shows(picture, die.spot, die.patch)]
        for die in reversed(tuple(self._gone)):
            there = [other for other in _lying_at(die.spot, self._lying) if other not in missing]
            if shows(picture, die.spot, die.patch) and not any(other.thrown for other in there):
                die.lifted = False
                self._gone.remove(die)
                self._lying = [*(other for other in self._lying if other not in there), die]
        return missing

    def _read(self, picture: Picture, spot: Spot) -> TrayDie:
        reading = self._reader.read(picture, spot)
        if reading.sure:
            self._radius = spot.radius / picture.shape[1]
        return TrayDie(reading, reading.face, spot, patch_of(picture, spot), reading.sure)

    def _thrown(self, new: list[TrayDie]) -> list[TrayDie]:
        """What was there before, though it was not found, is no throw."""
        self._lying += new
        before = self._before
        return [
            die for die in new if die.face and before is not None and not shows(before, die.spot, die.patch)
        ]

    def _rest(self, picture: Picture, small: Picture, keep_scene: bool) -> None:
        """What stayed too long may yet be a hand, so the scene without it is kept as well."""
        if self._clear and not keep_scene:
            self._clear.pop()
        self._clear.append(small)
        self._before, self._reached[:] = picture, False


def _lying_at(spot: Spot, dice: list[TrayDie]) -> list[TrayDie]:
    return [die for die in dice if spot.distance(die.spot) <= SAME_PLACE]


def _follow_moved(new: list[TrayDie], missing: list[TrayDie], handled: bool) -> list[TrayDie]:
    """Takes the dice that were only moved out of `new` and `missing`. Returns those with another face up."""
    rethrown, knocked = _were_rethrown(new, missing), []
    for old, die in sorted(product(missing, new), key=lambda pair: _unlikeness(*pair)):
        if old not in missing or die not in new:
            continue
        distance = old.spot.distance(die.spot)
        nudged = old.face == die.face and (distance < 0.5 or not (rethrown and handled))
        reread = not (old.sure and die.sure) and distance < (0.3 if old.sure or die.sure else SAME_PLACE)
        same = not old.colour_gap(die) and (nudged or reread)
        if same or not handled:  # without a hand, no die leaves the tray
            missing.remove(old)
            new.remove(die)
            if old.face != die.face:
                old.knocked = True
                if old.sure or die.sure or distance > SAME_PLACE:  # otherwise it is only a second guess
                    knocked.append(old)
            old.spot, old.patch, old.face = die.spot, die.patch, die.face
            for other in [] if same else new:  # it was knocked over, perhaps by one just like it
                other.sure &= other.colour_gap(die) > 0
    for old, die in product(missing, new):
        if len(new) > len(missing):  # the hand that threw these may only have passed over a die that they hit
            die.sure &= not old.could_roll_to(die)
        if not (old.sure or rethrown):  # a die that was misread may only have been pushed
            die.sure &= old.colour_gap(die) > 0
    return knocked


def _were_rethrown(new: list[TrayDie], missing: list[TrayDie]) -> bool:
    """After a hand has swept the tray and thrown again, a face that comes up twice is chance."""
    if all(any(old.face == die.face and old.could_roll_to(die) for die in new) for old in missing):
        return False  # the new dice only jostled them
    faces = {old.face for old in missing if old.sure}
    new_faces = sum(die.sure and die.face not in faces for die in new)
    return len(new) > len(missing) or new_faces > sum(not old.sure for old in missing)


def _unlikeness(old: TrayDie, new: TrayDie) -> tuple[int, bool, float]:
    return old.colour_gap(new), old.face != new.face, old.spot.distance(new.spot)
