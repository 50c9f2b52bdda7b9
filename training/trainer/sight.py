"""Losses on the vision tower itself, from data that knows where things are and how they move.

Linear read-outs sit on the patches of an early layer and of the last, and on the very tokens that the
decoder is given. They are thrown away afterwards. B clips, S time steps, C channels.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from models.adapters.adapter import Adapter
from models.backbones.family import Grid
from training.trainer.samples import Sample

SMALL_THINGS = 4.0  # how much more a cell that a thing covers counts than an empty one
RARITY = -2.5  # the logit that a map starts at
FLOW_WEIGHT, ATTENTION_WEIGHT = 2.0, 1.0


class SightLoss(nn.Module):
    def __init__(self, adapter: Adapter, things: int) -> None:
        super().__init__()
        self.adapter = adapter
        config = adapter.model.config
        patch, token = config.vision_config.hidden_size, config.text_config.hidden_size
        # Motion is easiest to learn early, while a token still stands for its own pixels.
        self.heads = nn.ModuleList(
            [_read_out(patch, 2), _read_out(patch, 2 + things), _read_out(token, 2 + things)]
        )
        self.heads.to(adapter.model.device)

    def forward(self, samples: Sequence[Sample]) -> tuple[dict[str, Any], dict[str, Tensor]]:
        """The tower's output for the decoder, and the losses.

        Clips of one shape must stand together, and the losses are those of the last such run.
        """
        family, early = self.adapter.backbone.family, []
        blocks = self.adapter.model.get_submodule(family.blocks)
        hook = blocks[len(blocks) // 3].register_forward_hook(lambda *call: early.append(call[2]))
        with hook, self.adapter.watch_attention() as attention:
            encoded = self.adapter.encode([sample.prefix for sample in samples])
        (features,) = encoded.values()
        grid = samples[-1].prefix.grid
        assert grid, "a training clip has frames"
        targets = [sample.targets for sample in samples if sample.targets and sample.prefix.grid == grid]
        coarse = Grid(grid.steps, grid.height // family.merge, grid.width // family.merge)
        maps, flow, shares = (
            torch.from_numpy(np.stack(column)).to(early[0].device).float()
            for column in zip(*((one.maps, one.flow, one.attention) for one in targets), strict=True)
        )

        losses = dict.fromkeys(("flow", "maps"), maps.new_zeros(()))
        layers = (early[0], grid), (features.last_hidden_state, grid), (features.pooler_output, coarse)
        for head, (tokens, layout) in zip(self.heads, layers, strict=True):
            tokens = tokens if isinstance(tokens, Tensor) else torch.cat(list(tokens))
            tokens = tokens.flatten(0, -2)[-len(targets) * layout.steps * layout.positions :]
            output = _as_volumes(head(tokens.float()), layout)
            losses["flow"] = losses["flow"] + FLOW_WEIGHT * _flow_loss(output[:, :2], flow) / len(layers)
            if output.shape[1] > 2:
                losses["maps"] = losses["maps"] + _map_loss(output[:, 2:], maps) / 2
        if attention:
            losses["attention"] = ATTENTION_WEIGHT * attention_loss(list(attention.values()), shares)
        return encoded, losses


def _read_out(channels: int, outputs: int) -> nn.Module:
    """Centred on the batch, or the tower would learn how rare things are by adding one vector to all."""
    linear = nn.Linear(channels, outputs)
    nn.init.zeros_(linear.weight)
    nn.init.zeros_(linear.bias)
    return nn.Sequential(nn.BatchNorm1d(channels, affine=False, track_running_stats=False), linear)


def _as_volumes(tokens: Tensor, grid: Grid) -> Tensor:
    """(B·S·positions, C) to (B, C, S, height, width)."""
    return grid.to_image(tokens.unflatten(0, (-1, grid.steps, grid.positions))).movedim(-1, 1)


def pooled(target: Tensor, shape: Sequence[int]) -> Tensor:
    """A target (B, T, C, size, size), averaged to (B, C, S, height, width)."""
    steps, height, width = shape[-3:]
    return functional.adaptive_avg_pool3d(target.transpose(1, 2), (steps, height, width))


def _flow_loss(flow: Tensor, target: Tensor) -> Tensor:
    target = pooled(target, flow.shape)
    errors = functional.smooth_l1_loss(flow, target.nan_to_num(), reduction="none", beta=0.3)
    return (errors * ~target.isnan()).mean()


def _map_loss(logits: Tensor, target: Tensor) -> Tensor:
    target = pooled(target, logits.shape)
    losses = functional.binary_cross_entropy_with_logits(
        logits + RARITY, target.nan_to_num(), pos_weight=logits.new_full((), SMALL_THINGS), reduction="none"
    )
    return (losses * ~target.isnan()).mean((0, 2, 3, 4)).sum()


def attention_loss(layers: list[Tensor], shares: Tensor) -> Tensor:
    """Draws the last head of the later layers to the frames with a finding. The others are left to motion."""
    late = torch.stack(layers[len(layers) // 2 :])  # (layers, B, heads, S, S keys)
    received = late[:, :, -1].mean((0, 2))
    wanted = shares.unflatten(1, (received.shape[1], -1)).sum(2)
    return functional.kl_div(received.log(), wanted, reduction="batchmean")
