"""The seeing stage: the tower learns to bring out each patch's signs, and the decoder never runs.

K signs, C channels, T frames.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from models.adapters.adapter import Adapter
from training.starter.signs import LOCAL, SIGNS
from training.trainer.code import signs_by_cell
from training.trainer.samples import Sample, Samples
from training.trainer.sight import attention_loss
from training.trainer.whitening import WHITENED_RATE, whitening

SCATTER = 0.25  # how much it counts that a frame's tokens disagree on a sign of the whole scene
WHITENING_SAMPLES = 100
SHRINKAGE = 0.3  # of the features' mean variance


class SeeingLoss(nn.Module):
    """The squared error of the signs, through a linear read-out on whitened features that is not kept."""

    def __init__(self, adapter: Adapter, samples: Sequence[Sample] | Samples) -> None:
        super().__init__()
        self.adapter = adapter
        self.tower = adapter.model.get_submodule(adapter.backbone.family.tower)
        with torch.no_grad():
            seen = [self._features([samples[n]]) for n in range(min(len(samples), WHITENING_SAMPLES))]
        self.whitening = whitening(torch.cat(seen).flatten(0, 1), SHRINKAGE)
        self.weights = self.whitening.new_tensor(list(SIGNS.values()))
        self.read_out = nn.Parameter(self.whitening.new_zeros(len(SIGNS), len(self.whitening)))
        self.rates = adapter.rates | {id(self.read_out): WHITENED_RATE}

    def forward(self, samples: Sequence[Sample]) -> dict[str, Tensor]:
        samples = sorted(samples, key=lambda sample: len(sample.prefix.ids))  # like clips are one batch
        targets = [sample.targets for sample in samples if sample.targets]
        frames = [len(one.scene) for one in targets]
        with self.adapter.watch_attention() as attention:
            signs = (self._features(samples) @ (self.read_out @ self.whitening).T).split(frames)
        errors = torch.stack([self._errors(*pair) for pair in zip(samples, signs, strict=True)])
        loss = (
            errors.new_tensor(frames).sqrt() * (errors @ self.weights)
        ).mean()  # a clip's frames are alike
        if attention and frames[-1] > 1:  # it is that of the last batch
            shares = [torch.from_numpy(one.attention) for one in targets[-frames.count(frames[-1]) :]]
            loss = loss + attention_loss(list(attention.values()), torch.stack(shares).to(errors))
        return {"loss": loss}

    def _features(self, samples: Sequence[Sample]) -> Tensor:
        """(frames, positions, C)."""
        return self.adapter.encode([sample.prefix for sample in samples])["image"].last_hidden_state.float()

    def _errors(self, sample: Sample, signs: Tensor) -> Tensor:
        """(K,), from the signs of each patch (T, positions, K). What is unknown has no error."""
        grid, targets = sample.prefix.grid, sample.targets
        assert grid and targets, "only data with targets is seen"
        wanted = signs_by_cell(targets, (grid.steps, grid.height, grid.width)).to(signs)
        errors = (grid.to_image(signs) - wanted.nan_to_num()) * ~wanted.isnan()
        by_patch, scene = errors.movedim(-1, 0).tensor_split([len(LOCAL)])  # (signs, T, height, width)
        by_token = functional.avg_pool2d(scene, self.adapter.backbone.family.merge)
        whole = by_token.mean((2, 3)).square().mean(1) + SCATTER * by_token.square().mean((1, 2, 3))
        return torch.cat([by_patch.square().mean((1, 2, 3)), whole])
