"""Writes a network's weights as the reader needs them, and reads them back to train them further."""

from __future__ import annotations

from pathlib import Path

import onnx
import torch
from torch import Tensor, nn


def export(network: nn.Module, file: Path, sample: Tensor, any_size: bool) -> None:
    sizes = {0: "pictures", 2: "height", 3: "width"} if any_size else {0: "pictures"}
    torch.onnx.export(
        network.eval(), (sample,), file, input_names=["x"], dynamic_axes={"x": sizes}, dynamo=False
    )


@torch.no_grad()
def load_exported(network: nn.Module, file: Path, sample: Tensor) -> None:
    """An export folds each batch norm into its convolution. This parts them again, and changes no answer."""
    graph = onnx.load(file).graph
    stored = {one.name: torch.tensor(onnx.numpy_helper.to_array(one)) for one in graph.initializer}
    network.eval().load_state_dict(stored, strict=False)  # what was not folded has kept its name
    folded = [node.input[1:] for node in graph.node if node.op_type == "Conv"]
    layers = [one for one in network.modules() if isinstance(one, nn.Sequential) and len(one) == 3]
    hooks = []
    for (convolution, norm, _), (weights, bias) in zip(layers, folded, strict=False):
        lengths = stored[weights].flatten(1).norm(dim=1)
        convolution.weight.copy_(stored[weights] / lengths.view(-1, 1, 1, 1))
        norm.weight.copy_(lengths)
        norm.bias.copy_(stored[bias])
        hooks.append(norm.register_forward_pre_hook(_take_statistics))
    dense = [one for one in network.modules() if isinstance(one, nn.Linear) and one.bias is None]
    for one, node in zip(dense, [node for node in graph.node if node.op_type == "MatMul"], strict=True):
        one.weight.copy_(stored[node.input[1]].T)
    network(sample)
    for hook in hooks:
        hook.remove()


def _take_statistics(norm: nn.BatchNorm2d, inputs: tuple[Tensor]) -> None:
    norm.running_var, norm.running_mean = torch.var_mean(inputs[0], (0, 2, 3))
    norm.bias.add_(norm.weight * norm.running_mean)
    norm.weight.mul_((norm.running_var + norm.eps).sqrt())
