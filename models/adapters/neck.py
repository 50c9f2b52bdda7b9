"""A small network beside the connector, which finds things and motion and adds them to the visual tokens.

A connector averages its patches, and so loses a small polyp before anything has decided that it is one. The
neck decides first. B batch, T frames, H by W patches, C the tower's channels, r its rank, D the decoder's.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from models.adapters.method import HEADS, THUMBNAIL

LOCAL, WHOLE = 16, 48  # outputs of each of its two parts: for every patch, and for the picture
FEATURES = 2 * (LOCAL + WHOLE) + 3  # the last three say where and when a token is
REACH = 2  # pixels of shift that are tried each way, at full size and at half


class Logits(NamedTuple):
    local: Tensor  # (B, LOCAL, H, W)
    whole: Tensor  # (B, WHOLE)


class Neck(nn.Module):
    """Fresh, it adds nothing."""

    def __init__(self, channels: int, width: int, merge: int, token: int) -> None:
        super().__init__()
        self.merge = merge
        self.spotter, self.tracker = Spotter(channels, width), Tracker(width // 2)
        self.up = _zeroed(nn.Linear(FEATURES, token))

    def forward(self, patches: Tensor, mixed: Tensor) -> Tensor:
        """(T, tokens, D), from a clip's last patches (T, H, W, C) and its first bottleneck (T, H, W, r)."""
        frames, rows, columns = len(patches), *(side // self.merge for side in patches.shape[1:3])
        features = []
        for local, whole in (self.spotter(patches.float()), self.tracker(mixed[None])):
            features += [functional.avg_pool2d(local.sigmoid(), self.merge), whole.sigmoid()[..., None, None]]
        x, y = _places(rows, columns).to(mixed)
        steps = torch.arange(frames).to(mixed) - (frames - 1) / 2
        features += [x, y, steps.view(-1, 1, 1, 1) / steps[-1].clamp(min=1)]
        joined = torch.cat([some.expand(frames, -1, rows, columns) for some in features], dim=1)
        return self.up(joined.flatten(2).mT)


class Spotter(nn.Module):
    """What each frame shows, and where."""

    def __init__(self, channels: int, width: int) -> None:
        super().__init__()
        self.down = nn.Linear(channels, width)
        self.blocks = nn.Sequential(nn.Dropout(0.15), _Block(width), _Block(width), nn.GELU())
        self.local = _zeroed(nn.Conv2d(width, LOCAL, 1))
        self.whole = nn.Sequential(nn.Dropout(0.2), _zeroed(nn.Linear(2 * (width + LOCAL), WHOLE)))

    def forward(self, patches: Tensor) -> Logits:
        hidden = self.blocks(self.down(patches).movedim(-1, 1))
        local = self.local(hidden)
        both = functional.avg_pool2d(torch.cat([hidden, 4 * local.sigmoid()], dim=1), 2, stride=1)
        return Logits(local, self.whole(torch.cat([both.mean((2, 3)), both.amax((2, 3))], dim=1)))


class Tracker(nn.Module):
    """How a clip moves. It only averages over time: frames have met in the temporal layer that feeds it."""

    def __init__(self, width: int) -> None:
        super().__init__()
        matches = 2 * (HEADS - 1) * (2 * REACH + 1) ** 2
        self.step = nn.Sequential(nn.Conv2d(matches, width, 1), _Block(width), nn.GELU())
        self.clip = nn.Sequential(nn.Conv2d(width + 2, width, 1), _Block(width), _Block(width), nn.GELU())
        self.local = _zeroed(nn.Conv2d(width, LOCAL, 1))
        self.whole = nn.Sequential(nn.Linear(3 * width, width), nn.GELU(), _zeroed(nn.Linear(width, WHOLE)))

    def forward(self, mixed: Tensor) -> Logits:
        """From (B, T, H, W, r), where each head's first channels are a thumbnail."""
        thumbnails = mixed.flatten(0, 1).unflatten(-1, (HEADS, -1))[..., : THUMBNAIL**2].flatten(-2)
        pictures = functional.pixel_shuffle(thumbnails.movedim(-1, 1), THUMBNAIL).contiguous()
        sizes = (pictures, THUMBNAIL), (functional.avg_pool2d(pictures, 2), THUMBNAIL // 2)
        steps = self.step(torch.cat([matches(*size) for size in sizes], dim=1))
        places = _places(*mixed.shape[2:4]).to(mixed)
        mean = steps.unflatten(0, mixed.shape[:2]).mean(1)
        hidden = self.clip(torch.cat([mean, *places.expand(-1, len(mean), -1, -1, -1)], dim=1))
        # Flow to the left on the left and to the right on the right is a zoom, so places weigh in.
        moments = torch.cat([hidden, *(4 * places * hidden)], dim=1).mean((2, 3))
        return Logits(self.local(hidden), self.whole(moments))


def matches(pictures: Tensor, patch: int) -> Tensor:
    """How much better than its mean each shift of each later head fits the first, for each patch.

    (B, heads, height, width) to (B, (heads - 1) · shifts, H, W). Brightness and contrast cancel.
    """
    detail = pictures - _blurred(pictures)
    detail = detail * (_blurred(detail.square().mean(1, keepdim=True)) + 2e-4).rsqrt()
    own, others = detail[:, :1], functional.pad(detail[:, 1:], [REACH] * 4)
    height, width = own.shape[2:]
    shifts = [(y, x) for y in range(2 * REACH + 1) for x in range(2 * REACH + 1)]
    errors = [
        functional.avg_pool2d((own - others[..., y : y + height, x : x + width]).abs(), patch)
        for y, x in shifts
    ]
    stacked = torch.stack(errors, dim=2)
    return 3 * (stacked.mean(2, keepdim=True) - stacked).flatten(1, 2)


class _Block(nn.Module):
    """A residual block as in ConvNeXt (Liu et al. 2022)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.around = nn.Conv2d(width, width, 3, padding=1, groups=width)
        self.mix = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width)
        )

    def forward(self, x: Tensor) -> Tensor:
        return x + self.mix(self.around(x).movedim(1, -1)).movedim(-1, 1)


def _blurred(pictures: Tensor) -> Tensor:
    return functional.avg_pool2d(pictures, 5, stride=1, padding=2, count_include_pad=False)


def _places(rows: int, columns: int) -> Tensor:
    """(2, 1, 1, rows, columns): each cell's x and y, from -0.5 to 0.5."""
    x, y = ((torch.arange(count) + 0.5) / count - 0.5 for count in (columns, rows))
    return torch.stack(torch.meshgrid(x, y, indexing="xy"))[:, None, None]


def _zeroed[Layer: nn.Module](layer: Layer) -> Layer:
    for weight in layer.parameters():
        nn.init.zeros_(weight)
    return layer
