"""How signs travel from the tower to the decoder: the connector reads them, and writes each as a word.

K signs, C the tower's channels, D the decoder's.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from models.adapters.adapter import Adapter
from models.backbones.backbone import Backbone
from models.backbones.prompt import Prefix
from training.data.example import Targets
from training.starter.signs import SIGNS, local_signs
from training.trainer.sight import pooled

# A token's length for a sign of 1. It is so loud that the decoder's layers hardly change it.
LOUDNESS = 1000.0
# The backbone's mean visual token, which the decoder pays little heed, is added this many times as loud.
CARRIER = 2.25


class Code:
    """`grey` is any prefix of blank frames."""

    @torch.no_grad()
    def __init__(self, adapter: Adapter, backbone: Backbone, grey: Prefix) -> None:
        self._model = adapter.model
        self._patches = backbone.family.merge**2
        self._connector: Any = self._model.get_submodule("model.connector.modality_projection.proj")
        words, encode = self._model.get_input_embeddings().weight.float(), backbone.processor.tokenizer.encode
        names = torch.stack([words[encode(f" {name}", add_special_tokens=False)].mean(0) for name in SIGNS])
        # At right angles to each other, and as near as that allows to the signs' own names.
        left, _, right = torch.linalg.svd(names - words.mean(0), full_matrices=False)
        axes = left @ right
        usual = torch.cat(backbone.family.encode(backbone.model, [grey.pixels])["image"].pooler_output)
        usual = functional.normalize(usual.float().mean(0), dim=0)
        self.directions = LOUDNESS * torch.cat([axes, CARRIER * usual[None]])  # (K + 1, D)
        # What tells each of those from the others.
        self.axes = torch.cat([axes, functional.normalize(usual - usual @ axes.T @ axes, dim=0)[None]])

    def write(self, signs: Tensor) -> Tensor:
        """Tokens (N, D) for signs (..., K)."""
        return functional.pad(signs.flatten(0, -2).to(self.directions), (0, 1), value=1) @ self.directions

    @property
    def read_out(self) -> Tensor:
        """(K, C): what the connector now reads from a patch. Before `install`, nothing."""
        down, up = self._connector.lora_A["default"].weight, self._connector.lora_B["default"].weight
        return down[:-1].detach().unflatten(1, (self._patches, -1)).sum(1) * up.any()

    @torch.no_grad()
    def install(self, read_out: Tensor, offset: Tensor | None = None) -> None:
        """Make each visual token the signs that `read_out` finds, on average, in its patches."""
        # The connector has no bias, but a normalised patch sums to zero, so this row always gives 1.
        norm = self._model.model.vision_model.post_layernorm
        one = 1 / norm.weight.float() / (norm.bias.float() / norm.weight.float()).sum()
        if offset is not None:
            read_out = read_out + offset.to(one)[:, None] * one
        down, layer = (
            torch.cat([read_out, one[None]]).repeat(1, self._patches) / self._patches,
            self._connector,
        )
        layer.lora_A["default"].weight.copy_(down)
        layer.lora_B["default"].weight.copy_(self.directions.T / layer.scaling["default"])
        adapted = layer.base_layer.weight + self.directions.T @ down
        layer.lora_magnitude_vector["default"].weight.copy_(adapted.norm(dim=1))  # or DoRA would rescale it


def signs_by_cell(targets: Targets, shape: Sequence[int]) -> Tensor:
    """The true signs (frames, height, width, K) on a grid of that shape, with NaN for what is unknown."""
    local = pooled(torch.from_numpy(local_signs(targets))[None], shape)[0].movedim(0, -1)
    return torch.cat([local, torch.from_numpy(targets.scene)[:, None, None].expand(*shape, -1)], dim=-1)
