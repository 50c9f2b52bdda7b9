import json
from collections import Counter, defaultdict

import cv2
import numpy as np
import pytest

from app.cli import main
from assets import STARTER
from models.adapters.card import Card, QuestionType
from models.answering.question_types import match_type
from models.answering.vocabulary import letters
from models.errors import UserError
from models.video.clip import ClipShape
from training.starter import wording
from training.starter.dataset import StarterData


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """Two or three made-up files in the layout of each source."""
    root, rng = tmp_path_factory.mktemp("data"), np.random.default_rng(0)

    def write(name, content):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content) if isinstance(content, str) else cv2.imwrite(root / name, content)

    def image(name):
        write(name, rng.integers(40, 255, (72, 96, 3), dtype=np.uint8))

    def mask(name, value):
        write(name, cv2.circle(np.zeros((72, 96), np.uint8), (38, 28), 7, value, -1))

    def rows(name, values):
        write(name, "\n".join(map(json.dumps, values)))

    for name in ("kvasir-seg/images/1", "kvasir-vqa/normal/a", "cp-child/polyp/1", "cp-child/non-polyp/1"):
        image(f"{name}.jpg")
    for name in ("surgvu/case122/0", "surgvu/case131/0", "photos/tree", "photos/house"):
        image(f"{name}.jpg")
    mask("kvasir-seg/masks/1.png", 255)
    question = {"image": "kvasir-seg/images/1.jpg", "question": "How many instruments?", "answer": "1"}
    rows("kvasir-vqa/qa.jsonl", [question])
    for sequence in ("seq01", "seq20"):
        image(f"cvc-clinicdb/images/{sequence}/1.jpg")
        mask(f"cvc-clinicdb/masks/{sequence}/1.png", 255)
    hook = [60, 2, 1, 0.4, 0.4, 0.2, 0.2, 2, 0, 1, -1, -1, -1, -1, 3]
    for video in ("VID68", "VID73"):
        image(f"cholect50/videos/{video}/000005.jpg")
        labels = {"categories": {"verb": {"2": "dissect"}}, "annotations": {"5": [hook], "6": [hook]}}
        rows(f"cholect50/labels/{video}.json", [labels])
    boxes = [{"instrument": "clipper", "box": [0.4, 0.4, 0.2, 0.2]}]
    image("m2cai16-tool-locations/VID76/1.jpg")
    rows(
        "m2cai16-tool-locations/labels.jsonl",
        [{"image": "VID76/1.jpg", "video": "VID76", "phase": 2, "boxes": boxes}],
    )
    scapes = {"video004": "test", "video050": "test"}
    for video in scapes:
        image(f"endoscapes/{video}/1.jpg")
        mask(f"endoscapes/{video}/1.png", 5)
    rows(
        "endoscapes/labels.jsonl",
        [{"image": f"{v}/1.jpg", "video": v, "split": s} for v, s in scapes.items()],
    )
    asked = {"question_type": "scope_motion", "question": "Is the scope on its way?"}
    rows("real-colon-vqa/real_colon_vqa_out_of_domain.jsonl", [asked])
    return root


def data(root, **settings):
    return StarterData(kind="starter", root=root, photos=root / "photos", drawn=2, size=64, **settings)


@pytest.fixture(scope="module")
def examples(root):
    return data(root, train_clips=300, val_clips=20, test_clips=300).examples(ClipShape(), True)


def test_labels_are_read(root):
    stills = {still.video: still for still in data(root).stills}
    assert (stills["VID68"].actions, stills["VID68"].phase) == ({"hook": "dissect"}, "gallbladder dissection")
    assert [thing for thing, there in stills["VID76"].present.items() if there] == ["clipper"]
    assert stills["video050"].present == {"gallbladder": True, "instrument": False, "polyp": False}
    assert stills["VID71"].split == "train"  # one operation, under the name that its other data set uses


def test_no_video_is_in_two_splits_and_no_drawing_is_scored(examples):
    splits = defaultdict(set)
    for example in examples:
        splits[example.video].add(example.split)
    assert all(len(found) == 1 for found in splits.values())
    assert {split for video, (split,) in splits.items() if video.startswith("drawn")} == {"train"}
    assert "train" not in splits["cvc-seq01"] | splits["cvc-seq20"]


def test_held_out_yes_and_no_are_exactly_balanced(examples):
    counts = Counter((q.type, q.short_answer) for e in examples if e.split == "test" for q in e.questions)
    kinds = {kind for kind, answer in counts if answer in ("yes", "no")}
    assert {"gallbladder_present", "scope_moving", "named_instrument"} <= kinds
    assert all(counts[kind, "yes"] == counts[kind, "no"] for kind in kinds)


