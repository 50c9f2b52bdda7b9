"""Training by signs, for a machine too small to train end to end.

The tower learns to see signs, the decoder to speak, and its last layer to read signs. No stage runs more of
the model than it trains.
"""

import re
from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from models.adapters.adapter import Adapter
from models.backbones.backbone import Backbone
from models.backbones.prompt import Prompter
from models.backbones.smolvlm import SmolVLM
from models.errors import UserError
from models.video.clip import Clip
from training.data.example import Example
from training.recipe import Recipe
from training.starter.signs import SIGNS
from training.trainer.code import Code
from training.trainer.lessons import Lessons, match_spread, true_signs
from training.trainer.priming import prime_motion
from training.trainer.reading import ReadingLoss
from training.trainer.samples import Samples
from training.trainer.seeing import SeeingLoss
from training.trainer.speaking import Drills, SpeakingLoss
from training.trainer.whitening import fold_whitening


class Stage:
    """What is worked out before the first step is in no checkpoint: a resumed run finds it again."""

    def __init__(self, recipe: Recipe, backbone: Backbone, adapter: Adapter, prompter: Prompter) -> None:
        assert recipe.method and recipe.method.connector
        if not isinstance(backbone.family, SmolVLM):
            raise UserError("train.stage is for SmolVLM2; other backbones are trained end to end")
        if recipe.method.connector.rank != len(SIGNS) + 1:
            raise UserError(f"train.stage needs method.connector.rank={len(SIGNS) + 1}")
        self._recipe, self._adapter, self._prompter = recipe, adapter, prompter
        grey, shape = np.full((recipe.clip.frames, 64, 64, 3), 100, np.uint8), recipe.clip
        times = tuple(shape.spacing * index for index in range(shape.frames))
        self._blanks = {
            frames: prompter.prefix(Clip(grey[:frames], times[:frames]), recipe.system_prompt)
            for frames in range(1, shape.frames + 1)
        }
        self._code = Code(adapter, backbone, self._blanks[1])

    def begin(self, samples: Samples) -> tuple[nn.Module, Any]:
        """The objective, and what it is trained on."""
        adapter, settings, family = self._adapter, self._recipe.train, self._adapter.backbone.family
        last = len(adapter.model.model.text_model.layers) - 1
        parts = {"seeing": family.tower, "speaking": family.decoder_projections}
        trained = parts.get(str(settings.stage), rf"model\.text_model\.layers\.{last}\.")
        for name, weight in adapter.parameters.items():
            weight.requires_grad_(bool(re.match(trained, name)))
        match settings.stage:
            case "seeing":
                self._prime()
                return SeeingLoss(adapter, self._code.read_out, samples), samples
            case "speaking":
                questions = [question for example in self._examples for question in example.questions]
                drills = Drills(questions, self._blanks, self._prompter, settings, len(samples))
                return SpeakingLoss(adapter, self._code, drills), drills
        lessons = Lessons(self._examples, self._matched_signs(), self._blanks[1], self._prompter, settings)
        return ReadingLoss(adapter, self._code, self._blanks, lessons), lessons

    def finish(self, objective: nn.Module) -> None:
        """Leave all that was learnt in the adapter's own weights."""
        fold_whitening(self._adapter.model)
        if isinstance(objective, SeeingLoss):
            self._code.install(objective.read_out())

    @cached_property
    def _examples(self) -> list[Example]:
        stream = self._recipe.data.stream(self._recipe.clip)
        assert stream, "filmed data is a stream"
        return [stream.example(number) for number in range(stream.length)]

    def _matched_signs(self) -> list[Tensor]:
        """The first examples' signs, once the connector has been turned up to give them loud enough."""
        examples = self._examples[: self._recipe.train.seen_clips]
        if not examples:
            return []
        seen = [self._signs_seen(example) for example in tqdm(examples, "seeing", disable=None)]
        gain, offset = match_spread(seen, [true_signs(example, self._blanks[1]) for example in examples])
        read_out = self._code.read_out
        self._code.install(gain.to(read_out)[:, None] * read_out, offset)
        return [gain * signs + offset for signs in seen]

    @torch.no_grad()
    def _signs_seen(self, example: Example) -> Tensor:
        """(frames, tokens, signs), as the connector gives them."""
        prefix = self._prompter.prefix(example.load(), self._recipe.system_prompt)
        assert prefix.grid
        tokens = torch.cat(self._adapter.encode([prefix])["image"].pooler_output).float()
        signs = torch.linalg.lstsq(self._code.directions.T, tokens.T).solution[:-1].T
        return signs.unflatten(0, (prefix.grid.steps, -1)).cpu()

    def _prime(self) -> None:
        recipe, adapter = self._recipe, self._adapter
        if not (recipe.method and recipe.method.order_vectors):
            return
        if not recipe.train.start_from:
            whole = recipe.data.model_copy(update={"short": 0, "train_clips": recipe.train.motion_clips})
            clips = Samples(whole.stream(recipe.clip) or (), self._prompter, "", recipe.train)
            numbers = tqdm(range(len(clips)), "learning flow", unit="clip", disable=None)
            prime_motion(adapter, (clips[number] for number in numbers))
        # The few clips that follow would only blur what the first layer knows of motion.
        adapter.model.get_submodule(adapter.backbone.family.blocks)[0].requires_grad_(False)
