"""DoRA, the paper's TemporalDoRA and ours with the frame-order bias, on motion and timing, at one budget.

    python -m tests.benchmarks.ablation STARTER data.root=DATA data.photos=PHOTOS

End to end, ten minutes of a processor core teach only how answers go. So each method adapts a short tower,
with no neck, under a linear read-out of the signs of motion, blocking and blur. The starter's decoder, the
same for all, then answers from those signs and from each frame's place in the clip.
"""

import argparse
import tempfile
import time
from dataclasses import replace
from itertools import batched
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import torch
import transformers
from tabulate import tabulate
from torch import nn

from models.adapters.adapter import Adapter
from models.adapters.card import Card
from models.adapters.folder import load_adapter
from models.backbones.backbone import Backbone
from models.backbones.prompt import Prompter
from training.recipe import Recipe
from training.starter.signs import DRIFT, MOTION, SIGNS
from training.trainer.code import Code, both_ways, columns, signs_by_cell
from training.trainer.lessons import Lesson, true_signs
from training.trainer.loop import Loop, steps_per_epoch
from training.trainer.reading import ReadingLoss
from training.trainer.samples import Samples
from training.trainer.spotting import known_entropy
from training.trainer.whitening import whitening

METHODS = {"DoRA": {"name": "dora"}, "The paper's": {"order_bias": False}, "With the order bias": {}}
SEEDS = (0, 1, 2)
TROUBLE, GIVEN = columns(["blocked", "blurred"]), columns(["right", "lower", "late"])


class Clips(list):
    epoch = 0


class Probe(nn.Module):
    def __init__(self, adapter, samples):
        super().__init__()
        self.adapter, self.tower = adapter, adapter.model.get_submodule(adapter.backbone.family.tower)
        with torch.no_grad():
            self.whitening = whitening(self.patches(samples[:25]).flatten(0, 3), 0.3)
        self.read_out = nn.Parameter(torch.zeros(len(self.whitening), 2 * len(DRIFT) + len(TROUBLE) + 24))
        self.rates = {id(self.read_out): 2}

    def patches(self, samples):
        grid, encoded = samples[0].prefix.grid, self.adapter.encode([sample.prefix for sample in samples])
        return grid.to_image(encoded["image"].last_hidden_state.float()).unflatten(0, (len(samples), -1))

    def logits(self, samples):
        """Each patch's drift, each frame's trouble and the clip's motion, in which a patch's place weighs."""
        drift, trouble, plain, across, down = (
            self.patches(samples) @ (self.whitening.T @ self.read_out)
        ).split([2 * len(DRIFT), len(TROUBLE), 8, 8, 8], dim=-1)
        places = torch.linspace(-2, 2, drift.shape[2])[:, None]
        motion = plain + places * across + places[:, None] * down
        return drift.mean(1), 3 * trouble.mean((2, 3)), 3 * motion.mean((1, 2, 3))

    def forward(self, samples):
        drift, trouble, motion = self.logits(samples)
        shape = (trouble.shape[1], *drift.shape[1:3])
        signs = torch.stack([signs_by_cell(sample.targets, shape) for sample in samples])
        pairs = (
            (drift, both_ways(signs[:, 0][..., columns(DRIFT)])),
            (trouble, signs[:, :, 0, 0, TROUBLE]),
            (motion, both_ways(signs[:, 0, 0, 0, columns(MOTION)])),
        )
        return {"loss": sum(known_entropy(*pair).sum(-1).mean() for pair in pairs)}


def train(backbone, recipe, change, seed, samples):
    transformers.set_seed(seed)
    probe = Probe(Adapter(backbone, recipe.method.model_copy(update=change)), samples)
    settings = recipe.train.model_copy(update={"seed": seed})
    with tempfile.TemporaryDirectory() as folder:
        Loop(probe, samples, (), settings, Path(folder), steps_per_epoch(len(samples), settings)).run()
    return probe.eval()


