from dataclasses import replace

import numpy as np
import pytest
import torch

from models.backbones.prompt import Prompter
from tests import tiny
from training.data.example import Targets
from training.trainer.samples import Sample
from training.trainer.sight import FLOW_WEIGHT, RARITY, SMALL_THINGS, SightLoss


def sample_of(prompter, seed, cover, flow):
    targets = Targets(np.full((8, 3, 8, 8), cover), np.full((8, 2, 8, 8), flow), np.eye(8)[2], None)
    return Sample(prompter.prefix(tiny.random_clip(seed)), *torch.zeros(4, 0), targets)


@pytest.mark.parametrize("family", tiny.FAMILIES)
def test_fresh_read_outs_give_the_losses_of_a_constant_and_unknowns_give_none(loaded_backbones, family):
    backbone = loaded_backbones[family]
    adapter, prompter = tiny.random_adapter(backbone), Prompter(backbone, tiny.PIXELS[family])
    known, unknown = sample_of(prompter, 0, 1.0, 2.0), sample_of(prompter, 1, np.nan, np.nan)
    short = replace(known, prefix=prompter.prefix(tiny.random_clip(2, frames=1)))
    _, losses = SightLoss(adapter, 3)([short, known, unknown])
    assert losses["flow"].item() == pytest.approx(FLOW_WEIGHT * (2 - 0.15) / 2)
    assert losses["maps"].item() == pytest.approx(3 * SMALL_THINGS * np.log1p(np.exp(-RARITY)) / 2)


def test_the_attention_loss_draws_attention_to_the_frame_that_deserves_it(loaded_backbones):
    backbone = loaded_backbones["internvl"]
    adapter, prompter = tiny.random_adapter(backbone), Prompter(backbone, tiny.PIXELS["internvl"])
    sight, sample = SightLoss(adapter, 3), sample_of(prompter, 0, 0.0, 0.0)
    optimizer = torch.optim.Adam(adapter.parameters.values(), 0.01)
    for _ in range(30):
        sight([sample])[1]["attention"].backward()
        optimizer.step()
        optimizer.zero_grad()
    with adapter.watch_attention() as layers:
        adapter.encode([sample.prefix])
    late = torch.cat(list(layers.values()))[len(layers) // 2 :]
    assert late[:, -1].mean((0, 1))[2] > 3 / 8  # thrice its even share, in the head that the loss draws
