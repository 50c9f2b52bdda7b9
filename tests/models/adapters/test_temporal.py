"""The temporal layers against their equations, written out plainly in float64."""

import pytest
import torch
from torch import nn

from models.adapters.method import Method
from models.adapters.operators import MAX_OFFSET, FrameAttention, FrameConvolution
from models.adapters.temporal import DoRAWithAttention, Layout, TemporalDoRA
from models.backbones.family import Grid


def random_layer(layer_class, method, clips, steps, positions):
    layer = layer_class(nn.Linear(6, 10), method, Layout([Grid(steps, 1, positions)] * clips)).double()
    with torch.no_grad():
        for weight in layer.parameters():
            weight.normal_(std=0.5)
    return layer


def plain_attention(z, operator):
    """z is (T, r): one position of one clip."""
    steps, rank = z.shape
    d = rank // operator.heads
    q, k, v = (z @ operator.qkv.weight.T + operator.qkv.bias).split(rank, dim=1)
    heads = []
    for head in range(operator.heads):
        part = slice(head * d, (head + 1) * d)
        logits = q[:, part] @ k[:, part].T / d**0.5
        index = torch.tensor([[min(max(j - i, -7), 7) + 7 for j in range(steps)] for i in range(steps)])
        if operator.order_bias is not None:
            logits = logits + operator.order_bias[head][index]
        values = v[:, part].expand(steps, steps, d)  # for each query
        if operator.order_vectors is not None:
            order_keys, order_values = operator.order_vectors[:, head][:, index]
            logits = logits + (q[:, None, part] * order_keys).sum(2) / d**0.5
            values = values + order_values
        heads.append((logits.softmax(dim=1)[..., None] * values).sum(1))
    return torch.cat(heads, dim=1) @ operator.out.weight.T + operator.out.bias


def plain_bottleneck(x, layer):
    """MHA(X·W↓) for X of (B, T, P, C)."""
    low = x @ layer.down.weight.T
    return torch.stack(
        [torch.stack([plain_attention(z, layer.operator) for z in c.unbind(1)], 1) for c in low]
    )


@pytest.mark.parametrize("order", [{"order_bias": False}, {}, {"order_vectors": True}])
@pytest.mark.parametrize("seed", range(4))
def test_outputs_and_gradients_equal_the_papers_equations(order, seed):
    torch.manual_seed(seed)
    clips, steps, positions, rank = 1 + seed % 3, (1, 3, 8, 11)[seed], 5, (8, 4, 12, 8)[seed]
    layer = random_layer(TemporalDoRA, Method(rank=rank, alpha=5, **order), clips, steps, positions)
    x = torch.randn(clips, steps, positions, 6, dtype=torch.float64, requires_grad=True)

    unit = layer.direction / (layer.direction.pow(2).sum(1, keepdim=True).sqrt() + 1e-6)
    up = (torch.diag(layer.magnitude) @ unit).T
    expected = x @ layer.base.weight.T + layer.base.bias + 5 / rank * plain_bottleneck(x, layer) @ up
    actual = layer(x.flatten(0, 1)).view_as(expected)

    torch.testing.assert_close(actual, expected)
    direction, inputs = torch.randn_like(expected), [x, *layer.parameters()]
    torch.testing.assert_close(*(torch.autograd.grad(y, inputs, direction) for y in (actual, expected)))


def test_the_papers_attention_is_torchs_multihead_attention():
    torch.manual_seed(0)
    ours, stock = FrameAttention(8, 4, order_bias=False), nn.MultiheadAttention(8, 4)
    stock.in_proj_weight, stock.in_proj_bias = ours.qkv.weight, nn.Parameter(ours.qkv.bias.data.normal_())
    stock.out_proj.weight, stock.out_proj.bias = ours.out.weight, ours.out.bias
    x, seen = torch.randn(6, 5, 8), []
    ours.observer = seen.append
    expected, weights = stock(x, x, x, average_attn_weights=False)
    torch.testing.assert_close(ours(x[None], None)[0], expected)
    torch.testing.assert_close(seen[0][0], weights.mean(0))


@pytest.mark.parametrize("order_bias", [False, True])
def test_only_the_order_bias_tells_a_clip_from_its_reverse(order_bias):
    torch.manual_seed(0)
    attention, x = FrameAttention(8, 4, order_bias), torch.randn(2, 8, 3, 8)
    blind = torch.allclose(attention(x.flip(1), None).flip(1), attention(x, None), atol=1e-5)
    assert blind != order_bias


def test_heads_start_on_the_same_the_previous_and_the_next_frame():
    attention, seen = FrameAttention(8, 4, order_bias=True), []
    attention.observer = seen.append
    attention(torch.zeros(1, MAX_OFFSET + 3, 1, 8), None)
    assert seen[0][0, :3, 4].argmax(-1).tolist() == [4, 3, 5]
    torch.testing.assert_close(seen[0][0, 3], torch.full((10, 10), 0.1))


def test_dora_with_attention_rescales_the_whole_weight():
    torch.manual_seed(0)
    layer = random_layer(DoRAWithAttention, Method(name="dora_mha"), 2, 3, 4)
    layer.base.float().double()  # the norm is taken of the float32 weight
    x = torch.randn(2, 3, 4, 6, dtype=torch.float64)
    norm = (layer.base.weight + 2 * layer.up @ layer.down.weight).norm(dim=1)
    unscaled = x @ layer.base.weight.T + 2 * plain_bottleneck(x, layer) @ layer.up.T
    torch.testing.assert_close(layer(x), layer.magnitude / norm * unscaled + layer.base.bias)


@pytest.mark.parametrize("grid", [Grid(3, 4, 6), Grid(3, 4, 6, leading=1), Grid(3, 4, 6, block=2)])
def test_the_convolution_follows_the_towers_patch_order(grid):
    torch.manual_seed(0)
    operator, volume, side = FrameConvolution(2), torch.randn(2, 3, 4, 6), grid.block
    cells = [(row, column) for row in range(4) for column in range(6)]
    order = sorted(cells, key=lambda cell: (cell[0] // side, cell[1] // side))

    def as_tokens(values):
        patches = torch.stack([values[:, :, row, column].T for row, column in order], dim=1)
        return torch.cat([torch.ones(3, grid.leading, 2), patches], dim=1)

    torch.testing.assert_close(operator(as_tokens(volume)[None], grid)[0], as_tokens(operator.conv(volume)))