def test_a_quota_keeps_each_type_balanced_on_fewer_clips(root, examples):
    fewer = data(root, train_clips=1, test_clips=300, per_type=10).examples(ClipShape(), True)
    whole, kept = ([e for e in group if e.split == "test"] for group in (examples, fewer))
    before, after = (Counter(q.type for e in group for q in e.questions) for group in (whole, kept))
    assert all(min(10, count) <= after[kind] < 20 for kind, count in before.items())
    answers = Counter((q.type, q.short_answer) for example in kept for q in example.questions)
    assert all(answers[kind, "yes"] == answers[kind, "no"] for kind in after)
    assert len(kept) < len(whole) / 2


def test_the_test_set_does_not_depend_on_the_training_settings(root, examples):
    other = data(root, train_clips=5, seed=9, test_clips=300).examples(ClipShape(), True)
    ours, theirs = ([e for e in group if e.split == "test"] for group in (examples, other))
    assert [e.questions for e in ours] == [e.questions for e in theirs]
    assert (ours[0].load().frames == theirs[0].load().frames).all()


def test_no_wording_is_both_trained_and_held_out_or_has_two_types():
    trained = Counter(
        text for kind in wording.TYPES for text in set(map(letters, wording.every_trained(kind)))
    )
    assert trained.most_common(1)[0][1] == 1
    held_out = {
        letters(text.format(instrument="hook")) for some in wording.held_out().values() for text in some
    }
    shipped = {letters(text) for kind in Card.read(STARTER).question_types.values() for text in kind.wordings}
    assert not held_out & {*trained, *shipped}


def test_no_two_types_are_mistaken_for_each_other():
    kinds = {name: QuestionType(wordings=wording.every_trained(name)) for name in wording.TYPES}
    card = Card.read(STARTER).model_copy(update={"question_types": kinds})
    for name, kind in card.question_types.items():
        assert {match_type(f"{text} Please.", card) for text in kind.wordings[:3]} <= {name, None}
    assert match_type("Have you found a polyp?", card) == "polyp_present"
    assert match_type("Find the lesion, please", card) == "polyp_position"


def test_real_colons_rewordings_are_only_tested(examples):
    questions = [question for example in examples for question in example.questions]
    assert "Is the scope on its way?" in {q.reworded for q in questions} - {q.text for q in questions}


def test_the_stream_starts_with_the_listed_clips_and_goes_on(root, monkeypatch):
    monkeypatch.setattr("training.starter.dataset.PILOT", 20)
    source = data(root, train_clips=10**6, val_clips=0, test_clips=0)
    listed, stream = source.examples(ClipShape(), True), source.stream(ClipShape())
    assert (len(listed), stream.length) == (20, 10**6)
    assert [stream.example(n).questions for n in range(20)] == [example.questions for example in listed]
    late, again = stream.example(999_999), stream.example(999_999)
    assert late.split == "train" and (late.load().frames == again.load().frames).all()
    assert all(question.text in stream.wordings[question.type] for question in late.questions)


def test_what_is_not_taught_is_declined(root):
    taught = data(root, train_clips=200, test_clips=0, types=("procedure", "cannot_tell"))
    questions = [q for example in taught.examples(ClipShape(), True) for q in example.questions]
    assert {question.type for question in questions} == {"procedure", "cannot_tell"}
    about_motion = [q for q in questions if q.text in wording.every_trained("scope_moving")]
    assert {question.short_answer for question in about_motion} == {"can't tell"}


def test_cp_child_can_be_held_out(root):
    splits = [
        {still.split for still in data(root, test_on_cp_child=held).stills if still.source == "cp-child"}
        for held in (False, True)
    ]
    assert splits == [{"train"}, {"test"}]


def test_missing_sources_are_named(tmp_path):
    with pytest.raises(UserError, match=r"kvasir-seg.*surgvu"):
        data(tmp_path).examples(ClipShape(), True)


def test_the_starter_recipe_trains_on_qwen(root, tiny_backbones, tmp_path):
    overrides = [
        f"backbone={tiny_backbones['qwen3_vl']}",
        f"data.root={root}",
        f"data.photos={root / 'photos'}",
    ]
    overrides += ["data={train_clips: 6, val_clips: 6, drawn: 2, size: 64}", "preprocessing.pixels=64"]
    overrides += ["train={batch_size: 2, workers: 0}"]
    assert main(["train", "starter/full", "--out", str(tmp_path), *overrides]) == 0
    assert Card.read(tmp_path).training.steps == 3
