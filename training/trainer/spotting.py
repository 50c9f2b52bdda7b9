"""The spotting stage: the neck learns what a frame shows and where, from the frozen tower's patches.

Each frame passes the tower once and is kept, so a further look at it costs a fiftieth as much.
H by W patches, C channels.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import Dataset

from models.adapters.adapter import Adapter
from models.adapters.neck import Spotter
from training.starter.signs import COVERED, HERE, LOOK
from training.trainer.code import columns, signs_by_cell
from training.trainer.samples import Sample
from training.trainer.whitening import learn_whitened, whitening

WHITENING_FRAMES, SHRINKAGE = 300, 0.3
SMALL_THINGS = 2.0  # how much more a patch that a thing covers counts than an empty one
MAPS = 8.0  # how much the maps count beside the signs of whole frames, which are sooner learnt by heart
RARE = 0.2  # of frames
FIRST_LOGIT = -3.0  # of the maps


class Frame(NamedTuple):
    patches: Tensor  # (H, W, C), in half precision
    maps: Tensor  # (H, W, len(HERE)), from 0 to 1, or NaN
    look: Tensor  # (len(LOOK),)


class Frames(Dataset[Frame]):
    def __init__(self, frames: Iterable[Frame]) -> None:
        self.frames, self.epoch = list(frames), 0

    def __len__(self) -> int:
        return len(self.frames)

    def __getitem__(self, index: int) -> Frame:
        return self.frames[index]


@torch.no_grad()
def frames_of(adapter: Adapter, sample: Sample) -> Iterable[Frame]:
    grid, targets = sample.prefix.grid, sample.targets
    assert grid and targets, "only data with targets is seen"
    patches = grid.to_image(adapter.encode([sample.prefix])["image"].last_hidden_state).half().cpu()
    signs = signs_by_cell(targets, patches.shape[:3])
    maps, look = signs[..., columns(HERE)] / COVERED, signs[:, 0, 0, columns(LOOK)]
    return map(Frame, patches, maps, look, strict=True)


class SpottingLoss(nn.Module):
    def __init__(self, spotter: Spotter, frames: Sequence[Frame]) -> None:
        super().__init__()
        self.spotter, self.rates = spotter, dict[int, float]()
        some = torch.stack([frame.patches for frame in frames[:WHITENING_FRAMES]]).flatten(0, 2)
        matrix = whitening(some, SHRINKAGE).to(spotter.down.weight)
        if not spotter.local.weight.any():  # untrained
            spotter.down.weight.data @= matrix
            spotter.local.get_parameter("bias").data.fill_(FIRST_LOGIT)
        learn_whitened(spotter.down, matrix)
        # A rare sign would seldom reach a half, so its yes counts more.
        shares = torch.stack([frame.look for frame in frames]).nanmean(0).nan_to_num(RARE)
        self.lift = (RARE / shares.clamp(0.01, RARE)).sqrt().to(matrix)

    def forward(self, frames: Sequence[Frame]) -> dict[str, Tensor]:
        patches, maps, look = (torch.stack(column).to(self.lift) for column in zip(*frames, strict=True))
        # The tower would see a mirrored frame otherwise, but the neck can't rely on what lies to which side.
        flipped = [axis for axis in (1, 2) if torch.rand(()) < 0.5]
        local, whole = self.spotter(patches.flip(flipped))
        local = local.movedim(1, -1).flip(flipped)
        by_patch = known_entropy(local, maps, maps.new_tensor(SMALL_THINGS)).mean((0, 1, 2))
        by_frame = known_entropy(whole, look, self.lift).mean(0)
        weights = [look.new_tensor(list(signs.values())) for signs in (HERE, LOOK)]
        return {"loss": MAPS * by_patch @ weights[0] + by_frame @ weights[1]}


def known_entropy(logits: Tensor, wanted: Tensor, lift: Tensor | None = None) -> Tensor:
    """The cross-entropy of the first logits, and 0 for what is unknown. A yes counts `lift` times."""
    losses = functional.binary_cross_entropy_with_logits(
        logits[..., : wanted.shape[-1]], wanted.nan_to_num(), pos_weight=lift, reduction="none"
    )
    return losses * ~wanted.isnan()