@torch.no_grad()
def found_signs(probe, samples):
    """(clips, frames, 1, signs)."""
    parts = zip(*(probe.logits(some)[1:] for some in batched(samples, 8, strict=False)), strict=True)
    trouble, motion = (torch.cat(part).sigmoid() for part in parts)
    signs = torch.zeros(*trouble.shape[:2], len(SIGNS))
    signs[..., TROUBLE], signs[..., columns(MOTION)] = trouble, (motion[:, :4] - motion[:, 4:])[:, None]
    return signs[:, :, None]


@torch.no_grad()
def marker(backbone, starter, tests):
    """From signs to whether each test answer has every token right, (questions, wordings)."""
    prompter, clip = Prompter(backbone, Card.read(starter).preprocessing.pixels), tests[0].load()
    blank = prompter.prefix(replace(clip, frames=0 * clip.frames + 100))
    given = torch.zeros_like(true := true_signs(tests[0], blank))
    given[..., GIVEN] = true[..., GIVEN]

    def sentence(text, answer):
        asked = prompter.question(blank, text)
        return (*asked, *prompter.answer(answer)), len(asked)

    asked = [[sentence(text, q.answer) for q in e.questions for text in (q.text, q.reworded)] for e in tests]
    stock = SimpleNamespace(sentences=sorted({one for some in asked for one in some}))
    adapter, blanks = load_adapter(starter, backbone), {len(clip.frames): blank}
    reading = ReadingLoss(adapter, Code(backbone, blank), blanks, stock).eval()

    @torch.no_grad()
    def mark(signs):
        marks = []
        for found, some in zip(signs, asked, strict=True):
            logits, wanted, _ = reading.predict([Lesson(given + found, some)])
            right = (reading.words[logits.argmax(1)] == wanted).split(
                [len(ids) - start for ids, start in some]
            )
            marks += [answer.all().item() for answer in right]
        return np.reshape(marks, (-1, 2))

    return mark


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("starter", type=Path)
    parser.add_argument("overrides", nargs="*")
    args = parser.parse_args()
    recipe = Recipe.read(Path("starter/ablation"), args.overrides)
    backbone = Backbone.load(recipe.backbone, "float32")
    shared = Prompter(backbone, recipe.preprocessing.pixels), "", recipe.train.model_copy(update={"sight": 1})
    tests = [example for example in recipe.data.examples(recipe.clip, True) if example.split == "test"]
    trained_on, tested_on = (
        Clips(samples[index] for index in range(len(samples)))
        for samples in (Samples(recipe.data.stream(recipe.clip), *shared), Samples(tests, *shared))
    )
    found = {name: [] for name in METHODS}
    for seed in SEEDS:
        for name, change in reversed(METHODS.items()):
            started = time.process_time()
            found[name].append(found_signs(train(backbone, recipe, change, seed, trained_on), tested_on))
            print(f"{name}, seed {seed}: {(time.process_time() - started) / 60:.1f} minutes", flush=True)
    found["No signs"] = [0 * found["DoRA"][0]]

    mark, types = (
        marker(backbone, args.starter, tests),
        np.array([q.type for e in tests for q in e.questions]),
    )
    groups = {"Moving": types == "scope_moving", "Pan": types == "pan_direction"}
    groups["Timing"] = np.char.endswith(types, "_when")
    groups = groups | {"In or out": ~np.any(list(groups.values()), axis=0), "All": types != ""}
    rows = []
    for name, runs in found.items():
        marks = np.stack([mark(signs) for signs in runs])
        shares = [marks[:, chosen, 0].mean(1) for chosen in groups.values()] + [marks[..., 1].mean(1)]
        rows.append([name, *(f"{some.mean():.2f} ({some.min():.2f} to {some.max():.2f})" for some in shares)])
    headers = ["Mean (range) of seeds", *(f"{name}, {chosen.sum()}" for name, chosen in groups.items())]
    print(tabulate(rows, [*headers, "All, reworded"], "github"))


if __name__ == "__main__":
    main()
