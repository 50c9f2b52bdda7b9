import json
from pathlib import Path

import numpy as np
import pytest

from models.video.clip import Clip, ClipShape
from training.evaluation.controls import alter, commonest, worth_guessing
from training.evaluation.marks import Marks
from training.evaluation.predictions import IN_TEMPLATE, Prediction
from training.evaluation.run import evaluate
from training.recipe import Recipe

REAL_COLON = Path(__file__).parents[4] / "shared/data/real-colon-vqa"
needs_questions = pytest.mark.skipif(not REAL_COLON.is_dir(), reason="needs REAL-Colon-VQA's questions")


def order(control, frames=8, seed="", anchor="centre"):
    clip = Clip(np.arange(frames, dtype=np.uint8).reshape(-1, 1, 1, 1), tuple(range(frames)))
    altered = alter(clip, control, ClipShape(anchor=anchor), seed)
    assert altered.times == clip.times
    return altered.frames.ravel().tolist()


def test_frozen_repeats_the_frame_of_the_moment():
    assert order("frozen") == [4] * 8
    assert order("frozen", anchor="end") == [7] * 8


def test_an_answer_that_the_test_never_has_is_not_guessed():
    seen = [("place", "none")] * 3 + [("place", "left"), ("phase", "first"), ("phase", "left")]
    tested = [("place", "left"), ("place", "right"), ("phase", "last")]
    assert worth_guessing(seen, tested) == seen[3:]


def test_reversed():
    assert order("reversed", 4) == [3, 2, 1, 0]


@pytest.mark.parametrize("frames", [3, 4, 8])
def test_a_shuffle_is_seeded_and_neither_forward_nor_backward(frames):
    forward = list(range(frames))
    orders = [order("shuffled", frames, str(seed)) for seed in range(50)]
    assert all(sorted(each) == forward and each not in (forward, forward[::-1]) for each in orders)
    assert orders[0] == order("shuffled", frames, "0")
    assert len(set(map(tuple, orders))) > 1


def test_the_shortest_clips_can_be_shuffled():
    assert (order("shuffled", 1), order("shuffled", 2)) == ([0], [1, 0])


def test_commonest_answers_by_type():
    seen = [("side", "Left."), ("side", "Up."), ("tool", "Hook."), ("tool", "Snare."), ("tool", "Snare.")]
    rows = [Prediction("?", "", question_type=kind) for kind in ("side", "tool", "new")]
    assert [row.prediction for row in commonest(rows, seen)] == ["Left.", "Snare.", "Snare."]


@needs_questions
def test_real_colon_without_frames_or_model(tmp_path):
    recipe = Recipe.read(Path("real_colon"), [f"data.questions={REAL_COLON}", "evaluate.zero_shot=false"])
    marks = evaluate(recipe, [], tmp_path)[0].commonest.by("wording")[IN_TEMPLATE]
    assert len(marks.rows) == 1721
    assert (marks.scores["rouge_l"], marks.accuracy) == pytest.approx((0.780, 0.511), abs=5e-4)


@needs_questions
def test_real_colon_references_are_all_strictly_right_but_miss_keywords():
    lines = (REAL_COLON / "real_colon_vqa_in_domain.jsonl").read_text(encoding="utf-8").splitlines()
    kept = ("short_answer", "question", "question_type")
    rows = [
        Prediction(r["answer"], r["answer"], **{key: r[key] for key in kept}) for r in map(json.loads, lines)
    ]
    scores = Marks.of(rows).scores
    assert (scores["accuracy"], scores["keyword_accuracy"]) == (1, 6034 / 6424)
