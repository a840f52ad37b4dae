"""From a picture to the dice in it, each with its face and whether that is sure."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from tabletally.backends.camera.faces import FaceReader, TopFace, cut_die
from tabletally.backends.camera.finder import Finder, Spot
from tabletally.backends.camera.lessons import Lessons, Look
from tabletally.backends.camera.pictures import Picture
from tabletally.config.camera import USUAL_VIEW_DEGREES

SURE_LEAD = 0.6  # this and OFF_CENTRE are chosen with training/measure.py
# The odds that a die is a d20, by both networks together. A speckled d6 can reach 60.
COUNTED_ODDS, SURE_ODDS = 75, 250
COCKED_ODDS = 33  # between two faces a d20 looks less like one
CLOSE_UP_D20 = 0.97  # stands in for the finder's opinion of a die that fills the picture
SMALLEST_RADIUS = 28  # in pixels, for reading well
TOP_HEIGHT = 0.795  # of a d20's top face above its middle, in radii
COCKED = 0.14  # in radii. A die that stands on an edge has its two upper faces 0.28 from where one should be
OFF_CENTRE = 0.2  # in radii: the same for a close-up, whose middle is only roughly the die's
CLOSE_UP_RADIUS = 0.49  # of a picture that one die fills


class Reading(NamedTuple):
    spot: Spot
    face: int | None  # None for anything that is not a d20
    doubt: str  # why the face is only a guess, in a word or two
    look: Look
    lead: float  # of the best face over the next, from 0 to 1

    @property
    def sure(self) -> bool:
        return self.face is not None and not self.doubt


class Reader:
    def __init__(self, lessons: Lessons | None = None, view_degrees: float = USUAL_VIEW_DEGREES) -> None:
        self.lessons = lessons or Lessons()
        self.find = Finder().find
        self._faces = FaceReader()
        self._spread = 2 * np.tan(np.radians(view_degrees) / 2)

    def read_tray(self, picture: Picture) -> list[Reading]:
        return [self.read(picture, spot) for spot in self.find(picture)]

    def read(self, picture: Picture, spot: Spot) -> Reading:
        """Away from the middle the camera sees a die from the side, so its top face appears further out."""
        size = np.array(picture.shape[1::-1])
        slope = ((spot.x, spot.y) - size / 2) / size.max() * self._spread
        expected = TOP_HEIGHT * slope / np.sqrt(1 + slope @ slope)
        top = self._faces.read(picture, spot, expected)
        doubt = ""
        if min(spot.x, spot.y, *(size - (spot.x, spot.y))) < 0.8 * spot.radius:
            doubt = "at the edge"
        elif np.hypot(*top.offset - expected) > COCKED + 0.06 * np.hypot(*expected):
            doubt = "cocked"
        return self._judge(picture, spot, top, doubt)

    def read_close_up(self, picture: Picture) -> Reading:
        """The die fills the picture, unless it is found with room round it."""
        height, width = picture.shape[:2]
        spot = Spot((width - 1) / 2, (height - 1) / 2, CLOSE_UP_RADIUS * min(width, height), CLOSE_UP_D20)
        pad = max(width, height)
        padded = cv2.copyMakeBorder(picture, pad, pad, pad, pad, cv2.BORDER_REPLICATE)
        for found in self.find(padded, widths=(128,)):
            found = Spot(found.x - pad, found.y - pad, found.radius, found.d20)
            if found.distance(spot) < 0.5 and 0.3 < found.radius / spot.radius < 0.78:
                spot = found
                break
        top = self._faces.read(picture, spot, np.zeros(2))
        return self._judge(picture, spot, top, "cocked" * bool(np.hypot(*top.offset) > OFF_CENTRE))

    def _judge(self, picture: Picture, spot: Spot, top: TopFace, doubt: str) -> Reading:
        colour = np.log(np.median(cut_die(picture, spot, 28)[7:21, 7:21], (0, 1)) + 12)
        look = Look(colour, top.picture)
        face, clear = top.best, top.lead >= SURE_LEAD
        odds = top.d20 * spot.d20 / ((1 - top.d20) * (1 - spot.d20) + 1e-9)
        if odds < (COCKED_ODDS if doubt and spot.radius >= SMALLEST_RADIUS else COUNTED_ODDS):
            return Reading(spot, None, "not a d20", look, top.lead)
        if taught := self.lessons.recall(look):
            # One lesson may be a slip, or a rule that sets a die: alone, it cannot overrule a clear reading.
            contested = (clear and face != taught[0]) or len(set(taught)) > 1
            face, clear = taught[0], not contested or taught[1:2] == taught[:1]
        if not clear or odds < SURE_ODDS:
            doubt = doubt or "unclear"
        return Reading(spot, face, doubt, look, top.lead)
