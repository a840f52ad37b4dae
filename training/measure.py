"""Measures the reader on photographs: `python -m training.measure FOLDER`.

FOLDER has a sheet for each die, NAME.jpg, in tiles of 90 pixels, whose row N shows face N. In FOLDER/tray,
N.jpg is a whole tray with one die that shows N, and empty.jpg has none.
"""

from __future__ import annotations

import sys
from pathlib import Path

import numpy as np

from tabletally.backends.camera import photographs
from tabletally.backends.camera.pictures import Picture
from tabletally.backends.camera.reader import SURE_LEAD, Reader

TILE = 90


def measure_sheet(reader: Reader, file: Path) -> Picture:
    """For each tile: whether the best guess is right, whether it is sure, and its lead over the next."""
    sheet, results = photographs.load(file), []
    for row, column in np.ndindex(20, sheet.shape[1] // TILE):
        reading = reader.read_close_up(sheet[row * TILE :, column * TILE :][:TILE, :TILE].copy())
        results.append((reading.face == row + 1, reading.sure, reading.lead))
    return np.array(results, float)


def summary(name: str, results: Picture) -> str:
    right, sure = results[:, 0] > 0, results[:, 1] > 0
    return (
        f"{name:20} {len(results):5} tiles, best guess right {right.mean():6.1%}, sure of {sure.mean():6.1%},"
        f" and wrong in {(sure & ~right).sum()} of those {sure.sum()}"
    )


def main(folder: Path) -> None:
    reader, sheets = Reader(), []
    for file in sorted(folder.glob("*.jpg")):
        sheets.append(measure_sheet(reader, file))
        print(summary(file.stem, sheets[-1]), flush=True)
    every = np.vstack(sheets)
    print(summary("All", every))
    wrong_leads = np.sort(every[every[:, 0] == 0, 2])[::-1][:20].round(2)
    print(f"The threshold is {SURE_LEAD}. The greatest leads of wrong guesses are {wrong_leads}")
    for file in sorted(folder.glob("tray/*.jpg")):
        dice = [
            (die.face, die.doubt or "sure") for die in reader.read_tray(photographs.load(file)) if die.face
        ]
        print(f"tray/{file.name}: {dice}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
