import numpy as np
import pytest
import torch

from models.adapters.adapter import Adapter
from models.adapters.method import Group, Method
from models.backbones.prompt import Prompter
from models.video.clip import Clip
from tests import tiny
from training.data.example import Targets
from training.trainer.priming import prime_connector
from training.trainer.samples import Sample


def sample_of(prompter, seed):
    """Noise, of which every other clip is green all over. A second thing is never known."""
    frames = np.random.default_rng(seed).integers(0, 120, (2, 64, 64, 3), dtype=np.uint8)
    frames[..., 1] += np.uint8(120 * (seed % 2))
    maps = np.stack([np.full((2, 8, 8), cover) for cover in (seed % 2, np.nan)], axis=1)
    return Sample(prompter.prefix(Clip(frames, (0, 1))), *torch.zeros(4, 0), Targets(maps, None, None))


@pytest.mark.parametrize("family", tiny.FAMILIES)
def test_the_connector_starts_as_a_detector_of_what_is_known(loaded_backbones, family):
    backbone = loaded_backbones[family]
    adapter = Adapter(backbone, Method(connector=Group(rank=4)))
    prompter = Prompter(backbone, tiny.PIXELS[family])
    prime_connector(adapter, [sample_of(prompter, seed) for seed in range(20)])
    (path,) = (name for name, weight in adapter.parameters.items() if "lora_B" in name and weight.any())
    assert adapter.parameters[path].any(0).tolist() == [True, False, False, False]

    layer, scores = adapter.model.get_submodule(path.partition(".lora_B")[0]), []
    layer.register_forward_pre_hook(
        lambda _, x: scores.append((x[0] @ layer.lora_A["default"].weight[0]).mean())
    )
    for seed in range(20, 26):
        adapter.encode([sample_of(prompter, seed).prefix])
    assert min(scores[1::2]) > max(scores[::2]) + 1
