"""The tracking stage: the neck learns motion from the first temporal layer, and the tower never runs.

That layer's input is all but the pixels. It is set to shrink each patch to a thumbnail, and each of its heads
to fetch that from another frame. T frames, H by W patches, C channels.
"""

import random
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import Dataset

from models.adapters.adapter import Adapter
from models.adapters.method import THUMBNAIL
from models.adapters.operators import MAX_OFFSET
from training.starter.signs import DRIFT, MOTION
from training.trainer.code import both_ways, columns, signs_by_cell
from training.trainer.samples import Sample
from training.trainer.spotting import known_entropy

OFFSETS = (0, 1, 2, 4)  # the frame that each head fetches. Slow motion shows only over several
SHARPNESS = 12.0  # logits that a head's bias falls by with each frame
PILOT = 40  # clips from which the thumbnails are found


class Film(NamedTuple):
    pictures: Tensor  # (T, H · THUMBNAIL, W · THUMBNAIL)
    drift: Tensor  # (H, W, len(DRIFT))
    motion: Tensor  # (len(MOTION),)

    def mirrored(self) -> Film:
        drift, motion = self.drift * torch.tensor([-1, 1]), self.motion * torch.tensor([-1, 1, 1, 1])
        return Film(self.pictures.flip(2), drift.flip(1), motion)

    def transposed(self) -> Film:
        return Film(self.pictures.mT, self.drift.transpose(0, 1).flip(2), self.motion[[1, 0, 2, 3]])

    def reversed(self) -> Film:
        return Film(self.pictures.flip(0), -self.drift, self.motion * torch.tensor([-1, -1, -1, 1]))


class Films(Dataset[Film]):
    """Each comes turned, mirrored and reversed at random, which makes sixteen of it."""

    def __init__(self, films: Iterable[Film], seed: int) -> None:
        self._films, self._seed, self.epoch = list(films), seed, 0

    def __len__(self) -> int:
        return len(self._films)

    def __getitem__(self, index: int) -> Film:
        rng, film = random.Random(f"{self._seed} {self.epoch} {index}"), self._films[index]
        for change in (Film.mirrored, Film.transposed, Film.mirrored, Film.reversed):
            film = change(film) if rng.random() < 0.5 else film
        return film


@torch.no_grad()
def films_of(adapter: Adapter, samples: Iterable[Sample]) -> list[Film]:
    """Set the first temporal layer up, and give the clips of known motion as it shrinks them."""
    layer, samples = adapter.first_temporal_layer, iter(samples)
    pilot = list(islice(samples, PILOT))
    layer.down.weight.zero_()[: THUMBNAIL**2] = _shrinking(adapter, pilot)
    _aim(layer.operator)
    films = []
    for sample in chain(pilot, samples):
        assert sample.targets, "only data with targets is tracked"
        thumbnails = layer.down(_inputs(adapter, sample))[..., : THUMBNAIL**2].cpu()
        signs = signs_by_cell(sample.targets, thumbnails.shape[:3])[0]
        if not (drift := signs[..., columns(DRIFT)]).isnan().all():
            pictures = functional.pixel_shuffle(thumbnails.movedim(-1, 1), THUMBNAIL)[:, 0]
            films.append(Film(pictures, drift, signs[0, 0, columns(MOTION)]))
    return films


class TrackingLoss(nn.Module):
    def __init__(self, adapter: Adapter) -> None:
        super().__init__()
        assert adapter.neck
        self.tracker, self.operator = adapter.neck.tracker, adapter.first_temporal_layer.operator
        self.rates: dict[int, float] = {}

    def forward(self, films: Sequence[Film]) -> dict[str, Tensor]:
        losses = []
        for length in sorted({len(film.pictures) for film in films}):
            alike = (film for film in films if len(film.pictures) == length)
            pictures, drift, motion = (
                torch.stack(column).to(self.tracker.local.weight) for column in zip(*alike, strict=True)
            )
            local, whole = self.tracker(self._mixed(pictures))
            by_patch = known_entropy(local.movedim(1, -1), both_ways(drift)).mean((1, 2)).sum(1)
            losses.append(by_patch + known_entropy(whole, both_ways(motion)).sum(1))
        return {"loss": torch.cat(losses).mean()}

    def _mixed(self, pictures: Tensor) -> Tensor:
        """(B, T, H, W, r), as the first temporal layer gives it."""
        thumbnails = functional.pixel_unshuffle(pictures[:, :, None], THUMBNAIL).movedim(2, -1)
        low = functional.pad(thumbnails, (0, self.operator.out.in_features - THUMBNAIL**2))
        return self.operator(low.flatten(2, 3), None).view_as(low)


def _inputs(adapter: Adapter, sample: Sample) -> Tensor:
    """(T, H, W, C): what the first temporal layer is given."""
    tower: Any = adapter.model.get_submodule(adapter.backbone.family.tower)
    grid, frames = sample.prefix.grid, sample.prefix.pixels["pixel_values"][0].to(tower.device)
    assert grid
    everywhere = frames.new_ones((grid.steps, grid.height, grid.width), dtype=torch.bool)
    return grid.to_image(tower.encoder.layers[0].layer_norm1(tower.embeddings(frames, everywhere))).float()


def _shrinking(adapter: Adapter, samples: Sequence[Sample]) -> Tensor:
    """(THUMBNAIL², C): the least-squares map from a patch's input to its grey thumbnail."""
    inputs = torch.cat([_inputs(adapter, sample) for sample in samples])
    grey = torch.cat([sample.prefix.pixels["pixel_values"][0].to(inputs).mean(1, True) for sample in samples])
    small = functional.adaptive_avg_pool2d(grey, (THUMBNAIL * inputs.shape[1], THUMBNAIL * inputs.shape[2]))
    wanted = functional.pixel_unshuffle(small, THUMBNAIL).movedim(1, -1).flatten(0, 2)
    inputs = inputs.flatten(0, 2)
    moments = inputs.T @ inputs
    moments.diagonal().add_(1e-4 * moments.diagonal().mean())
    return torch.linalg.solve(moments, inputs.T @ wanted).T


def _aim(operator: Any) -> None:
    """Each head gives the first channels of its own frame, or of the last if the clip ends before that."""
    rank = operator.out.in_features
    for weight in operator.parameters():
        weight.zero_()
    operator.qkv.weight[2 * rank :] = torch.eye(rank // operator.heads, rank).repeat(operator.heads, 1)
    operator.out.weight.copy_(torch.eye(rank))
    distances = torch.arange(-MAX_OFFSET, MAX_OFFSET + 1) - torch.tensor(OFFSETS)[:, None]
    operator.order_bias.copy_(-SHARPNESS * distances.abs())
