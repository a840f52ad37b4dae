"""A convolution that learns quickly on a processor, as matrix products of 16-bit numbers.

On ARM, PyTorch has a fast way to multiply such matrices, but none to take a convolution's gradient.
"""

from __future__ import annotations

from itertools import product
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional


class Convolution(nn.Conv2d):
    def __init__(self, before: int, after: int, size: int, stride: int) -> None:
        super().__init__(before, after, size, stride, size // 2, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        if not self.training:
            return super().forward(x)
        pictures, weights = (tensor.permute(0, 2, 3, 1).bfloat16() for tensor in (x, self.weight))
        return _ByPatches.apply(pictures, weights, self.stride[0]).permute(0, 3, 1, 2).float()


class _ByPatches(torch.autograd.Function):
    """Channels come last, in the pictures and in the weights."""

    @staticmethod
    def forward(kept: Any, pictures: Tensor, weights: Tensor, stride: int) -> Tensor:
        patches = _patches(pictures, weights.shape[1], stride)
        kept.save_for_backward(patches, weights)
        kept.shape, kept.stride = pictures.shape, stride
        return patches @ weights.flatten(1).T

    @staticmethod
    def backward(kept: Any, after: Tensor) -> tuple[Tensor | None, Tensor, None]:
        (patches, weights), stride, after = kept.saved_tensors, kept.stride, after.contiguous()
        of_weights = (after.flatten(0, 2).T @ patches.flatten(0, 2)).view(weights.shape)
        if not kept.needs_input_grad[0]:
            return None, of_weights, None
        size, (count, height, width, channels) = weights.shape[1], kept.shape
        if stride == 1:
            return (
                _patches(after, size, 1) @ weights.flip(1, 2).permute(1, 2, 0, 3).flatten(0, 2),
                of_weights,
                None,
            )
        padded = torch.zeros(count, height + size, width + size, channels)
        for row, column in product(range(size), repeat=2):
            part = padded[:, row : row + height : stride, column : column + width : stride]
            part += (after @ weights[:, row, column]).float()
        return padded[:, size // 2 :, size // 2 :][:, :height, :width].bfloat16(), of_weights, None


def _patches(pictures: Tensor, size: int, stride: int) -> Tensor:
    channels = pictures.shape[3]
    rows = functional.pad(pictures, (0, 0, *[size // 2] * 4)).flatten(2)
    return (
        rows.unfold(2, size * channels, stride * channels).unfold(1, size, stride).transpose(3, 4).flatten(3)
    )
