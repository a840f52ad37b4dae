"""Measures what no photograph shows, on drawn trays: `python -m training.measure_drawn`."""

from __future__ import annotations

import time
from collections import Counter
from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from tabletally.backends.camera.devices import HEIGHT, RATE, WIDTH, Frame
from tabletally.backends.camera.pictures import Picture
from tabletally.backends.camera.reader import Reader
from tabletally.backends.camera.source import watch
from tabletally.sim.camera import DrawnTray, Scene
from tabletally.sim.camera_dice import make_die
from tabletally.sim.camera_faces import digits_of


def kinds(reader: Reader, tray: DrawnTray) -> None:
    digits = digits_of()
    for name, sides, lean in [(f"d{n}", n, 0.0) for n in (6, 8, 10, 12, 20)] + [("cocked d20", 20, -0.36)]:
        outcomes = Counter[str]()
        for _ in range(100):
            placed = tray.place(tray.rng.integers(1, sides + 1, 5).tolist())
            dice = [replace(one, die=make_die(tray.rng, digits, sides), lean=(0, lean)) for one in placed]
            dice = [replace(one, turn=0) for one in dice] if lean else dice  # so that it stands on an edge
            readings = reader.read_tray(tray.draw(Scene(tuple(dice))))
            for die in dice:
                read = next((r for r in readings if np.hypot(r.spot.x - die.x, r.spot.y - die.y) < 25), None)
                if not (read and read.face):
                    outcomes["passed over"] += 1
                else:
                    outcomes[
                        f"sure, {'right' if read.face == die.face else 'wrong'}" if read.sure else "asked"
                    ] += 1
        print(f"{outcomes.total()} of {name}: {dict(outcomes)}")


def processor_time(reader: Reader, tray: DrawnTray) -> None:
    def large(scene: Scene) -> Picture:
        return cv2.resize(tray.draw(scene), (WIDTH, HEIGHT))

    times = []
    for _ in range(21):
        picture, began = large(Scene(tuple(tray.place([1, 6, 9, 14, 20])))), time.process_time()
        reader.read_tray(picture)
        times.append(time.process_time() - began)
    print(f"Five dice: {np.median(times) * 1000:.0f} ms")
    decode = partial(cv2.imdecode, cv2.imencode(".jpg", large(Scene()))[1], cv2.IMREAD_COLOR)
    began = time.process_time()
    for _ in watch((Frame(n / RATE, decode) for n in range(60 * RATE)), reader, lambda _: None):
        pass
    print(f"An empty tray, with its JPEGs decoded: {(time.process_time() - began) / 60:.1%} of a core")


if __name__ == "__main__":
    processor_time(Reader(), DrawnTray(seed=7))
    kinds(Reader(), DrawnTray(seed=8))
