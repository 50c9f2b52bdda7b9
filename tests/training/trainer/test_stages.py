"""Training by signs: each stage alone, and all in a row."""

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
from models.adapters.method import Method
from models.answering.engine import Engine
from models.backbones.backbone import Backbone
from models.backbones.prompt import Prompter
from models.video.clip import Clip
from tests import tiny
from tests.training.trainer.test_run import Killed, kill_at
from training.data.example import Example, Question, Targets
from training.recipe import Recipe, TrainSettings
from training.starter.signs import COVERED, HERE, LOCAL, LOOK, SCENE, SIGNS
from training.starter.still import THINGS
from training.trainer.code import Code, columns, signs_by_cell
from training.trainer.lessons import Lessons
from training.trainer.reading import ReadingLoss
from training.trainer.samples import Sample
from training.trainer.seeing import SCATTER, SeeingLoss
from training.trainer.speaking import Drills
from training.trainer.spotting import Frame, SpottingLoss
from training.trainer.tracking import Film, Films, TrackingLoss, films_of
from training.trainer.whitening import fold_whitening, whitened_on_exit

METHOD = Method(rank=64, order_vectors=True, neck=32)
STAGES = ["seeing", "spotting", "tracking", "speaking", "reading"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A tiny SmolVLM2 with room for all signs."""
    folder, (config, processor) = tmp_path_factory.mktemp("roomy"), tiny._smolvlm()
    config.text_config.hidden_size = 64
    torch.manual_seed(0)
    model = transformers.AutoModelForImageTextToText.from_config(config, dtype=torch.float32)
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
    """Waves that slide `step` pixels to the right in each frame."""
    rng, (y, x) = np.random.default_rng(seed), np.mgrid[:64, :64]
    waves, phases = rng.normal(0, 0.15, (6, 2, 1, 1)), rng.uniform(0, 7, (6, 1, 1))
    frames = [np.sin(waves[:, 0] * (x - step * t) + waves[:, 1] * y + phases).sum(0) for t in range(4)]
    clip = Clip((128 + 20 * np.stack(frames))[..., None].repeat(3, 3).astype(np.uint8), (0, 1, 2, 3))
    targets = unknown(4)
    targets.flow[:, 0], targets.flow[:, 1] = np.sign(step), 0
    targets.scene[:, -4:] = -np.sign(step), 0, 0, 1
    return sample_of(prompter, clip, targets)


def fit(loss, weights, batch, steps):
    optimizer = torch.optim.Adam(weights, 5e-3)
    for step in range(steps):
        loss(batch(step))["loss"].backward()
        optimizer.step()
        optimizer.zero_grad()


def test_tracking_learns_every_direction_from_one_and_the_tokens_carry_it(coded):
    adapter, code, _, _ = coded
    prompter = Prompter(adapter.backbone, 64)
    films = Films(films_of(adapter, (sliding(prompter, seed, 3) for seed in range(12))), seed=0)

    def batch(step):
        films.epoch = step
        return [films[index] for index in range(len(films))]

    fit(TrackingLoss(adapter), adapter.neck.tracker.parameters(), batch, 150)
    steps = [-3, 3] * 4
    unseen = [sliding(prompter, seed, step).prefix for seed, step in enumerate(steps, 1000)]
    signs = code.read(adapter.encode(unseen)["image"].pooler_output[0])[::4]
    found = signs[:, columns(["moves right", "pans left", "pans up"])].round()
    assert found.tolist() == [[np.sign(step), -np.sign(step), 0] for step in steps]


@pytest.mark.parametrize("change", [Film.mirrored, Film.transposed, Film.reversed])
def test_a_changed_film_is_labelled_as_its_pictures_move(change):
    pictures = torch.zeros(2, 8, 8)
    pictures[0, 1, 4] = pictures[1, 2, 6] = 1  # in the upper right patch: two to the right, and one down
    drift = torch.zeros(2, 2, 2)
    drift[0, 1] = torch.tensor([2, 1])
    film = change(Film(pictures, drift, torch.tensor([2, 1, 1, 1])))
    start, end = (picture.nonzero()[0] for picture in film.pictures)
    assert film.drift[*(start // 4)].tolist() == film.motion[:2].tolist() == (end - start).flip(0).tolist()
    assert film.motion[2:].tolist() == [-1 if change is Film.reversed else 1, 1]


def test_spotting_finds_a_mark_in_unseen_frames_and_ignores_what_is_unknown(coded):
    def frame(marked):
        patches, maps, look = torch.randn(4, 4, 32), torch.zeros(4, 4, len(HERE)), torch.zeros(len(LOOK))
        place = torch.randint(4, (2,)).tolist()
        patches[*place, 7] += 9 * marked
        maps[*place, 0] = look[0] = marked
        maps[..., 1:] = look[1:] = torch.nan
        return Frame(patches.half(), maps, look)

    spotter, frames = coded[0].neck.spotter, [frame(index % 2) for index in range(400)]
    fit(SpottingLoss(spotter, frames), spotter.parameters(), lambda step: frames[step % 20 :: 20], 120)
    fold_whitening(spotter)
    patches, maps, look = map(torch.stack, zip(*(frame(index % 2) for index in range(20)), strict=True))
    local, whole = spotter(patches.float())
    assert torch.equal(local[:, 0] > 0, maps[..., 0] > 0)
    assert torch.equal(whole[:, 0] > 0, look[:, 0] > 0)
    assert not whole[:, 1:].any()


@pytest.fixture
def coded(backbone):
    """An adapter whose neck gives signs, with its code and blank prefixes."""
    adapter, prompter = Adapter(backbone, METHOD), Prompter(backbone, 128)
    blanks = {frames: prompter.prefix(tiny.random_clip(frames=frames)) for frames in (1, 3)}
    code = Code(backbone, blanks[1])
    code.install(adapter.neck)
    return adapter, code, blanks, prompter


def test_the_neck_gives_the_tokens_that_the_decoder_is_taught_on(coded):
    adapter, code, blanks, _ = coded
    adapter.neck.spotter.local.bias.data[1] = adapter.neck.spotter.whole[-1].bias.data[3] = 20
    adapter.neck.tracker.whole[-1].bias.data[[2, 6]] = torch.tensor([-20.0, 20])
    adapter.merge()
    signs = code.read(adapter.encode([blanks[3]])["image"].pooler_output[0]).view(3, 2, 2, -1)
    expected = signs_by_cell(unknown(3), (3, 2, 2)).float().nan_to_num()  # the places alone
    expected[..., columns(HERE)], expected[..., columns(LOOK)] = COVERED / 2, 0.5
    expected[..., columns(["instrument here", "shaft", "advancing"])] = torch.tensor([COVERED, 1, -1])
    expected[..., columns(["late"])] = torch.tensor([-1.0, 0, 1]).view(3, 1, 1, 1)
    torch.testing.assert_close(signs, expected, atol=0.03, rtol=0)  # the connector is faint beside them
    torch.testing.assert_close(code.axes @ code.axes.T, torch.eye(len(SIGNS) + 1), atol=1e-4, rtol=0)


def test_a_blind_read_out_errs_by_the_known_signs_alone(backbone):
    targets = unknown(4)
    targets.scene[:, list(SCENE).index("blurred")] = 1, 0, 0, np.nan
    samples = [sample_of(Prompter(backbone, 64), tiny.random_clip(frames=4), targets)]
    adapter = Adapter(backbone, Method(name="lora"))  # it has no attention to add a loss for
    loss = SeeingLoss(adapter, samples)(samples)["loss"]
    places = (LOCAL["right"] + LOCAL["lower"]) * np.mean((3 * np.array([0.125, 0.375])) ** 2)
    assert loss.item() == pytest.approx(4**0.5 * (places + SCENE["blurred"] * (1 + SCATTER) / 4))


def test_signs_come_in_the_order_of_the_towers_tokens():
    targets = unknown(2)._replace(maps=np.zeros((2, len(THINGS), 8, 8)))
    targets.maps[1, THINGS.index("polyp"), :4, 4:] = 1  # late, in the upper right
    signs = signs_by_cell(targets, (2, 2, 2)).flatten(0, 2)
    assert signs[:, list(SIGNS).index("polyp here")].nonzero().tolist() == [[5]]
    assert signs[:, list(SIGNS).index("right")].sign().tolist() == [-1, 1] * 4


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
    logits, wanted, _ = reading.predict([lessons[0]])
    torch.testing.assert_close(logits, torch.cat(expected), atol=2e-3, rtol=0)
    assert wanted.tolist() == [token for question in asked for token in prompter.answer(question.answer)]


@pytest.fixture
def train(folder):
    def train(stage, out, *more):
        settings = [f"backbone={folder}", f"method={METHOD.model_dump_json()}", "clip.frames=3"]
        settings += ["data.short=0.5", "train={seen_clips: 2, wordings: 2, epochs: 1.4}"]
        settings += [f"train={{stage: {stage}, batch_size: 4, save_every: 2, precision: float32}}"]
        return main(["train", "smoke", "--out", str(out), *settings, *more])

    return train


def changed_parts(before, after):
    old, new = (load_file(folder / "adapter.safetensors") for folder in (before, after))
    changed = [name for name in old if not torch.equal(old[name], new[name])]
    return {re.search(r"neck\.\w+|(vision|text)_model\D+\d", name)[0] for name in changed}


def test_each_stage_trains_its_own_part_and_the_last_is_served(train, tmp_path):
    parts = [
        {"vision_model.encoder.layers.1"},
        {"neck.spotter"},
        {"neck.tracker", "vision_model.encoder.layers.0"},
        {"text_model.layers.0"},
        {"text_model.layers.1"},
    ]
    assert train("seeing", start := tmp_path / "first") == 0
    for stage, trained in zip(STAGES, parts, strict=True):
        assert train(stage, tmp_path / stage, f"train.start_from={start}") == 0
        assert changed_parts(start, tmp_path / stage) == trained
        start = tmp_path / stage
    answered = Engine([start]).answer(tiny.random_clip(), ["Polyp?"], "smoke", max_tokens=2)
    assert len(answered.replies[0].tokens) == 2


@pytest.mark.parametrize("stage", STAGES)
def test_a_killed_stage_resumes_to_the_same_weights(train, tmp_path, monkeypatch, stage):
    assert train(stage, tmp_path / "whole") == 0
    with monkeypatch.context() as patch:
        kill_at(patch, "on_step_end", 3)
        with pytest.raises(Killed):
            train(stage, tmp_path / "broken")
    assert train(stage, tmp_path / "broken") == 0
    assert not changed_parts(tmp_path / "whole", tmp_path / "broken")


def test_a_model_that_cannot_carry_signs_is_refused(train, tiny_backbones, tmp_path, capsys):
    assert train("seeing", tmp_path / "a", "method.neck=null") == 2
    assert "train.stage needs method.neck" in capsys.readouterr().err
    other = [f"backbone={tiny_backbones['internvl']}", "preprocessing.pixels=56"]
    assert train("reading", tmp_path / "b", *other) == 2
    assert "is for SmolVLM2" in capsys.readouterr().err


def test_the_starters_stages_fit_each_other():
    recipes = [
        Recipe.read(Path(name)) for name in (*(f"starter/{stage}" for stage in STAGES[:-1]), "starter")
    ]
    assert [recipe.train.stage for recipe in recipes] == STAGES
    assert [recipe.train.start_from for recipe in recipes] == [None, *(Path("runs", s) for s in STAGES[:-1])]
    assert all(recipe.method == Card.read(STARTER).method for recipe in recipes)


def test_speaking_and_reading_both_meet_the_prompt_without_video(coded):
    _, _, blanks, prompter = coded
    blanks = {0: prompter.prefix(None), 1: blanks[1]}
    asked = (Question("Is it safe?", "I can't tell.", "cannot_tell"),)
    drills = Drills(asked, blanks, prompter, TrainSettings(questions_per_clip=1), 30)
    assert {drills[index].prefix for index in range(30)} == set(blanks.values())
    example = Example("a", "a", "train", asked, None, targets=lambda: unknown(1))
    lessons = Lessons([example] * 300, [], blanks[1], prompter, TrainSettings())
    assert {len(lessons[index].signs) for index in range(300)} == {0, 1}


def test_a_question_on_a_place_draws_attention_to_its_thing(coded):
    adapter, code, blanks, prompter = coded
    targets = unknown(3)
    targets.maps[:, THINGS.index("hook")] = 0
    targets.maps[:, THINGS.index("hook"), 4:, :4] = 1  # in the lower left
    asked = [("Is the hook there?", "named_instrument"), ("Where is the hook?", "named_position")]
    asked.append(("Where is the polyp?", "polyp_position"))  # which is unknown
    questions = tuple(Question(text, "There.", kind) for text, kind in asked)
    example = Example("a", "a", "train", questions, None, targets=lambda: targets)
    lessons = Lessons([example], [], blanks[1], prompter, TrainSettings())
    ((number, shares),) = lessons[0].focus.items()
    assert (number, shares.tolist()) == (1, pytest.approx([0, 0, 1 / 3, 0] * 3))

    reading = ReadingLoss(adapter, code, blanks, lessons).eval()
    before = reading.predict([lessons[0]])[2]
    fit(reading, adapter.parameters.values(), lambda _: [lessons[0]], 30)
    assert reading.predict([lessons[0]])[2] < before / 2
