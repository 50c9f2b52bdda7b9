"""Training samples: a clip's questions and answers packed behind its one prefix."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import torch
from torch import Tensor
from torch.utils.data import Dataset

from models.backbones.prompt import Prefix, Prompter
from training.data.augment import roughen, vary_wording
from training.data.example import Example, Stream, Targets
from training.recipe import TrainSettings

IGNORED = -100  # the label that transformers' loss skips


@dataclass(frozen=True, eq=False)
class Sample:
    """The tensors describe what follows the prefix, and are all (L,)."""

    prefix: Prefix
    ids: Tensor
    labels: Tensor  # the ids of answers, IGNORED elsewhere
    branches: Tensor  # which question a token belongs to, from 1
    offsets: Tensor  # how far into its branch
    targets: Targets | None = None

    def pin_memory(self) -> Self:
        """Called by torch's loader, on a thread of its own, when the sample is bound for a GPU."""
        pixels = {name: values.pin_memory() for name, values in self.prefix.pixels.items()}
        return replace(self, prefix=replace(self.prefix, pixels=pixels))


def pack(prompter: Prompter, prefix: Prefix, pairs: Sequence[tuple[str, str]]) -> Sample:
    rows = []
    for branch, (question, answer) in enumerate(pairs, start=1):
        asked = prompter.question(prefix, question)
        for offset, token in enumerate(asked + prompter.answer(answer)):
            rows.append((token, token if offset >= len(asked) else IGNORED, branch, offset))
    return Sample(prefix, *torch.tensor(rows).T)


class Samples(Dataset[Sample]):
    """With `held_out`, wordings vary from epoch to epoch and avoid those in it.

    A listed clip with too many questions makes several samples. A stream's clip drops the rest.
    """

    def __init__(
        self,
        examples: Sequence[Example] | Stream,
        prompter: Prompter,
        system_prompt: str,
        settings: TrainSettings,
        held_out: frozenset[str] | None = None,
    ) -> None:
        if not isinstance(examples, Stream):
            most = settings.questions_per_clip
            parts = [
                replace(example, questions=example.questions[start : start + most])
                for example in examples
                for start in range(0, len(example.questions), most)
            ]
            examples = Stream(len(parts), parts.__getitem__, {})
        self._stream, self._prompter, self._system_prompt = examples, prompter, system_prompt
        self._settings, self._held_out = settings, held_out
        self.epoch = 0

    def __len__(self) -> int:
        return self._stream.length

    def __getitem__(self, index: int) -> Sample:
        example, settings, pairs = self._stream.example(index), self._settings, []
        rng = random.Random(f"{settings.seed} {self.epoch} {index}")  # the same after a resume
        training = example.split == "train"
        for question in example.questions[: settings.questions_per_clip]:
            text = question.text if self._held_out is None else vary_wording(question, rng, self._held_out)
            rough = training and rng.random() < settings.roughen_wordings
            pairs.append((roughen(text, rng) if rough else text, question.answer))
        sample = pack(self._prompter, self._prompter.prefix(example.load(), self._system_prompt), pairs)
        targets = example.targets() if settings.needs_targets and example.targets else None
        return replace(sample, targets=targets)
