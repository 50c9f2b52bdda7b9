"""Descent on whitened inputs.

A few directions hold most of a model's activations, and what there is to learn lies in the faint rest.
Plain descent must go slowly for the sake of the first, and so hardly moves in the second.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import torch
from peft.tuners import lora
from torch import Tensor, nn
from torch.nn.utils import parametrize

WHITENED_RATE = 10.0  # times the learning rate
SHRINKAGE = 0.02  # of the inputs' mean variance
GAIN = 0.3  # the spread of what a whitened down-projection first gives


def whitening(features: Tensor, shrinkage: float) -> Tensor:
    """(C, C) for features (N, C), loudest direction first. They aren't centred: no layer here has a bias."""
    features = features.double()
    moments, vectors = torch.linalg.eigh(features.T @ features / len(features))
    return (vectors * (moments + shrinkage * features.var(0).mean()).rsqrt()).flip(1).T.float()


class _Whitened(nn.Module):
    def __init__(self, matrix: Tensor) -> None:
        super().__init__()
        self.matrix = matrix

    def forward(self, weight: Tensor) -> Tensor:
        return weight @ self.matrix

    def right_inverse(self, weight: Tensor) -> Tensor:
        return torch.linalg.solve(self.matrix, weight, left=False).contiguous()


def learn_whitened(layer: nn.Module, matrix: Tensor) -> None:
    """Keep what a linear layer does, but have it learn as if its inputs had passed `matrix`."""
    parametrize.register_parametrization(layer, "weight", _Whitened(matrix))


@torch.no_grad()
def whiten(projection: Any, inputs: Tensor) -> dict[int, float]:
    """Have a DoRA layer's down-projection learn on whitened inputs, and return its rate by its id.

    An untrained one starts on their principal components.
    """
    down, up = projection.lora_A["default"], projection.lora_B["default"].weight
    weight, matrix = down.weight, GAIN * whitening(inputs, SHRINKAGE)
    if not up.any():
        weight[: len(matrix)] = matrix[: len(weight)]
    learn_whitened(down, matrix)
    return {id(weight): WHITENED_RATE}


@contextmanager
def whitened_on_exit(model: nn.Module, rates: dict[int, float]) -> Iterator[None]:
    """Watch what each trained DoRA layer is given, then `whiten` it and update `rates`."""
    seen: dict[nn.Module, list[Tensor]] = defaultdict(list)

    def keep(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        seen[layer].append(inputs[0].flatten(0, 1))

    with torch.no_grad(), ExitStack() as hooks:
        for layer in model.modules():
            if isinstance(layer, lora.Linear) and any(weight.requires_grad for weight in layer.parameters()):
                hooks.enter_context(layer.register_forward_pre_hook(keep))
        yield
    for layer, inputs in seen.items():
        rates |= whiten(layer, torch.cat(inputs))


def fold_whitening(model: nn.Module) -> None:
    for module in list(model.modules()):
        if parametrize.is_parametrized(module, "weight"):
            parametrize.remove_parametrizations(module, "weight")
