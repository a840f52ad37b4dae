"""From a picture to the dice in it, each with its face and whether that is sure."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np

from tabletally.backends.camera.faces import SMALLEST_RADIUS, TOP_HEIGHT, FaceReader, TopFace, cut_die
from tabletally.backends.camera.finder import Finder, Spot
from tabletally.backends.camera.focus import BLURRED, sharpness
from tabletally.backends.camera.lessons import Lessons, Look
from tabletally.backends.camera.pictures import Picture
from tabletally.backends.camera.tilt import Tilt, Vote
from tabletally.config.camera import USUAL_VIEW_DEGREES

SURE_LEAD = 0.6  # this and OFF_CENTRE are chosen with training/measure.py
# The odds that a die is a d20, by the outline and face networks together. Other dice seldom reach 20.
COUNTED_ODDS, SURE_ODDS = 20, 200
LEGIBLE, LEGIBLE_ODDS = 0.8, 1  # with a numeral that scores so well, a question is better than silence
COCKED = 0.14  # in radii. A die that stands on an edge has its two upper faces 0.28 from where one should be
COCKED_BY_SLANT = 0.05  # more for each radian, since the width of the lens is only roughly known
ASIDE, ASTRAY = 0.4, 0.08  # until the tilt is known: the radii allowed for a face so many radians aside
OTHER_TILT = 0.04  # in radians
OFF_CENTRE = 0.2  # in radii: the same for a close-up, whose middle is only roughly the die's
CLOSE_UP_RADIUS = 0.49  # of a picture that one die fills


class Reading(NamedTuple):
    spot: Spot
    face: int | None  # None for anything that is not a d20
    doubt: str  # why the face is only a guess, in a word or two
    look: Look
    lead: float  # of the best face over the next, from 0 to 1
    vote: Vote | None = None  # on the camera's tilt

    @property
    def sure(self) -> bool:
        return self.face is not None and not self.doubt


def votes_of(readings: Iterable[Reading]) -> list[Vote]:
    return [reading.vote for reading in readings if reading.vote]


class Reader:
    def __init__(self, lessons: Lessons | None = None, view_degrees: float = USUAL_VIEW_DEGREES) -> None:
        self.lessons, self.tilt = lessons or Lessons(), Tilt()
        self._finder, self._faces = Finder(), FaceReader()
        self.find = self._finder.find
        self._spread = 2 * np.tan(np.radians(view_degrees) / 2)

    def read_tray(self, picture: Picture) -> list[Reading]:
        return [self.read(picture, spot) for spot in self.find(picture)]

    def read_throw(self, picture: Picture, spots: list[Spot]) -> list[Reading]:
        """Learns the camera's tilt from these dice, and reads them again if that changes it."""
        tilt = self.tilt
        angles, standing = tilt.angles, (tilt.learnt, tilt.trusted)
        readings = [self.read(picture, spot) for spot in spots]
        tilt.learn(votes_of(readings))
        if np.hypot(*tilt.angles - angles) > OTHER_TILT or (tilt.learnt, tilt.trusted) != standing:
            return [self.read(picture, spot) for spot in spots]
        return readings

    def read(self, picture: Picture, spot: Spot) -> Reading:
        """Away from the middle the camera sees a die from the side, so its top face appears further out."""
        size, tilt = np.array(picture.shape[1::-1]), self.tilt.angles
        slant = np.arctan(((spot.x, spot.y) - size / 2) / size.max() * self._spread) + tilt
        top = self._faces.read(picture, spot, slant)
        doubt = ""
        if min(spot.x, spot.y, *(size - (spot.x, spot.y))) < 0.8 * spot.radius:
            doubt = "at the edge"
        elif self._is_out_of_place(top, slant):
            doubt = "cocked"
        elif not self.tilt.trusted:
            doubt = "camera moved"
        return self._judge(picture, spot, top, doubt, tilt)

    def _is_out_of_place(self, top: TopFace, slant: Picture) -> bool:
        """When another face is turned more to the camera, only the lens and the tilt say which is on top."""
        if not self.tilt.learnt and np.hypot(*slant + top.offset / TOP_HEIGHT) > ASIDE:
            return bool(np.hypot(*top.offset) > ASTRAY)
        return bool(np.hypot(*top.offset) > COCKED + COCKED_BY_SLANT * np.hypot(*slant))

    def read_close_up(self, picture: Picture) -> Reading:
        """The die fills the picture, unless it is found with room round it."""
        height, width = picture.shape[:2]
        spot = Spot((width - 1) / 2, (height - 1) / 2, CLOSE_UP_RADIUS * min(width, height))
        pad = max(width, height)
        padded = cv2.copyMakeBorder(picture, pad, pad, pad, pad, cv2.BORDER_REPLICATE)
        for found in self.find(padded, widths=(128,)):
            found = Spot(found.x - pad, found.y - pad, found.radius, found.d20)
            if found.distance(spot) < 0.5 and 0.3 < found.radius / spot.radius < 0.78:
                spot = found
                break
        else:
            spot = self._finder.look_closely(picture, spot)[1]
        tilt = self.tilt.angles
        top = self._faces.read(picture, spot, tilt)
        return self._judge(picture, spot, top, "cocked" if np.hypot(*top.offset) > OFF_CENTRE else "", tilt)

    def _judge(self, picture: Picture, spot: Spot, top: TopFace, doubt: str, tilt: Picture) -> Reading:
        colour = np.log(np.median(cut_die(picture, spot, 28)[7:21, 7:21], (0, 1)) + 12)
        look = Look(colour, top.picture)
        face, clear = top.best, top.lead >= SURE_LEAD
        odds = top.d20 * spot.d20 / ((1 - top.d20) * (1 - spot.d20) + 1e-9)
        large, legible = spot.radius >= SMALLEST_RADIUS, top.scores.max() > LEGIBLE
        if odds < (LEGIBLE_ODDS if large and legible else COUNTED_ODDS):
            return Reading(spot, None, "not a d20", look, top.lead)
        if sharpness(picture, spot) < BLURRED:
            return Reading(spot, face, "blurred", look, top.lead)
        vote, is_d20 = None, odds >= SURE_ODDS
        if clear and is_d20 and doubt != "at the edge":
            vote = Vote(tilt + top.offset / TOP_HEIGHT, spot, face)
        if taught := self.lessons.recall(look):
            # One lesson may be a slip, or a rule that sets a die: alone, it cannot overrule a clear reading.
            contested = (clear and taught[0] != face) or len(set(taught)) > 1
            face, clear, is_d20 = taught[0], not contested or taught[1:2] == taught[:1], True
        if not (clear and is_d20):
            doubt = doubt or "unclear"
        return Reading(spot, face, doubt, look, top.lead, vote)
