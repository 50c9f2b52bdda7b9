"""A head start on motion: the first layer's branch learns optical flow alone, before the tower is trained.

Its input is all but the pixels and never changes, so a step takes milliseconds. N clips, T frames,
P positions, C channels.
"""

from collections.abc import Iterable
from itertools import chain, islice
from typing import Any

import torch
from torch import Tensor, nn

from models.adapters.adapter import Adapter
from models.adapters.operators import MAX_OFFSET
from training.starter.signs import SIGNS
from training.trainer.code import signs_by_cell
from training.trainer.samples import Sample

COMPONENTS = 128  # of a patch: those that change most from frame to frame
PATCHES = 64  # kept of each clip
PILOT = 40  # clips from which the components are found
STEPS_PER_CLIP, BATCH, RATE = 2, 5, 1e-2
LOUDNESS = 0.5  # of each output's spread over frames; a patch's token is about 6 long

# Each head has one side of the frame: left, right, top, bottom. Elsewhere it looks only at its own frame.
# So the sum of two heads' flow is a pan, and their difference is a zoom.
SIDES = torch.tensor([[1.0, 0], [-1, 0], [0, 1], [0, -1]])
SHUT = 4.0  # the logit that shuts a head, for a place's sign of 1
FROM_HEADS = torch.tensor([[1.0, 1, 0, 0], [0, 0, 1, 1], [-2, 2, -2, 2]])
OUTPUTS = ("moves right", "moves down", "advancing", "moving", "late")


def prime_motion(adapter: Adapter, samples: Iterable[Sample]) -> None:
    """Afterwards the first layer adds the OUTPUTS to each patch."""
    tower = adapter.model.get_submodule(adapter.backbone.family.tower)
    attention: Any = tower.get_submodule("encoder.layers.0.self_attn")
    layer, seen = attention.v_proj, (_observe(tower, sample) for sample in samples)
    pilot = list(islice(seen, PILOT))
    basis = _basis(*map(torch.stack, zip(*pilot, strict=True)))
    kept = [(inputs @ basis, wanted[..., 2:]) for inputs, wanted in chain(pilot, seen)]
    inputs, wanted = map(torch.stack, zip(*kept, strict=True))
    mixing = _fit(layer.operator, inputs, wanted)
    with torch.no_grad():
        layer.down.weight.copy_((basis @ mixing).T)
        spread = layer.operator(inputs[:PILOT] @ mixing, None)[..., : len(OUTPUTS)].mean(2).std((0, 1))
        up = nn.init.orthogonal_(torch.empty_like(layer.direction[:, : len(OUTPUTS)]))
        # What counts is its length once the layer's output projection has passed it on.
        up *= LOUDNESS / spread / (attention.out_proj.base.weight.float() @ up).norm(dim=0)
        layer.direction.zero_()[:, : len(OUTPUTS)] = up
        layer.magnitude.copy_(up.norm(dim=1) / layer.scale)


@torch.no_grad()
def _observe(tower: Any, sample: Sample) -> tuple[Tensor, Tensor]:
    """For some of a clip's patches: the layer's input (T, P, C), and their place and OUTPUTS (T, P, 7)."""
    grid, targets = sample.prefix.grid, sample.targets
    assert grid and targets, "only data with targets is primed on"
    frames = sample.prefix.pixels["pixel_values"][0].to(tower.device)
    everywhere = frames.new_ones((grid.steps, grid.height, grid.width), dtype=torch.bool)
    inputs = tower.encoder.layers[0].layer_norm1(tower.embeddings(frames, everywhere)).float()
    signs = signs_by_cell(targets, (grid.steps, grid.height, grid.width)).flatten(1, 2)
    wanted = signs[..., [list(SIGNS).index(name) for name in ("right", "lower", *OUTPUTS)]]
    chosen = torch.randperm(grid.positions)[:PATCHES]
    return inputs[:, chosen], wanted[:, chosen].to(inputs)


def _basis(inputs: Tensor, wanted: Tensor) -> Tensor:
    """(C, 2 + COMPONENTS): a patch's place, then its components, of which the faint are half whitened."""
    patches, changes = inputs.flatten(0, 2), inputs.diff(dim=1).flatten(0, 2)
    moments = patches.T @ patches
    moments.diagonal().add_(1e-3 * moments.diagonal().mean())
    place = torch.linalg.solve(moments, patches.T @ wanted[..., :2].flatten(0, 2))
    variances, vectors = torch.linalg.eigh(changes.T @ changes / len(changes))
    variances, vectors = variances.flip(0)[:COMPONENTS].clamp(min=1e-6), vectors.flip(1)[:, :COMPONENTS]
    return torch.cat([place, vectors / (variances * variances[8]) ** 0.25], dim=1)


def _fit(operator: Any, inputs: Tensor, wanted: Tensor) -> Tensor:
    """Train the operator's first outputs, and return the (2 + COMPONENTS, rank) map that feeds it."""
    rank = operator.out.in_features
    mixing = nn.Parameter(torch.eye(inputs.shape[-1], rank).to(inputs))
    _start(operator)
    optimizer = torch.optim.Adam([mixing, *operator.parameters()], betas=(0.9, 0.98))
    steps = STEPS_PER_CLIP * len(inputs)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, RATE, steps, pct_start=0.1, cycle_momentum=False
    )
    for _ in range(steps):
        batch = torch.randint(len(inputs), (BATCH,))
        low, known = inputs[batch] @ mixing, ~wanted[batch].isnan()
        errors = (operator(low, None)[..., : len(OUTPUTS)] - wanted[batch].nan_to_num()) * known
        at_rest = operator(low[:, :1], None)[..., : len(OUTPUTS)]  # a single frame has no motion
        # One patch in one frame is a poor witness, so its means over time and over place count most.
        views = (0.7 * errors.mean(1), errors.mean(2), 0.2 * errors, 0.4 * at_rest)
        torch.stack([view.square().mean() for view in views]).sum().backward()
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        _keep_sides(operator, mixing)
    return mixing.detach()


@torch.no_grad()
def _start(operator: Any) -> None:
    """Heads start wide, and report where they looked instead of what they saw."""
    rank = operator.out.in_features
    offsets, width = torch.arange(-MAX_OFFSET, MAX_OFFSET + 1.0), rank // operator.heads
    operator.order_bias.copy_(-0.5 * offsets.abs())
    reports = torch.stack([offsets.sign(), offsets / 3, offsets == 0, offsets.abs() / 3], dim=1)
    operator.order_vectors[1, ..., :4] = reports[:, :width]
    operator.qkv.weight[2 * rank :] = 0
    operator.out.weight[: len(FROM_HEADS)] = 0
    operator.out.weight[: len(FROM_HEADS), ::width] = FROM_HEADS


@torch.no_grad()
def _keep_sides(operator: Any, mixing: Tensor) -> None:
    """Each head's first query channel is the place alone, and meets only the key of the head's own frame."""
    rank = operator.out.in_features
    width = rank // operator.heads
    mixing[:, :2] = torch.eye(len(mixing), 2)
    for part in (operator.qkv.weight, operator.qkv.bias):
        part[: 2 * rank : width] = 0
    operator.qkv.weight[:rank:width, :2] = SIDES
    operator.order_vectors[0, ..., 0] = 0
    operator.order_vectors[0, :, MAX_OFFSET, 0] = SHUT * width**0.5
