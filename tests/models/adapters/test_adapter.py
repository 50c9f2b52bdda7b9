"""The promises of every method, on each backbone's real token layout."""

import json
import shutil

import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file

from models.adapters.adapter import Adapter
from models.adapters.card import Card
from models.adapters.folder import WEIGHTS_FILE, load_adapter, save_weights
from models.adapters.method import Method
from models.backbones.backbone import FAMILIES as FAMILY_OBJECTS
from models.backbones.backbone import Backbone
from models.backbones.prompt import Prompter
from models.errors import UserError
from tests import tiny
from tests.conftest import OnDemand

every_family = pytest.mark.parametrize("family", tiny.FAMILIES)
every_method = pytest.mark.parametrize("method", tiny.METHODS.values(), ids=tiny.METHODS)


@pytest.fixture(scope="module")
def prefixes(loaded_backbones):
    """Three clips that differ in length and aspect, then the second again with one frame changed."""

    def build(family):
        prompter = Prompter(loaded_backbones[family], 2 * tiny.PIXELS[family])
        clips = [tiny.random_clip(0, 4), tiny.random_clip(1, 6, 128, 64), tiny.random_clip(2, 2, 96, 96)]
        clips.append(tiny.random_clip(1, 6, 128, 64))
        clips[3].frames[2] = 255 - clips[3].frames[2]
        return [prompter.prefix(clip) for clip in clips]

    return OnDemand(build)


@torch.no_grad()
def logits(backbone, prefix, adapter=None):
    model = adapter.model if adapter else backbone.model
    features = adapter.encode([prefix]) if adapter else backbone.family.encode(model, [prefix.pixels])
    layout = backbone.family.layout_inputs(model.config, prefix.ids[None], prefix.pixels)
    return model(input_ids=prefix.ids[None], mm_encoder_outputs=features, logits_to_keep=1, **layout).logits


@every_family
@every_method
def test_fresh_saved_and_merged(loaded_backbones, prefixes, family, method, tmp_path):
    backbone, prefix = loaded_backbones[family], prefixes[family][0]
    base = logits(backbone, prefix)
    torch.testing.assert_close(logits(backbone, prefix, Adapter(backbone, method)), base, atol=1e-5, rtol=0)

    trained = tiny.random_adapter(backbone, method)
    expected = logits(backbone, prefix, trained)
    assert (expected - base).abs().max() > 0.01
    tiny.build_adapter(backbone, tmp_path, method)
    torch.manual_seed(99)  # nothing may come from the seed
    reloaded = load_adapter(tmp_path, backbone)
    assert torch.equal(logits(backbone, prefix, reloaded), expected)
    reloaded.merge()
    torch.testing.assert_close(logits(backbone, prefix, reloaded), expected, atol=1e-4, rtol=0)
    assert torch.equal(logits(backbone, prefix), base)  # the model without the adapter is untouched


@every_family
@every_method
@torch.no_grad()
def test_a_frame_reaches_its_own_clip_and_no_other(loaded_backbones, prefixes, family, method):
    adapter = tiny.random_adapter(loaded_backbones[family], method)
    first, second, third, changed = prefixes[family]

    def steps(*batch):
        (features,) = adapter.encode(batch).values()
        sizes = [prefix.grid.positions for prefix in batch for _ in range(prefix.grid.steps)]
        return features.last_hidden_state.reshape(-1, 32).split(sizes)

    before, after = steps(first, second, third), steps(first, changed, third)
    torch.testing.assert_close(before, steps(first) + steps(second) + steps(third), atol=1e-4, rtol=1e-4)
    moved = [index for index, pair in enumerate(zip(before, after, strict=True)) if not torch.equal(*pair)]
    own = first.grid.steps + 2 // adapter.backbone.family.frames_per_step
    assert set(moved) <= set(range(first.grid.steps, first.grid.steps + second.grid.steps))
    if method.name in ("lora", "dora", "vera", "adalora"):
        assert moved == [own]
    else:
        assert {own, own + 1} <= set(moved)


@pytest.fixture(scope="module")
def qwen_2b():
    with torch.device("meta"):
        model = transformers.Qwen3VLForConditionalGeneration(tiny.qwen_2b_config()).requires_grad_(False)
    assert model.num_parameters() == 2_127_532_032
    return Backbone("shape only", FAMILY_OBJECTS["qwen3_vl"], model, None, "", False)


def parameter_count(backbone, **method):
    return sum(weight.numel() for weight in Adapter(backbone, Method(**method)).parameters.values())


