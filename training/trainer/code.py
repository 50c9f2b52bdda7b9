"""How signs travel to the decoder: the neck finds them, and writes each as a word.

K signs, D the decoder's channels.
"""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from models.adapters import neck
from models.backbones.backbone import Backbone
from models.backbones.prompt import Prefix
from training.data.example import Targets
from training.starter.signs import COVERED, DRIFT, HERE, LOOK, MOTION, PLACE, SIGNS, local_signs
from training.trainer.sight import pooled

# A token's length for a sign of 1. It is so loud that the decoder's layers hardly change it.
LOUDNESS = 1000.0
# The backbone's mean visual token, which the decoder pays little heed, is added this many times as loud.
CARRIER = 2.25


class Code:
    """`grey` is any prefix of blank frames."""

    @torch.no_grad()
    def __init__(self, backbone: Backbone, grey: Prefix) -> None:
        words = backbone.model.get_input_embeddings().weight.float()
        encode = backbone.processor.tokenizer.encode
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

    def read(self, tokens: Tensor) -> Tensor:
        """The way back: signs (N, K)."""
        return torch.linalg.lstsq(self.directions.T, tokens.float().T).solution[:-1].T

    @torch.no_grad()
    def install(self, writer: neck.Neck) -> None:
        """Have the neck write its outputs as the signs that they are trained to be."""
        part = neck.LOCAL + neck.WHOLE
        outputs = torch.eye(neck.FEATURES).split([neck.LOCAL, neck.WHOLE] * 2 + [neck.FEATURES - 2 * part])
        here, look, drift, motion, (x, y, late) = outputs
        signs = torch.zeros(len(SIGNS), neck.FEATURES)
        signs[columns(HERE)], signs[columns(LOOK)] = COVERED * here[: len(HERE)], look[: len(LOOK)]
        for names, ways in ((DRIFT, drift), (MOTION, motion)):
            forward, backward = ways[: 2 * len(names)].chunk(2)
            signs[columns(names)] = forward - backward
        signs[columns(["right", "lower", "late"])] = torch.stack([PLACE * x, PLACE * y, late])
        writer.up.weight.copy_(self.directions[:-1].T @ signs.to(self.directions))
        writer.up.bias.copy_(self.directions[-1])


def columns(names: Iterable[str]) -> list[int]:
    return [list(SIGNS).index(name) for name in names]


def both_ways(signs: Tensor) -> Tensor:
    """A sign from -1 to 1 takes two of the neck's outputs: how far it goes one way, and the other."""
    return torch.cat([signs, -signs], dim=-1).clamp(min=0)


def signs_by_cell(targets: Targets, shape: Sequence[int]) -> Tensor:
    """The true signs (frames, height, width, K) on a grid of that shape, with NaN for what is unknown."""
    local = pooled(torch.from_numpy(local_signs(targets))[None], shape)[0].movedim(0, -1)
    return torch.cat([local, torch.from_numpy(targets.scene)[:, None, None].expand(*shape, -1)], dim=-1)
