"""The three networks, what each is marked on, and the optimiser's step."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional

from training.convolution import Convolution
from training.face_examples import ANY_CLASS
from training.outline_examples import NO_DIE


def layer(before: int, after: int, stride: int = 1, size: int = 3) -> nn.Module:
    return nn.Sequential(
        Convolution(before, after, size, stride), nn.BatchNorm2d(after), nn.ReLU(inplace=True)
    )


class Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.layer = layer(width, width)

    def forward(self, x: Tensor) -> Tensor:
        return x + self.layer(x)


def face_network() -> nn.Module:
    """Scores for 20 upright numerals, for none and for being a d20, and the way to the face's middle."""
    return nn.Sequential(
        *(
            layer(1, 24, 2, 5),
            layer(24, 48, 2),
            Residual(48),
            layer(48, 80, 2),
            Residual(80),
            layer(80, 96, 2),
        ),
        *(
            nn.Flatten(),
            nn.Linear(96 * 9, 128, bias=False),
            nn.BatchNorm1d(128),
            nn.ReLU(),
            nn.Linear(128, 24),
        ),
    )


def face_loss(answers: Tensor, truth: Tensor) -> Tensor:
    is_d20, chances = truth[:, 2], answers[:, :21].log_softmax(1)
    right = truth[:, :2].long()
    wrong = torch.ones_like(chances, dtype=torch.bool).scatter(1, right.clamp(min=0), False)
    wrong[right[:, 0] == ANY_CLASS] = False
    missed = functional.smooth_l1_loss(answers[:, 22:], truth[:, 3:] * 10, reduction="none", beta=0.3)
    return (
        -chances.masked_fill(wrong, -1e4).logsumexp(1).mean()
        - 0.003 * chances.mean()  # so that it never grows quite certain
        + 0.5 * functional.binary_cross_entropy_with_logits(answers[:, 21], is_d20)
        + 0.3 * (missed.mean(1) * is_d20).mean()
    )


def outline_network() -> nn.Module:
    """Scores for a d20, another die and no die, the way to the die's middle, and its size."""
    return nn.Sequential(
        *(layer(3, 16, 2), layer(16, 32, 2), Residual(32), layer(32, 56, 2), Residual(56), layer(56, 80, 2)),
        *(nn.Flatten(), nn.Linear(80 * 9, 96, bias=False), nn.BatchNorm1d(96), nn.ReLU(), nn.Linear(96, 6)),
    )


def outline_loss(answers: Tensor, truth: Tensor) -> Tensor:
    kind = truth[:, 0].long()
    missed = functional.smooth_l1_loss(answers[:, 3:], truth[:, 1:] * 10, reduction="none", beta=0.2)
    mistaken = functional.cross_entropy(answers[:, :3], kind, label_smoothing=0.002)
    return mistaken + 0.6 * (missed.mean(1) * (kind != NO_DIE)).mean()


def finder_network() -> nn.Module:
    """For each square of the picture: scores for a d20 and another die, the way to it, and its radius."""
    last = nn.Conv2d(40, 5, 1)
    last.bias = nn.Parameter(torch.tensor([-3.0, -3.0, 0, 0, 0]))
    return nn.Sequential(
        layer(3, 12, 2), layer(12, 24, 2), layer(24, 40, 2), *(Residual(40) for _ in range(3)), last
    )


def finder_loss(answers: Tensor, truth: Tensor) -> Tensor:
    heat = truth[:, :2].amax(1, keepdim=True)
    near = heat * (heat > 0.3)
    missed = (answers[:, 2:] - truth[:, 2:]).abs() * torch.tensor([1, 1, 3]).view(3, 1, 1)
    found = functional.binary_cross_entropy_with_logits(answers[:, :2], truth[:, :2])
    return 30 * found + 0.5 * (missed * near).sum() / (near.sum() + 1)


@torch.no_grad()
def orthogonal_step(weights: Tensor, momentum: Tensor, rate: float) -> None:
    """The Muon optimiser, which learns from few examples. PyTorch's own takes no convolutions."""
    assert weights.grad is not None
    momentum.lerp_(weights.grad, 0.1)
    step = weights.grad.lerp(momentum, 0.9).flatten(1)
    step = (step / (step.norm() + 1e-9)).bfloat16()
    for _ in range(4):
        square = step @ step.T
        step = 3.4445 * step + (-4.775 * square + 2.0315 * square @ square) @ step
    weights.sub_(step.view(weights.shape), alpha=rate)
    weights.mul_(len(weights) ** 0.5 / weights.norm())
