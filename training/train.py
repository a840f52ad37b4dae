"""Trains one network on drawn dice, on one core: `python -m training.train finder|outline|face`.

Every round is seeded by its number and ends with a checkpoint, so a stopped run goes on where it was.
"""

from __future__ import annotations

import argparse
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from tabletally.backends.camera import pictures
from tabletally.backends.camera.pictures import Picture
from tabletally.sim.camera_faces import Digits
from training import networks
from training.dice import load_fonts
from training.face_examples import face_examples
from training.outline_examples import outline_examples
from training.tray_examples import tray_examples
from training.weights import export, load_exported

SEED = 20
WEIGHTS = Path(pictures.__file__).parent


@dataclass(frozen=True)
class Course:
    network: Callable[[], nn.Module]
    loss: Callable[[Tensor, Tensor], Tensor]
    draw: Callable[[Generator, list[Digits]], Iterator[tuple[Picture, Picture]]]
    level: Callable[[Picture], Picture]
    vary: Callable[[Tensor], Tensor]  # changes half of the pictures
    batch: int
    rounds: int
    showings: int  # of each picture, where drawing is slow


COURSES = {
    "face": Course(
        networks.face_network,
        networks.face_loss,
        face_examples,
        pictures.level_faces,
        lambda faces: faces * (0.7 + 0.5 * torch.rand(len(faces), 1, 1, 1)) + 0.12 * torch.randn(faces.shape),
        128,
        64,
        1,
    ),
    "outline": Course(
        networks.outline_network,
        networks.outline_loss,
        outline_examples,
        pictures.level_outlines,
        lambda squares: squares.roll(1, 1),
        128,
        26,
        2,
    ),
    "finder": Course(
        networks.finder_network,
        networks.finder_loss,
        tray_examples,
        pictures.level_trays,
        lambda trays: trays.roll(1, 1),
        32,
        24,
        2,
    ),
}
BATCHES = 192  # in each round


def batches(course: Course, fonts: list[Digits], number: int) -> Iterator[tuple[Tensor, Tensor]]:
    torch.manual_seed(SEED + number)
    rng, shown = np.random.default_rng([SEED, number]), BATCHES * course.batch
    count = shown // course.showings
    drawn, truth = map(np.array, zip(*islice(course.draw(rng, fonts), count), strict=True))
    for batch in rng.permutation(shown).reshape(-1, course.batch):
        inputs, varied = (
            torch.from_numpy(course.level(drawn[batch % count])),
            torch.from_numpy(2 * batch >= shown),
        )
        inputs[varied] = course.vary(inputs[varied])
        yield inputs, torch.from_numpy(truth[batch % count])


def train(
    name: str, rounds: int, fonts: list[Digits], checkpoint: Path, start: Path | None, pace: float
) -> None:
    course = COURSES[name]
    torch.manual_seed(SEED)
    network = course.network()
    inner = [weights for weights in list(network.parameters())[:-2] if weights.ndim > 1]
    rest = [weights for weights in network.parameters() if not any(weights is other for other in inner)]
    adam, momenta, done = torch.optim.AdamW(rest), [torch.zeros_like(weights) for weights in inner], 0
    if checkpoint.exists():
        state, adam_state, momenta, done = torch.load(checkpoint)
        network.load_state_dict(state)
        adam.load_state_dict(adam_state)
    elif start:
        load_exported(network, start, next(batches(course, fonts, rounds))[0])
    for number in range(done, rounds):
        network.train()
        began, losses = time.process_time(), []
        for step, (inputs, truth) in enumerate(batches(course, fonts, number)):
            progress = (number + step / BATCHES) / rounds
            rate = pace * min(1, (1 - progress) / 0.85 + 0.005)
            adam.param_groups[0]["lr"] = 0.004 * rate
            network.zero_grad()
            loss = course.loss(network(inputs), truth)
            loss.backward()
            adam.step()
            for weights, momentum in zip(inner, momenta, strict=True):
                networks.orthogonal_step(weights, momentum, 0.016 * rate)
            losses.append(loss.item())
        torch.save(
            (network.state_dict(), adam.state_dict(), momenta, number + 1), checkpoint.with_suffix(".new")
        )
        checkpoint.with_suffix(".new").replace(checkpoint)
        export(network, WEIGHTS / f"{name}.onnx", inputs, any_size=name == "finder")
        print(
            f"{name} {number + 1}/{rounds}: loss {np.mean(losses):.3f}, {time.process_time() - began:.0f} s",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", choices=COURSES)
    parser.add_argument("--rounds", type=int)
    parser.add_argument("--start", type=Path, help="an .onnx file to start from, in place of random weights")
    parser.add_argument("--pace", type=float, default=1, help="multiplies the learning rate")
    parser.add_argument("--fonts", type=Path, default=Path("/usr/share/fonts"))
    parser.add_argument("--checkpoints", type=Path, default=Path("build/training"))
    given = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    given.checkpoints.mkdir(parents=True, exist_ok=True)
    train(
        given.network,
        given.rounds or COURSES[given.network].rounds,
        load_fonts(given.fonts),
        given.checkpoints / f"{given.network}.pt",
        given.start,
        given.pace,
    )
