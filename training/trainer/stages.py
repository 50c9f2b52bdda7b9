"""Training by signs, for a machine too small to train end to end.

The tower learns to see signs, the neck to spot and track them, the decoder to speak, and its last layer to
read signs. No stage runs more of the model than it trains.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from models.adapters.adapter import Adapter
from models.backbones.backbone import Backbone
from models.backbones.prompt import Prompter
from models.video.clip import Clip
from training.data.example import Example
from training.recipe import Recipe
from training.trainer.code import Code
from training.trainer.lessons import Lessons
from training.trainer.reading import ReadingLoss
from training.trainer.samples import Sample, Samples
from training.trainer.seeing import SeeingLoss
from training.trainer.speaking import Drills, SpeakingLoss
from training.trainer.spotting import Frames, SpottingLoss, frames_of
from training.trainer.tracking import Films, TrackingLoss, films_of


class Stage:
    """What is worked out before the first step is in no checkpoint: a resumed run finds it again."""

    def __init__(self, recipe: Recipe, backbone: Backbone, adapter: Adapter, prompter: Prompter) -> None:
        assert adapter.neck, "the recipe has checked that"
        self._recipe, self._adapter, self._neck, self._prompter = recipe, adapter, adapter.neck, prompter
        grey, shape = np.full((recipe.clip.frames, 64, 64, 3), 100, np.uint8), recipe.clip
        times = tuple(shape.spacing * index for index in range(shape.frames))
        self._blanks = {  # by the number of frames
            frames: prompter.prefix(
                Clip(grey[:frames], times[:frames]) if frames else None, recipe.system_prompt
            )
            for frames in range(shape.frames + 1)
        }
        self._code = Code(backbone, self._blanks[1])
        self._code.install(adapter.neck)

    def begin(self, samples: Samples) -> tuple[nn.Module, Any]:
        """The objective, and what it is trained on."""
        adapter, settings = self._adapter, self._recipe.train
        for name, weight in adapter.parameters.items():
            weight.requires_grad_(bool(re.match(self._trained, name)))
        match settings.stage:
            case "seeing":
                return SeeingLoss(adapter, samples), samples
            case "spotting":
                frames = Frames(frame for sample in _each(samples) for frame in frames_of(adapter, sample))
                return SpottingLoss(self._neck.spotter, frames.frames), frames
            case "tracking":
                return TrackingLoss(adapter), Films(films_of(adapter, _each(samples)), settings.seed)
            case "speaking":
                questions = [question for example in self._examples for question in example.questions]
                drills = Drills(questions, self._blanks, self._prompter, settings, len(samples))
                return SpeakingLoss(adapter, self._code, drills), drills
        seen = list(
            map(self._signs_seen, tqdm(self._examples[: settings.seen_clips], "seeing", disable=None))
        )
        lessons = Lessons(self._examples, seen, self._blanks[1], self._prompter, settings)
        return ReadingLoss(adapter, self._code, self._blanks, lessons), lessons

    @property
    def _trained(self) -> str:
        """A pattern for the names of this stage's weights."""
        family, last = self._adapter.backbone.family, len(self._adapter.model.model.text_model.layers) - 1
        return {
            "seeing": rf"{family.blocks}\.[1-9]",  # the first layer is the tracker's
            "spotting": r"neck\.spotter",
            "tracking": r"neck\.tracker",
            "speaking": family.decoder_projections,
            "reading": rf"model\.text_model\.layers\.{last}\.",
        }[str(self._recipe.train.stage)]

    @cached_property
    def _examples(self) -> list[Example]:
        stream = self._recipe.data.stream(self._recipe.clip)
        assert stream, "filmed data is a stream"
        return [stream.example(number) for number in range(stream.length)]

    @torch.no_grad()
    def _signs_seen(self, example: Example) -> Tensor:
        """(frames, tokens, signs), as the neck gives them."""
        prefix = self._prompter.prefix(example.load(), self._recipe.system_prompt)
        assert prefix.grid
        tokens = torch.cat(self._adapter.encode([prefix])["image"].pooler_output)
        return self._code.read(tokens).unflatten(0, (prefix.grid.steps, -1)).cpu()


def _each(samples: Samples) -> Iterator[Sample]:
    return (samples[number] for number in tqdm(range(len(samples)), "filming", unit="clip", disable=None))
