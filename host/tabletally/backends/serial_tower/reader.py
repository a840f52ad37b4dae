"""Turns the bytes of one connection into lines and their meanings."""

import math
import re

from tabletally.backends import checksummed_lines
from tabletally.backends.serial_tower import protocol
from tabletally.backends.serial_tower.events import Faces, Line, Meaning, Noise, RollReport
from tabletally.backends.serial_tower.faces import listed_faces
from tabletally.backends.serial_tower.line_formats import faces_in
from tabletally.backends.serial_tower.lines import LineSplitter
from tabletally.config.tower import TowerConfig

REPEAT_SECONDS = 1.0
GARBAGE_RUN = 3
GARBAGE_SECONDS = 1.0

_JUNK = "[\x00-\x08\x0b-\x1f\x7f-\x9f\ufeff\ufffd]"
_ANY_JUNK = re.compile(_JUNK)
_LEADING_JUNK = re.compile(f"[^ -~]*{_JUNK}")
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_WHICH_DIE = re.compile(r"(?i)(?:dice|die|roll)[ #\[]*(\d)]? ?[:=]")


def is_garbled(raw: bytes) -> bool:
    return bool(_ANY_JUNK.search(_as_text(raw)))


def _as_text(raw: bytes) -> str:
    return _COLOUR.sub("", raw.decode(errors="replace"))


class Reader:
    """Reads our protocol or a hobby tower's lines, but never both: a scrap of a message is no roll."""

    def __init__(
        self, config: TowerConfig, *, ours: bool = False, opened_at: float = -math.inf, missed: bytes = b""
    ) -> None:
        self.ours = ours or checksummed_lines.START in missed
        self.splitter = LineSplitter(missed)
        self._pattern = config.compiled_pattern()
        self._repeats = config.repeats
        self._opened_at = opened_at
        self._last_results: dict[str, tuple[Faces, float]] = {}
        self._garbled_lines = 0
        self._garbled_at = 0.0

    def feed(self, data: bytes, now: float) -> list[Line]:
        return [Line(raw, self._meaning(raw, flaw, now)) for raw, flaw in self.splitter.feed(data, now)]

    def _meaning(self, raw: bytes, flaw: Noise | None, now: float) -> Meaning:
        if self.ours or checksummed_lines.START in raw:
            message = protocol.decode(raw)
            self.ours = self.ours or message is not Noise.DAMAGED or b"<tt1 " in raw
            return flaw if flaw and message is Noise.DAMAGED else message
        if flaw:
            return flaw
        text = self._legible(raw, now)
        if text is None:
            return Noise.GARBLED
        try:
            faces = self._faces(text)
        except TimeoutError:
            return Noise.TOO_SLOW
        if not faces:
            return Noise.OTHER
        return Noise.REPEAT if self._repeats and self._is_repeat(text, faces, now) else RollReport(faces)

    def _legible(self, raw: bytes, now: float) -> str | None:
        """A board may stutter before a good line. But amid garbage, one digit is there only by chance."""
        text = _as_text(raw)
        if _ANY_JUNK.search(text) and (stutter := _LEADING_JUNK.match(text)):
            text = text[stutter.end() :]
        run = self._garbled_lines if now - self._garbled_at < GARBAGE_SECONDS else 0
        if not text or _ANY_JUNK.search(text) or (run >= GARBAGE_RUN and len(text.strip()) < 2):
            self._garbled_lines, self._garbled_at = run + 1, now
            return None
        if len(text) > 3 or text.isdigit():
            self._garbled_lines = 0
        return text

    def _faces(self, text: str) -> Faces:
        if self._pattern is None:
            return faces_in(text)
        return listed_faces(" ".join(" ".join(self._pattern.bracketed(text)).split()))

    def _is_repeat(self, text: str, faces: Faces, now: float) -> bool:
        numbered = _WHICH_DIE.search(text)  # a tower with a line for each die repeats them in turn
        die = numbered[1] if numbered else ""
        # What it is already repeating when the port opens was thrown earlier.
        last_faces, last_at = self._last_results.get(die, (faces, self._opened_at))
        self._last_results[die] = (faces, now)
        return faces == last_faces and now - last_at < REPEAT_SECONDS
