"""What the reading stage trains on: clips as signs alone, and a fixed stock of wordings."""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor
from torch.utils.data import Dataset

from models.backbones.prompt import Prefix, Prompter
from models.backbones.smolvlm import SmolVLM
from training.data.augment import roughen
from training.data.example import Example, Question
from training.recipe import TrainSettings
from training.starter.questions import kind_of
from training.starter.signs import LOCAL, SIGNS
from training.trainer.code import columns, signs_by_cell

# The neck's signs are faint and noisy, so true ones are made so too.
FAINTEST, LOUDEST = 0.5, 1.1
CLIP_NOISE, TOKEN_NOISE = 0.09, 0.1
FRAMELESS = 0.02  # of the lessons: without video, the answer is a guess
UNKNOWN = 0.5  # a scene's unknown sign is drawn from 0 to this
SEEN_FROM, SEEN_ODDS = 0.7, 0.8  # from that share of the epochs on, so many lessons have the neck's signs
SEEN_NOISE = 0.4  # of the noise above, so that those few clips can't be learnt by heart

type Tokens = tuple[int, ...]
type Sentence = tuple[Tokens, int]  # a question with its answer, and where the answer starts


@dataclass(frozen=True, eq=False)
class Lesson:
    signs: Tensor  # (frames, tokens, signs)
    asked: Sequence[Sentence]
    # By a question's place in `asked`: where the thing lies that it asks about, as shares of all tokens.
    focus: Mapping[int, Tensor] = field(default_factory=dict)


class Lessons(Dataset[Lesson]):
    """Each wording meets every answer of its kind, so none gives its answer away.

    `seen` holds the signs that the neck gives the first few examples.
    """

    def __init__(
        self,
        examples: Sequence[Example],
        seen: Sequence[Tensor],
        blank: Prefix,
        prompter: Prompter,
        settings: TrainSettings,
    ) -> None:
        self._examples, self._seen, self._settings, self.epoch = examples, seen, settings, 0
        self._true = [true_signs(example, blank) for example in examples]
        rng = random.Random(settings.seed)
        texts: dict[object, dict[str, None]] = defaultdict(dict)  # in their order, and once each
        answers: dict[object, set[str]] = defaultdict(set)
        for question in (question for example in examples for question in example.questions):
            rough = rng.random() < settings.roughen_wordings
            texts[kind_of(question)][roughen(question.text, rng) if rough else question.text] = None
            answers[kind_of(question)].add(question.answer)
        # A kind costs its wordings times its answers, so one with few answers can have more.
        most = {kind: round(settings.wordings * max(1, 3 / len(some)) ** 2) for kind, some in answers.items()}
        self._wordings = {
            kind: [tuple(prompter.question(blank, text)) for text in list(some)[: most[kind]]]
            for kind, some in texts.items()
        }
        self._answers = {text: tuple(prompter.answer(text)) for some in answers.values() for text in some}
        self.sentences: list[Sentence] = sorted(
            (wording + self._answers[answer], len(wording))
            for kind, wordings in self._wordings.items()
            for wording in wordings
            for answer in answers[kind]
        )

    def __len__(self) -> int:
        return len(self._examples)

    def __getitem__(self, index: int) -> Lesson:
        rng, asked = random.Random(f"{self._settings.seed} {self.epoch} {index}"), []
        noise = torch.Generator().manual_seed(rng.getrandbits(32))
        if self._seen and self.epoch >= SEEN_FROM * self._settings.epochs and rng.random() < SEEN_ODDS:
            index %= len(self._seen)
            signs, noisiness = self._seen[index], SEEN_NOISE
        else:
            guesses, gains = torch.rand(2, len(SIGNS), generator=noise)
            guesses[: len(LOCAL)] = 0
            signs, noisiness = self._true[index], 1.0
            signs = signs.where(~signs.isnan(), UNKNOWN * guesses) * (FAINTEST + (LOUDEST - FAINTEST) * gains)
        signs = signs + noisiness * CLIP_NOISE * torch.randn(len(SIGNS), generator=noise)
        signs += noisiness * TOKEN_NOISE * torch.randn(signs.shape, generator=noise)
        focus: dict[int, Tensor] = {}
        for number, question in enumerate(self._examples[index].questions):
            wording = rng.choice(self._wordings[kind_of(question)])
            asked.append((wording + self._answers[question.answer], len(wording)))
            if sign := _pointed_at(question):
                cover = self._true[index][..., columns([sign])].nan_to_num().flatten()
                focus |= {number: cover / cover.sum()} if cover.any() else {}
        return Lesson(signs[:0], asked) if rng.random() < FRAMELESS else Lesson(signs, asked, focus)


def _pointed_at(question: Question) -> str | None:
    """The sign of the thing whose place or motion is asked for."""
    kind, *names = kind_of(question)
    thing, _, asked = kind.partition("_")
    return f"{names[0] if names else thing} here" if asked in ("position", "motion") else None


def true_signs(example: Example, blank: Prefix) -> Tensor:
    assert example.targets and blank.grid, "only data with targets has signs"
    targets, side = example.targets(), blank.grid.height // SmolVLM.merge
    return signs_by_cell(targets, (len(targets.scene), side, side)).flatten(1, 2)
