"""Measures the reader on photographs of real dice: `python -m training.measure FOLDER`.

FOLDER has a sheet for each die, NAME.jpg, in tiles of 90 pixels, whose row N shows face N. In FOLDER/tray,
N.jpg is a whole tray with one die that shows N, and empty.jpg has none. FOLDER/unseen has more of both, on
which no threshold is chosen. FOLDER/everyday has photographs of all kinds, which its labels.tsv lists.

`--check` reads a third of the tiles, and fails if any figure is below its floor.
"""

from __future__ import annotations

import argparse
import csv
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from tabletally.backends.camera import photographs
from tabletally.backends.camera.reader import Reader, Reading
from tabletally.backends.camera.tilt import Tilt

TILE = 90
ONE_CAMERA = "webcam-"  # the everyday photographs from one fixed camera


@dataclass
class Score:
    d20s: int = 0
    found: int = 0
    guessed: int = 0  # the best guess is right, whether or not it is sure
    sure: int = 0  # and right
    wrong: int = 0  # and sure, whether it is a d20 or not
    needless: int = 0  # questions about things that are no d20s

    def add(self, faces: list[int], readings: list[Reading]) -> None:
        read = Counter(one.face for one in readings if one.face)
        sure = Counter(one.face for one in readings if one.sure)
        self.d20s += len(faces)
        self.found += min(len(faces), read.total())
        self.guessed += (read & Counter(faces)).total()
        self.sure += (sure & Counter(faces)).total()
        self.wrong += (sure - Counter(faces)).total()
        self.needless += max(0, read.total() - len(faces))

    def __str__(self) -> str:
        return (
            f"{self.d20s:4} d20s: found {self.found}, best guess right {self.guessed},"
            f" sure and right {self.sure} ({self.sure / max(1, self.d20s):.1%}), sure and wrong {self.wrong},"
            f" needless questions {self.needless}"
        )


@dataclass
class Floor:
    sure: float  # a share of the d20s, like the next two
    found: float = 1
    wrong: float = 0  # at most
    needless: int = 0  # at most

    def holds(self, score: Score) -> bool:
        return (
            score.d20s > 0
            and score.sure >= self.sure * score.d20s
            and score.found >= self.found * score.d20s
            and score.wrong <= self.wrong * score.d20s
            and score.needless <= self.needless
        )


FLOORS = {
    "close-ups": Floor(0.91, found=0.998, wrong=0.008),  # about one in 200 is wrongly labelled
    "trays": Floor(0.9),
    "unseen close-ups": Floor(0.94, found=0.998, wrong=0.002),
    "unseen trays": Floor(0.9),
    "everyday, one tilted webcam": Floor(0.9),
    "everyday, the rest": Floor(0.5, needless=1),
}


def close_ups(reader: Reader, folder: Path, step: int) -> Score:
    score = Score()
    for file in sorted(folder.glob("*.jpg")):
        sheet = photographs.load(file)
        for row, column in np.ndindex(20, sheet.shape[1] // TILE // step):
            tile = sheet[row * TILE :, column * step * TILE :][:TILE, :TILE].copy()
            score.add([row + 1], [reader.read_close_up(tile)])
    return score


def trays(reader: Reader, folder: Path) -> Score:
    score = Score()
    for file in sorted(folder.glob("tray/*.jpg")):
        score.add([int(file.stem)] if file.stem.isdecimal() else [], photographs.read(reader, file))
    return score


def everyday(reader: Reader, folder: Path, one_camera: bool) -> Score:
    with (folder / "labels.tsv").open(encoding="utf-8") as labels:
        rows = list(csv.DictReader(labels, delimiter="\t"))
    rows, score = [row for row in rows if row["file"].startswith(ONE_CAMERA) == one_camera], Score()
    if one_camera:
        files = [folder / row["file"] for row in rows]
        photographs.learn_tilt(reader, files, partial(photographs.read, reader))
    for row in rows:
        readings = photographs.read(reader, folder / row["file"], one_die=row["mode"] == "one-die")
        if row["faces"] == "?":  # a die in motion, which may be a question or nothing
            score.add([], [one for one in readings if one.sure])
        else:
            score.add([int(face) for face in row["faces"].split()], readings)
    reader.tilt = Tilt()
    return score


def scores(folder: Path, step: int) -> Iterator[tuple[str, Score]]:
    reader = Reader()
    yield "everyday, one tilted webcam", everyday(reader, folder / "everyday", one_camera=True)
    yield "everyday, the rest", everyday(reader, folder / "everyday", one_camera=False)
    for prefix, where in (("", folder), ("unseen ", folder / "unseen")):
        yield f"{prefix}trays", trays(reader, where)
        yield f"{prefix}close-ups", close_ups(reader, where, step)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--check", action="store_true")
    given, failures = parser.parse_args(), []
    for name, score in scores(given.folder, 3 if given.check else 1):
        print(f"{name:28}{score}", flush=True)
        if not FLOORS[name].holds(score):
            failures.append(f"{name} is below its {FLOORS[name]}")
    if failures and given.check:
        raise SystemExit("\n".join(failures))


if __name__ == "__main__":
    main()
