"""The neck beside the connector."""

import numpy as np
import pytest
import torch

from models.adapters.adapter import Adapter
from models.adapters.method import Method, VisionGroup
from models.adapters.neck import REACH, matches
from models.backbones.backbone import Backbone
from models.backbones.prompt import Prompter
from models.errors import UserError
from tests import tiny

METHOD = Method(rank=64, neck=8)


@pytest.fixture(scope="module")
def backbone(tiny_backbones):
    return Backbone.load(str(tiny_backbones["smolvlm"]), "float32")


def tokens(adapter, prefixes):
    return torch.cat(adapter.encode(prefixes)["image"].pooler_output)


def test_a_fresh_neck_changes_nothing(backbone):
    prefix = Prompter(backbone, 128).prefix(tiny.random_clip())
    plain = torch.cat(backbone.family.encode(backbone.model, [prefix.pixels])["image"].pooler_output)
    assert torch.equal(tokens(Adapter(backbone, METHOD), [prefix]), plain)
    assert not hasattr(backbone.model, "neck")


def test_clips_of_any_length_give_together_what_they_give_alone(backbone):
    torch.manual_seed(0)
    adapter, prompter = Adapter(backbone, METHOD), Prompter(backbone, 128)
    prefixes = [prompter.prefix(tiny.random_clip(seed, frames)) for seed, frames in enumerate((3, 3, 1, 4))]
    before = tokens(adapter, prefixes)
    for weight in adapter.neck.parameters():
        weight.data.normal_(std=0.3)
    alone = torch.cat([tokens(adapter, [prefix]) for prefix in prefixes])
    torch.testing.assert_close(tokens(adapter, prefixes), alone, atol=1e-4, rtol=0)
    assert not torch.allclose(alone, before, atol=0.1)


@pytest.mark.parametrize("seed", range(5))
def test_the_true_shift_matches_best_under_another_exposure(seed):
    rng = np.random.default_rng(seed)
    picture, shifts = rng.normal(0, 0.3, (24, 24)), rng.integers(-REACH, REACH + 1, (3, 2))
    later = [0.2 + 0.8 * np.roll(picture, shift, (0, 1)) for shift in shifts]
    scores = matches(torch.tensor(np.stack([picture, *later]))[None].float(), 4)[0]
    best = scores.unflatten(0, (3, -1))[..., 1:-1, 1:-1].argmax(1).flatten(1).numpy()
    assert (best == np.ravel_multi_index((shifts + REACH).T, [2 * REACH + 1] * 2)[:, None]).all()


@pytest.mark.parametrize(
    "change", [{"name": "dora"}, {"order_bias": False}, {"rank": 32}, {"vision": {"rank": 64, "layers": 1}}]
)
def test_a_neck_without_a_layer_to_feed_it_is_refused(change):
    with pytest.raises(ValueError, match="a neck needs"):
        Method.model_validate(METHOD.model_dump() | change)


def test_a_depth_beyond_the_tower_is_refused(backbone):
    with pytest.raises(UserError, match="more than the 2 layers"):
        Adapter(backbone, Method(vision=VisionGroup(rank=8, depth=3)))
