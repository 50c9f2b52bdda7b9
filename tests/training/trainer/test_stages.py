"""Training by signs: each stage alone, and the three in a row."""

import re
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import load_file

from app.cli import main
from assets import STARTER
from models.adapters.adapter import Adapter
from models.adapters.card import Card
from models.adapters.method import Group, Method
from models.answering.engine import Engine
from models.backbones.backbone import Backbone
from models.backbones.prompt import Prompter
from models.video.clip import Clip
from tests import tiny
from tests.training.trainer.test_run import Killed, kill_at
from training.data.example import Example, Question, Targets
from training.recipe import Recipe, TrainSettings
from training.starter.signs import LOCAL, SCENE, SIGNS
from training.starter.still import THINGS
from training.trainer import priming
from training.trainer.code import LOUDNESS, Code, signs_by_cell
from training.trainer.lessons import FAINTEST, LOUDEST, Lessons, match_spread
from training.trainer.reading import ReadingLoss
from training.trainer.samples import Sample
from training.trainer.seeing import SCATTER, SeeingLoss
from training.trainer.whitening import fold_whitening, whitened_on_exit

METHOD = Method(rank=32, order_vectors=True, connector=Group(rank=len(SIGNS) + 1))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A tiny SmolVLM2 with room for all signs, and a bias in its last norm as real ones have."""
    folder, (config, processor) = tmp_path_factory.mktemp("roomy"), tiny._smolvlm()
    config.text_config.hidden_size = 64
    torch.manual_seed(0)
    model = transformers.AutoModelForImageTextToText.from_config(config, dtype=torch.float32)
    model.model.vision_model.post_layernorm.bias.data.uniform_(0, 0.2)
    model.save_pretrained(folder)
    processor.save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def backbone(folder):
    return Backbone.load(str(folder), "float32")


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def unknown(frames):
    maps, flow = (np.full((frames, count, 8, 8), np.nan) for count in (len(THINGS), 2))
    scene = np.full((frames, len(SCENE)), np.nan, np.float32)
    return Targets(maps, flow, np.full(frames, 1 / frames), scene)


def sample_of(prompter, clip, targets):
    return Sample(prompter.prefix(clip), *torch.zeros(4, 0), targets)


def sliding(prompter, seed, step):
    """Blobs that slide `step` pixels to the right in each frame."""
    rng, (y, x) = np.random.default_rng(seed), np.mgrid[:64, :64]
    waves = rng.normal(0, 0.08, (3, 4, 2, 1, 1))
    phases = rng.uniform(0, 7, (3, 4, 1, 1))
    frames = [np.sin(waves[:, :, 0] * (x - step * t) + waves[:, :, 1] * y + phases).sum(1) for t in range(4)]
    clip = Clip((128 + 30 * np.stack(frames)).transpose(0, 2, 3, 1).astype(np.uint8), (0, 1, 2, 3))
    targets = unknown(4)
    targets.flow[:, 0], targets.flow[:, 1] = np.sign(step), 0
    return sample_of(prompter, clip, targets)


def test_the_first_layer_learns_which_way_unseen_clips_slide(backbone):
    adapter, prompter = Adapter(backbone, METHOD), Prompter(backbone, 64)
    priming.prime_motion(adapter, (sliding(prompter, seed, (-3, 3)[seed % 2]) for seed in range(150)))
    flows, steps = [], [-3, 3] * 10
    layer = adapter.model.get_submodule(f"{backbone.family.blocks}.0.self_attn.v_proj")
    layer.operator.register_forward_hook(lambda *call: flows.append(call[2][..., 0].mean().item()))
    for seed, step in enumerate(steps, 1000):
        adapter.encode([sliding(prompter, seed, step).prefix])
    assert (np.sign(flows) == np.sign(steps)).mean() >= 0.9
    assert layer.magnitude.all()


@pytest.fixture
def coded(backbone):
    """An adapter whose connector gives signs, with its code and blank prefixes."""
    adapter, prompter = Adapter(backbone, METHOD), Prompter(backbone, 128)
    blanks = {frames: prompter.prefix(tiny.random_clip(frames=frames)) for frames in (1, 3)}
    return adapter, Code(adapter, backbone, blanks[1]), blanks, prompter


def test_the_connector_gives_the_tokens_that_the_decoder_is_taught_on(backbone, coded):
    adapter, code, blanks, _ = coded
    assert not code.read_out.any()
    read_out, offset = torch.randn(len(SIGNS), 32) / 6, torch.randn(len(SIGNS))
    code.install(read_out, offset)
    code.install(code.read_out)  # as a later stage does
    adapter.merge()
    (seen,) = adapter.encode([blanks[3]]).values()
    patches = seen.last_hidden_state.view(3, 2, 4, 2, 4, -1).mean((2, 4))  # of each token
    frozen = backbone.model.model.connector(seen.last_hidden_state).flatten(0, 1)  # faint beside the signs
    expected = code.write(patches @ read_out.T + offset) + frozen
    torch.testing.assert_close(torch.cat(seen.pooler_output), expected, atol=1e-3 * LOUDNESS, rtol=0)
    torch.testing.assert_close(code.axes @ code.axes.T, torch.eye(len(SIGNS) + 1), atol=1e-4, rtol=0)


def test_a_blind_read_out_errs_by_the_known_signs_alone(backbone):
    targets = unknown(4)
    targets.scene[:, list(SCENE).index("blurred")] = 1, 0, 0, np.nan
    samples = [sample_of(Prompter(backbone, 64), tiny.random_clip(frames=4), targets)]
    adapter = Adapter(backbone, Method(name="lora"))  # it has no attention to add a loss for
    loss = SeeingLoss(adapter, torch.zeros(len(SIGNS), 32), samples)(samples)["loss"]
    places = (LOCAL["right"] + LOCAL["lower"]) * np.mean((3 * np.array([0.125, 0.375])) ** 2)
    assert loss.item() == pytest.approx(4**0.5 * (places + SCENE["blurred"] * (1 + SCATTER) / 4))


def test_signs_come_in_the_order_of_the_towers_tokens():
    targets = unknown(2)._replace(maps=np.zeros((2, len(THINGS), 8, 8)))
    targets.maps[1, THINGS.index("polyp"), :4, 4:] = 1  # late, in the upper right
    signs = signs_by_cell(targets, (2, 2, 2)).flatten(0, 2)
    assert signs[:, list(SIGNS).index("polyp here")].nonzero().tolist() == [[5]]
    assert signs[:, list(SIGNS).index("right")].sign().tolist() == [-1, 1] * 4


def test_faint_signs_are_brought_back_to_the_true_ones():
    true = torch.rand(20, 1, len(SIGNS)).repeat(1, 4, 1)
    seen = true / 3 + 0.2
    true[:5, :, 0] = true[..., 1] = torch.nan
    gain, offset = match_spread([seen], [true])
    known = ~true.isnan()
    torch.testing.assert_close((gain * seen + offset)[known], true[known] * (FAINTEST + LOUDEST) / 2)
    assert (gain[1], offset[1]) == (1, 0)


def test_whitening_keeps_what_a_trained_adapter_does(backbone):
    adapter, prefix = tiny.random_adapter(backbone), Prompter(backbone, 128).prefix(tiny.random_clip())
    before, rates = {name: weight.clone() for name, weight in adapter.parameters.items()}, {}
    with whitened_on_exit(adapter.model, rates):
        adapter.model(input_ids=prefix.ids[None], mm_encoder_outputs=adapter.encode([prefix]))
    downs = [weight for name, weight in adapter.parameters.items() if "lora_A" in name]
    assert rates.keys() == set(map(id, downs))
    fold_whitening(adapter.model)
    torch.testing.assert_close(adapter.parameters, before, atol=1e-4, rtol=0)


def test_reading_scores_answers_as_the_whole_model_does(coded):
    adapter, code, blanks, prompter = coded
    asked = [Question("Which way?", f"It pans {way}.", "pan") for way in ("left", "up")]
    asked.append(Question("Which way does it go?", "Yes.", "other"))
    example = Example("a", "a", "train", tuple(asked), None, targets=lambda: unknown(3))
    lessons = Lessons([example], [], blanks[1], prompter, TrainSettings())
    reading = ReadingLoss(adapter, code, blanks, lessons).eval()
    for name, weight in adapter.parameters.items():
        if "text_model.layers.1." in name and "lora_B" in name:
            weight.data.normal_(std=0.1)

    # Only in the last layer does the shortcut see signs, so the whole model is given them there too.
    signs, prefix, expected = lessons[0].signs, blanks[3].ids, []
    (visual,) = (prefix == adapter.model.config.image_token_id).nonzero(as_tuple=True)
    carrier = code.write(0 * signs)
    told = code.write(signs) - carrier
    with reading.layer.register_forward_pre_hook(lambda _, x: x[0].index_add(1, visual, told[None])):
        for tokens, start in lessons[0].asked:
            embedded = adapter.model.get_input_embeddings()(torch.cat([prefix, torch.tensor(tokens)]))
            logits = adapter.model(inputs_embeds=embedded.index_copy(0, visual, carrier)[None]).logits[0]
            expected.append(logits[len(prefix) + start - 1 : -1, reading.words])
    logits, wanted = reading.predict([lessons[0]])
    torch.testing.assert_close(logits, torch.cat(expected), atol=2e-3, rtol=0)
    assert wanted.tolist() == [token for question in asked for token in prompter.answer(question.answer)]


@pytest.fixture
def train(folder):
    def train(stage, out, *more):
        settings = [f"backbone={folder}", f"method={METHOD.model_dump_json()}", "clip.frames=3"]
        settings += ["data.short=0.5", "train={motion_clips: 10, seen_clips: 2, wordings: 2, epochs: 1.4}"]
        settings += [f"train={{stage: {stage}, batch_size: 4, save_every: 2, precision: float32}}"]
        return main(["train", "smoke", "--out", str(out), *settings, *more])

    return train


def changed_parts(before, after):
    old, new = (load_file(folder / "adapter.safetensors") for folder in (before, after))
    changed = [name for name in old if not torch.equal(old[name], new[name])]
    return {re.search(r"connector|(vision|text)_model\D+\d", name)[0] for name in changed}


def test_each_stage_trains_its_own_part_and_the_last_is_served(train, tmp_path):
    start = []
    for stage, name in zip(("seeing", "seeing", "speaking", "reading"), "abcd", strict=True):
        assert train(stage, tmp_path / name, *start) == 0
        start = [f"train.start_from={tmp_path / name}"]
    assert changed_parts(tmp_path / "a", tmp_path / "b") == {"vision_model.encoder.layers.1", "connector"}
    assert changed_parts(tmp_path / "b", tmp_path / "c") == {"text_model.layers.0"}
    assert changed_parts(tmp_path / "c", tmp_path / "d") == {"text_model.layers.1", "connector"}
    answered = Engine([tmp_path / "d"]).answer(tiny.random_clip(), ["Polyp?"], "smoke", max_tokens=2)
    assert len(answered.replies[0].tokens) == 2


@pytest.mark.parametrize("stage", ["seeing", "speaking", "reading"])
def test_a_killed_stage_resumes_to_the_same_weights(train, tmp_path, monkeypatch, stage):
    assert train(stage, tmp_path / "whole") == 0
    with monkeypatch.context() as patch:
        kill_at(patch, "on_step_end", 3)
        with pytest.raises(Killed):
            train(stage, tmp_path / "broken")
    assert train(stage, tmp_path / "broken") == 0
    assert not changed_parts(tmp_path / "whole", tmp_path / "broken")


def test_a_model_that_cannot_carry_signs_is_refused(train, tiny_backbones, tmp_path, capsys):
    assert train("seeing", tmp_path / "a", "method.connector.rank=4") == 2
    assert f"method.connector.rank={len(SIGNS) + 1}" in capsys.readouterr().err
    other = [f"backbone={tiny_backbones['internvl']}", "preprocessing.pixels=56"]
    assert train("reading", tmp_path / "b", *other) == 2
    assert "is for SmolVLM2" in capsys.readouterr().err


def test_the_starters_stages_fit_each_other():
    recipes = [Recipe.read(Path(name)) for name in ("starter/seeing", "starter/speaking", "starter")]
    assert [recipe.train.stage for recipe in recipes] == ["seeing", "speaking", "reading"]
    assert all(recipe.method == Card.read(STARTER).method for recipe in recipes)
