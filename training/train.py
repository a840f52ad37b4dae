"""Trains one network on drawn dice, on one core: `python -m training.train face|finder`.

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
from training import examples, networks

SEED = 20
WEIGHTS = Path(pictures.__file__).parent


@dataclass(frozen=True)
class Course:
    network: Callable[[], nn.Module]
    loss: Callable[[Tensor, Tensor], Tensor]
    draw: Callable[[Generator, list[Digits]], Iterator[tuple[Picture, Picture]]]
    level: Callable[[Picture], Picture]
    vary: Callable[[Tensor], Tensor]  # drawing is slow, so each picture is shown a second time, changed
    batch: int
    rounds: int


COURSES = {
    "face": Course(
        networks.face_network,
        networks.face_loss,
        examples.face_examples,
        pictures.level_faces,
        lambda faces: faces * (0.7 + 0.5 * torch.rand(len(faces), 1, 1, 1)) + 0.12 * torch.randn(faces.shape),
        128,
        48,
    ),
    "finder": Course(
        networks.finder_network,
        networks.finder_loss,
        examples.tray_examples,
        pictures.level_trays,
        lambda trays: trays.roll(1, 1),
        32,
        24,
    ),
}
BATCHES = 96  # drawn in each round


def batches(course: Course, fonts: list[Digits], number: int) -> Iterator[tuple[Tensor, Tensor]]:
    torch.manual_seed(SEED + number)
    rng, count = np.random.default_rng([SEED, number]), BATCHES * course.batch
    drawn, truth = map(np.array, zip(*islice(course.draw(rng, fonts), count), strict=True))
    for batch in rng.permutation(2 * count).reshape(-1, course.batch):
        inputs, again = torch.from_numpy(course.level(drawn[batch % count])), torch.from_numpy(batch >= count)
        inputs[again] = course.vary(inputs[again])
        yield inputs, torch.from_numpy(truth[batch % count])


def train(name: str, rounds: int, fonts: list[Digits], checkpoint: Path) -> None:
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
    for number in range(done, rounds):
        network.train()
        began, losses = time.process_time(), []
        for step, (inputs, truth) in enumerate(batches(course, fonts, number)):
            progress = (number + step / (2 * BATCHES)) / rounds
            rate = min(1, (1 - progress) / 0.85 + 0.005)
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
        sizes = {0: "pictures"} if name == "face" else {0: "pictures", 2: "height", 3: "width"}
        torch.onnx.export(
            network.eval(),
            (inputs,),
            WEIGHTS / f"{name}.onnx",
            input_names=["x"],
            dynamic_axes={"x": sizes},
            dynamo=False,
        )
        print(
            f"{name} {number + 1}/{rounds}: loss {np.mean(losses):.3f}, {time.process_time() - began:.0f} s",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", choices=COURSES)
    parser.add_argument("--rounds", type=int)
    parser.add_argument("--fonts", type=Path, default=Path("/usr/share/fonts"))
    parser.add_argument("--checkpoints", type=Path, default=Path("build/training"))
    given = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.backends.mkldnn.enabled = False  # on ARM it trains at two thirds of the speed
    given.checkpoints.mkdir(parents=True, exist_ok=True)
    train(
        given.network,
        given.rounds or COURSES[given.network].rounds,
        examples.load_fonts(given.fonts),
        given.checkpoints / f"{given.network}.pt",
    )