def test_qwen_2b_has_the_papers_parameter_counts(qwen_2b):
    assert parameter_count(qwen_2b, order_bias=False) == 4_675_072
    added = parameter_count(qwen_2b, name="st_adapter")
    assert added / (2_127_532_032 + added) == pytest.approx(0.019, abs=0.0005)


def test_an_adapter_shares_the_frozen_weights(loaded_backbones):
    backbone = loaded_backbones["internvl"]
    frozen = {w.data_ptr() for w in Adapter(backbone, Method()).model.parameters() if not w.requires_grad}
    assert frozen == {weight.data_ptr() for weight in backbone.model.parameters()}


@pytest.fixture
def folder(tiny_adapters, tmp_path):
    return shutil.copytree(tiny_adapters["internvl"], tmp_path / "adapter")


KEY = "model.vision_tower.encoder.layer.0.attention.q_proj.magnitude"


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda tensors: tensors.update(other=tensors.pop(KEY)), f"{KEY} is missing; other is not expected"),
        (lambda tensors: tensors.update({KEY: torch.zeros(1)}), rf"{KEY} has shape \[1\], not \[32\]"),
        (lambda tensors: tensors[KEY].fill_(torch.nan), "not finite"),
    ],
)
def test_weights_that_do_not_fit_are_refused_by_name(loaded_backbones, folder, damage, message):
    tensors = {name: tensor.clone() for name, tensor in load_file(folder / WEIGHTS_FILE).items()}
    damage(tensors)
    save_file(tensors, folder / WEIGHTS_FILE)
    with pytest.raises(UserError, match=message):
        load_adapter(folder, loaded_backbones["internvl"])


def test_a_cut_off_weights_file_is_refused(loaded_backbones, folder):
    (folder / WEIGHTS_FILE).write_bytes((folder / WEIGHTS_FILE).read_bytes()[:-10])
    with pytest.raises(UserError, match="can't be read"):
        load_adapter(folder, loaded_backbones["internvl"])


def test_another_base_model_of_the_same_shape_is_refused(folder, tmp_path):
    other = Backbone.load(str(tiny.build_backbone("internvl", tmp_path / "other", seed=1)))
    with pytest.raises(UserError, match="another backbone"):
        load_adapter(folder, other)


def test_the_same_base_model_is_accepted_elsewhere_and_in_bfloat16(tiny_backbones, folder, tmp_path):
    moved = Backbone.load(str(shutil.copytree(tiny_backbones["internvl"], tmp_path / "moved")), "bfloat16")
    adapter = load_adapter(folder, moved)
    save_weights(adapter, tmp_path)
    torch.testing.assert_close(
        load_file(tmp_path / WEIGHTS_FILE), load_file(folder / WEIGHTS_FILE), atol=0, rtol=0
    )


@pytest.mark.parametrize(
    ("change", "message"), [({"version": 2}, "card version 2"), ({"colour": "red"}, "unknown key 'colour'")]
)
def test_a_card_is_read_strictly(folder, change, message):
    (folder / "card.json").write_text(json.dumps(json.loads((folder / "card.json").read_text()) | change))
    with pytest.raises(UserError, match=message):
        Card.read(folder)


@every_family
def test_a_shallow_tower_ignores_the_later_layers_and_the_backbone_keeps_them(
    tiny_backbones, prefixes, family
):
    backbone, prefix = Backbone.load(str(tiny_backbones[family]), "float32"), prefixes[family][0]
    adapter = tiny.random_adapter(backbone, Method(vision={"rank": 8, "depth": 1}))
    shallow, whole = logits(backbone, prefix, adapter), logits(backbone, prefix)
    for weight in backbone.model.get_submodule(backbone.family.blocks)[1:].parameters():
        weight.normal_()
    assert torch.equal(logits(backbone, prefix, adapter), shallow)
    assert not torch.allclose(logits(backbone, prefix), whole, atol=0.01)


def test_a_card_of_the_first_release_opens(loaded_backbones, tmp_path):
    backbone, method = loaded_backbones["smolvlm"], Method(vision={"rank": 8, "layers": 1})
    card = json.loads((tiny.build_adapter(backbone, tmp_path, method) / "card.json").read_bytes())
    del card["method"]["order_vectors"], card["method"]["vision"]["depth"]
    (tmp_path / "card.json").write_text(json.dumps(card))
    assert Card.read(tmp_path).method == method
    assert load_adapter(tmp_path, backbone).tensors.keys() == load_file(tmp_path / WEIGHTS_FILE).keys()
