"""A training run, from a recipe to an adapter folder."""

import math
import shutil
from collections.abc import Sequence
from pathlib import Path

import torch
import transformers

from models.adapters.adapter import Adapter
from models.adapters.card import TrainingRecord
from models.adapters.folder import load_weights, save_weights
from models.backbones.backbone import Backbone
from models.backbones.prompt import Prompter
from models.errors import UserError
from training.data.example import Example
from training.recipe import Recipe
from training.trainer.loop import Loop, steps_per_epoch
from training.trainer.objective import AnswerLoss
from training.trainer.record import build_card, draw_curves
from training.trainer.run_folder import CHECKPOINTS, claim_folder, is_main_process
from training.trainer.samples import Samples
from training.trainer.sight import SightLoss
from training.trainer.stages import Stage
from training.trainer.whitening import fold_whitening


class Run:
    def __init__(self, recipe: Recipe, examples: Sequence[Example]) -> None:
        assert recipe.method is not None
        self.recipe, settings = recipe, recipe.train
        self.trained_on = [example for example in examples if example.split == "train"]
        if not self.trained_on:
            raise UserError("the data has no training split")
        self.backbone = Backbone.load(recipe.backbone, settings.precision, settings.quantise)
        self.prompter = Prompter(self.backbone, recipe.preprocessing.pixels)
        shared = (self.prompter, recipe.system_prompt, settings)
        held_out = _held_out_wordings(examples) if settings.augment_wordings else None
        self.train_samples = Samples(recipe.data.stream(recipe.clip) or self.trained_on, *shared, held_out)
        self.validation_samples = Samples(
            [example for example in examples if example.split == "val"], *shared
        )
        per_epoch = steps_per_epoch(len(self.train_samples), settings)
        self.steps = settings.max_steps or math.ceil(settings.epochs * per_epoch)

        transformers.set_seed(settings.seed)
        self.adapter = Adapter(self.backbone, recipe.method, self.steps)
        if settings.start_from:
            load_weights(self.adapter, settings.start_from)
        if settings.activation_checkpointing:
            self.adapter.model.activation_checkpointing_enable()
        self.stage = Stage(recipe, self.backbone, self.adapter, self.prompter) if settings.stage else None

    def loop(self, folder: Path) -> Loop:
        settings, targets = self.recipe.train, self.trained_on[0].targets
        if self.stage:  # its loss is not the answers', so there is none to validate
            return Loop(*self.stage.begin(self.train_samples), (), settings, folder, self.steps)
        sight = SightLoss(self.adapter, targets().maps.shape[1]) if settings.sight and targets else None
        objective = AnswerLoss(self.adapter, sight, settings.sight)
        return Loop(objective, self.train_samples, self.validation_samples, settings, folder, self.steps)

    def train(self, out: Path) -> None:
        """Train, or resume, and make `out` an adapter folder."""
        if is_main_process():
            claim_folder(out, self.recipe)
        loop = self.loop(out / CHECKPOINTS)
        loop.run()
        loop.accelerator.wait_for_everyone()  # until every rank has read the best checkpoint
        if not is_main_process():
            return
        fold_whitening(self.adapter.model)
        record = TrainingRecord(
            data=self.recipe.data.description,
            terms=self.recipe.data.terms,
            steps=self.steps,
            minutes=round(loop.curve("seconds")[-1][1] / 60, 1),
            parameters=sum(weight.numel() for weight in self.adapter.parameters.values()),
            train_loss=loop.curve("loss"),
            validation_loss=loop.curve("eval_loss"),
        )
        save_weights(self.adapter, out, getattr(torch, self.recipe.train.store_as))
        draw_curves(record, out / "loss.png")
        build_card(self.recipe, self.trained_on, record).write(out)  # last: it marks the run as finished
        shutil.rmtree(out / CHECKPOINTS)


def _held_out_wordings(examples: Sequence[Example]) -> frozenset[str]:
    trained = {q.text for example in examples if example.split == "train" for q in example.questions}
    every = {text for example in examples for q in example.questions for text in (q.text, q.reworded) if text}
    return frozenset(every - trained)
