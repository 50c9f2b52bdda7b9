"""Dropping questions until no answer of a type can be guessed from how common it is."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from training.data.example import Question
from training.starter.shot import Shot

Asked = tuple[Shot, Sequence[Question]]
Group = tuple[object, ...]

LEAST_KEPT = 0.3  # of an answer that is the only one that its source gives, in training


def balanced(asked: Sequence[Asked], per_type: int | None = None) -> list[tuple[Question, ...]]:
    """For held-out clips. The commonest answer of each group is cut to the size of the next.

    With `per_type`, each type is then cut to about so many questions, on as few clips as will do.
    """
    groups: dict[Group, dict[object, list[Question]]] = defaultdict(lambda: defaultdict(list))
    for shot, questions in asked:
        for question in questions:
            # Neither the source, the framing nor the instrument's name may tell whether a thing is there.
            about_things = question.type.endswith(("_present", "_visible", "_instrument"))
            stratum = (*_group(shot, question), shot.close_up) if about_things else (question.type,)
            groups[stratum][question.short_answer].append(question)
    alike: list[list[Question]] = []
    for answers in groups.values():
        cap = [*sorted(map(len, answers.values()), reverse=True), 0][1]
        for questions in answers.values():
            spread = np.linspace(0, len(questions) - 1, min(cap, len(questions))).astype(int)
            alike.append([questions[index] for index in spread])
    if per_type:
        alike = _gathered(asked, alike, per_type)
    kept = {id(question) for questions in alike for question in questions}
    return [tuple(question for question in questions if id(question) in kept) for _, questions in asked]


def _gathered(asked: Sequence[Asked], alike: list[list[Question]], per_type: int) -> list[list[Question]]:
    """The same share of each list of a type, from the clips that rare types need anyway."""
    counts = Counter(question.type for questions in alike for question in questions)
    left = {id(question) for questions in alike for question in questions}
    need: dict[int, int] = {}
    for _, questions in asked:
        rarest = min((counts[question.type] for question in questions if id(question) in left), default=0)
        need |= dict.fromkeys(map(id, questions), rarest)
    return [
        sorted(some, key=lambda q: need[id(q)])[: math.ceil(len(some) * per_type / counts[some[0].type])]
        for some in alike
        if some
    ]


class Thinning:
    """For training clips, which are made one at a time: the odds come from a sample of them."""

    def __init__(self, sample: Iterable[Asked]) -> None:
        counts: dict[Group, Counter[object]] = defaultdict(Counter)
        for shot, questions in sample:
            for question in questions:
                counts[_group(shot, question)][question.short_answer] += 1
        self._odds = {
            (*group, answer): max(LEAST_KEPT, 1.5 * [*sorted(seen.values(), reverse=True), 0][1] / count)
            for group, seen in counts.items()
            for answer, count in seen.items()
            if group[0] not in ("procedure", "cannot_tell")  # there, a source has one answer by its nature
        }

    def thin(self, shot: Shot, questions: Sequence[Question], rng: np.random.Generator) -> list[Question]:
        return [q for q in questions if rng.random() < self._odds.get((*_group(shot, q), q.short_answer), 1)]


def _group(shot: Shot, question: Question) -> Group:
    named = question.answer.split()[2] if question.type == "named_instrument" else None
    return question.type, shot.still.source, named
