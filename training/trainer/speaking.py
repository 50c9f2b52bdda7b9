"""The speaking stage: the decoder learns what each wording asks and how such answers go, and sees no clip.

Its last layer is left for the reading stage, and is handed the kind of question as plainly as can be.
"""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import Dataset
from transformers.modeling_outputs import BaseModelOutputWithPooling

from models.adapters.adapter import Adapter
from models.backbones.prompt import Prefix, Prompter
from training.data.augment import roughen
from training.data.example import Question
from training.recipe import TrainSettings
from training.starter.questions import kind_of
from training.starter.signs import SIGNS
from training.trainer.code import Code
from training.trainer.objective import AnswerLoss
from training.trainer.samples import IGNORED, Sample, pack
from training.trainer.whitening import whitened_on_exit

KIND_WEIGHT = 0.5
HEAD_RATE = 25.0  # times the learning rate
WHITENING_DRILLS = 6
DECLINING = 3.0  # times the odds of what it can't tell, which is all else that may be asked
FRAMELESS = 0.25  # of the drills. The page asks every question without video too
NOISE = 0.35  # of the signs, which mean nothing here


@dataclass(frozen=True, eq=False)
class Drill(Sample):
    kinds: Sequence[int] = ()  # of each question


class Drills(Dataset[Drill]):
    """Questions of unrelated clips behind a blank one. A type with many wordings comes up more often."""

    def __init__(
        self,
        questions: Sequence[Question],
        blanks: Mapping[int, Prefix],
        prompter: Prompter,
        settings: TrainSettings,
        length: int,
    ) -> None:
        self._by_type: dict[str, list[Question]] = defaultdict(list)
        for question in questions:
            self._by_type[question.type].append(question)
        self.kinds = sorted(set(map(kind_of, questions)))
        self._odds = [
            len({question.text for question in group}) ** 0.5 * (DECLINING if name == "cannot_tell" else 1)
            for name, group in self._by_type.items()
        ]
        self._blanks, self._prompter, self._settings = blanks, prompter, settings
        self._length, self.epoch = length, 0

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: int) -> Drill:
        rng, groups = random.Random(f"{self._settings.seed} {self.epoch} {index}"), [*self._by_type.values()]
        asked = list(map(rng.choice, rng.choices(groups, self._odds, k=self._settings.questions_per_clip)))
        rough = self._settings.roughen_wordings
        pairs = [(roughen(q.text, rng) if rng.random() < rough else q.text, q.answer) for q in asked]
        frames = 0 if rng.random() < FRAMELESS else rng.randint(1, max(self._blanks))
        sample = pack(self._prompter, self._blanks[frames], pairs)
        return Drill(**vars(sample), kinds=[self.kinds.index(kind_of(question)) for question in asked])


class SpeakingLoss(AnswerLoss):
    def __init__(self, adapter: Adapter, code: Code, drills: Drills) -> None:
        super().__init__(adapter)
        self.code = code
        self.last = adapter.model.model.text_model.layers[-1]
        self.last.requires_grad_(False)
        channels = code.directions.shape[1]
        self.head = nn.Linear(channels, len(drills.kinds), device=adapter.model.device)
        self.rates[id(self.head.weight)] = HEAD_RATE
        with whitened_on_exit(adapter.model, self.rates):
            for index in range(WHITENING_DRILLS):
                super().forward([drills[index]])

    def forward(self, samples: Sequence[Any]) -> dict[str, Tensor]:
        reached: list[Tensor] = []
        samples = sorted(samples, key=lambda sample: len(sample.prefix.ids))  # as the answers' loss does
        with self.last.register_forward_pre_hook(lambda _, inputs: reached.append(inputs[0])):
            output = super().forward(samples)
        states, kinds = [], []
        for drill, row in zip(samples, reached[0], strict=True):
            (answering,) = (drill.labels != IGNORED).nonzero(as_tuple=True)
            states.append(row[len(drill.prefix.ids) + answering - 1])
            kinds.append(torch.tensor(drill.kinds)[drill.branches[answering] - 1])
        logits = self.head(functional.batch_norm(torch.cat(states).float(), None, None, training=True))
        kind_loss = functional.cross_entropy(logits, torch.cat(kinds).to(logits.device))
        return output | {"loss": output["loss"] + KIND_WEIGHT * kind_loss}

    def _encode(self, samples: Sequence[Sample]) -> tuple[dict[str, Any], dict[str, Tensor]]:
        visual = self.adapter.backbone.family.visual_token(self.adapter.model.config)
        counts = [int((sample.prefix.ids == visual).sum()) for sample in samples]
        signs = [NOISE * (torch.randn(len(SIGNS)) + torch.randn(count, len(SIGNS)) / 2) for count in counts]
        tokens = [self.code.write(some).to(self.adapter.model.dtype) for some in signs]
        return {"image": BaseModelOutputWithPooling(pooler_output=tokens)}, {}
