"""The controls: what a system scores without the video, its motion or its order."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from models.video.clip import Clip, ClipShape
from training.evaluation.predictions import Prediction

FRAME_CONTROLS = ("frozen", "shuffled", "reversed")
LABELS = {
    "commonest": "Commonest answer",
    "no_video": "No video",
    "frozen": "One frame repeated",
    "shuffled": "Frames shuffled",
    "reversed": "Frames reversed",
}


def commonest(rows: Sequence[Prediction], seen: Iterable[tuple[str, str]]) -> list[Prediction]:
    """Answer each row with the commonest answer of its type among `seen` pairs of type and answer.

    A tie goes to the answer seen first, and a type never seen gets the commonest answer of all.
    """
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    overall: Counter[str] = Counter()
    for kind, answer in seen:
        counts[kind][answer] += 1
        overall[answer] += 1
    best = {kind: answers.most_common(1)[0][0] for kind, answers in counts.items()}
    fallback = overall.most_common(1)[0][0]
    return [
        replace(row, prediction=best.get(row.question_type, fallback), probability=None, cut_off=False)
        for row in rows
    ]


def worth_guessing(
    seen: Sequence[tuple[str, str]], tested: Iterable[tuple[str, str]]
) -> list[tuple[str, str]]:
    """The pairs of type and answer, less those that are never right in the test: they are too easy to beat.

    A type with no answer in common keeps them all.
    """
    shared = set(seen) & set(tested)
    types = {kind for kind, _ in shared}
    return [pair for pair in seen if pair in shared or pair[0] not in types]


def alter(clip: Clip, control: str, shape: ClipShape, seed: str) -> Clip:
    """The clip under a frame control. Its times stay in order, so the prompt gives nothing away."""
    forward = list(range(len(clip.frames)))
    if control == "frozen":
        order = [forward[-1] if shape.anchor == "end" else len(forward) // 2] * len(forward)
    elif control == "reversed" or len(forward) < 3:
        order = forward[::-1]
    else:
        order, rng = forward.copy(), random.Random(seed)
        while order in (forward, forward[::-1]):
            rng.shuffle(order)
    return replace(clip, frames=clip.frames[order])
