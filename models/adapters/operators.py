"""Temporal operators: each mixes a clip's frames inside the low-rank bottleneck.

B clips of one shape, T time steps, P positions in a frame, r rank. Every operator keeps (B, T, P, r).
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn
lazy from mambapy.mamba import MambaBlock, MambaConfig

from models.adapters.method import HEADS, Method
from models.backbones.family import Grid

MAX_OFFSET = 7  # frames further apart share one bias


class FrameAttention(nn.Module):
    """Multi-head attention over the T steps, for each position separately.

    The paper's form is blind to order: reverse the clip and the output only reverses. The order
    bias adds a learned number to each head's logits for each offset from query to key.

    A head still can't tell where it looked. Order vectors, which are Shaw et al.'s (2018) relative
    positions, add a learned vector for each offset to the keys and to the values. Whether a patch matches
    better ahead or behind, which is its direction of motion, can then be read from one layer.
    """

    def __init__(self, rank: int, heads: int, order_bias: bool, order_vectors: bool = False) -> None:
        super().__init__()
        self.heads = heads
        self.qkv = nn.Linear(rank, 3 * rank)
        self.out = nn.Linear(rank, rank)
        nn.init.xavier_uniform_(self.qkv.weight)  # as in torch's MultiheadAttention
        nn.init.zeros_(self.qkv.bias)
        nn.init.zeros_(self.out.bias)
        self.order_bias = nn.Parameter(_initial_order_bias(heads)) if order_bias else None
        shape = (2, heads, 2 * MAX_OFFSET + 1, rank // heads)  # for keys, then for values
        self.order_vectors = nn.Parameter(torch.zeros(shape)) if order_vectors else None
        if order_bias and not order_vectors:
            self._start_on_the_difference()
        self.observer: Callable[[Tensor], None] | None = None  # is given the weights, (B, heads, T, T)

    @torch.no_grad()
    def _start_on_the_difference(self) -> None:
        """Make the heads on the next and the previous frame read the same channels, and subtract them.

        The branch then carries each patch's change over time from the first step. From a random start,
        direction of motion is not learnt in a short run.
        """
        rank = self.out.in_features
        self.qkv.weight[: 2 * rank] *= 0.1  # at first the bias decides where a head looks
        values = self.qkv.weight[2 * rank :].copy_(torch.eye(rank)).chunk(self.heads)
        outputs = self.out.weight.chunk(self.heads, dim=1)
        values[2].copy_(values[1])
        outputs[1].copy_(-outputs[2].mul_(3))

    def forward(self, x: Tensor, grid: Grid) -> Tensor:
        clips, steps, positions, rank = x.shape
        # Positions go last: T and r/heads are tiny, so only that axis is long enough to vectorise.
        qkv = self.qkv.weight @ x.mT + self.qkv.bias[:, None]  # (B, T, 3r, P)
        query, key, value = qkv.unflatten(2, (3, self.heads, -1)).unbind(2)  # (B, T, heads, d, P)
        scale = (rank // self.heads) ** -0.5
        logits = (query[:, :, None] * scale * key[:, None]).sum(4)  # (B, T, T keys, heads, P)
        step = torch.arange(steps, device=x.device)
        offsets = (step - step[:, None]).clamp(-MAX_OFFSET, MAX_OFFSET) + MAX_OFFSET
        if self.order_bias is not None:
            logits = logits + self.order_bias.T[offsets, :, None]
        if self.order_vectors is not None:
            order_keys, order_values = self.order_vectors[:, :, offsets]  # (heads, T, T keys, d)
            logits = logits + torch.einsum("bthdp,htkd->btkhp", query * scale, order_keys)
        weights = logits.softmax(2)
        if self.observer is not None:
            self.observer(weights.mean(4).movedim(3, 1))
        mixed = (weights[..., None, :] * value[:, None]).sum(2)  # (B, T, heads, d, P)
        if self.order_vectors is not None:
            mixed = mixed + torch.einsum("btkhp,htkd->bthdp", weights, order_values)
        return self.out(mixed.reshape(clips, steps, rank, positions).mT)


def _initial_order_bias(heads: int) -> Tensor:
    """Heads start on the same, the previous and the next frame; the rest start free.

    The bias falls with distance, so a head whose frame lies outside the clip takes the nearest one.
    """
    offsets = torch.arange(-MAX_OFFSET, MAX_OFFSET + 1)
    bias = torch.zeros(heads, len(offsets))
    for head, target in enumerate((0, -1, 1)):
        bias[head] = -3.0 * (offsets - target).abs().clamp(max=2)
    return bias


class FrameConvolution(nn.Module):
    """A depthwise 3×3×3 convolution over time, height and width. A CLS token passes unchanged."""

    def __init__(self, rank: int) -> None:
        super().__init__()
        self.conv = nn.Conv3d(rank, rank, kernel_size=3, padding=1, groups=rank)

    def forward(self, x: Tensor, grid: Grid) -> Tensor:
        volume = grid.to_image(x).movedim(-1, 1)  # (B, r, T, height, width)
        mixed = grid.to_patches(self.conv(volume).movedim(1, -1))
        return torch.cat([x[:, :, : grid.leading], mixed], dim=2)


class FrameLSTM(nn.Module):
    def __init__(self, rank: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(rank, rank, batch_first=True)

    def forward(self, x: Tensor, grid: Grid) -> Tensor:
        return _along_time(lambda series: self.lstm(series)[0], x)


class FrameMamba(nn.Module):
    """A selective state-space scan over time."""

    def __init__(self, rank: int) -> None:
        super().__init__()
        self.mamba = MambaBlock(MambaConfig(d_model=rank, n_layers=1, pscan=False))  # T is too short to gain

    def forward(self, x: Tensor, grid: Grid) -> Tensor:
        return _along_time(self.mamba, x)


def _along_time(mix: Callable[[Tensor], Tensor], x: Tensor) -> Tensor:
    """Give `mix` each position of each clip as one series, (B·P, T, r)."""
    return mix(x.transpose(1, 2).flatten(0, 1)).unflatten(0, (len(x), -1)).transpose(1, 2)


def build_operator(method: Method) -> nn.Module:
    match method.operator:
        case "mha":
            return FrameAttention(method.rank, HEADS, method.order_bias, method.order_vectors)
        case "self_attention":
            return FrameAttention(method.rank, heads=1, order_bias=False)
        case "conv3d":
            return FrameConvolution(method.rank)
        case "lstm":
            return FrameLSTM(method.rank)
        case "mamba":
            return FrameMamba(method.rank)
