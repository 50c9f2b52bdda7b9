"""The starter's data as recipes name it: which stills are filmed, and which questions are kept."""

from abc import abstractmethod
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from pydantic import Field, field_validator

from models.video.clip import ClipShape
from training.data.example import DataSource, Example, Question, Split, Stream
from training.starter import wording
from training.starter.balancing import Asked, Thinning, balanced
from training.starter.camera import plan_glimpse, plan_shot
from training.starter.drawing import drawn_still
from training.starter.filming import film
from training.starter.questions import questions_about
from training.starter.shot import Shot
from training.starter.sources import REAL_COLON_WORDINGS, read_stills
from training.starter.still import Still
from training.starter.targets import targets_of

SPLITS: tuple[Split, ...] = ("train", "val", "test")
# How often each source is filmed, where a split has it.
TRAINING_ODDS = {"kvasir": 36, "cp-child": 7, "cholec": 30, "endoscapes": 14}
TRAINING_ODDS |= {"surgvu": 5, "photos": 4, "synthetic": 4}
HELD_OUT_ODDS = {"cvc": 26, "cp-child": 30, "kvasir": 12, "cholec": 24, "endoscapes": 30}
HELD_OUT_ODDS |= {"surgvu": 7, "photos": 3, "synthetic": 1}
GLIMPSE_ODDS = 0.6  # of trying one; most stills allow none
SLOW_ODDS = 0.12  # of a training clip whose frames are said to be a second or more apart
PILOT = 1500  # the first training clips, which stand for all in checks, controls and balancing


class FilmedData(DataSource):
    train_clips: int = Field(default=2000, ge=0)
    val_clips: int = Field(default=200, ge=0)
    test_clips: int = Field(default=300, ge=0)
    per_type: int | None = Field(default=None, gt=0)  # test questions to keep; validation keeps half as many
    types: tuple[str, ...] | None = None  # the questions to teach; None is all
    size: int = Field(default=256, ge=32)  # pixels a side
    short: float = Field(default=0.035, ge=0, le=1)  # the share of training clips with fewer frames
    single: float = Field(default=0.7, ge=0, le=1)  # and the share of those with only one
    seed: int = 0  # of the training clips; the held-out ones never change

    @field_validator("types")
    @classmethod
    def _check_types(cls, types: tuple[str, ...] | None) -> tuple[str, ...] | None:
        if types is not None and (not types or set(types) - set(wording.TYPES)):
            raise ValueError(f"choose among {', '.join(wording.TYPES)}")
        return types

    @abstractmethod
    def read_stills(self) -> list[Still]: ...

    @cached_property
    def stills(self) -> list[Still]:
        return self.read_stills()

    @cached_property
    def held_out_wordings(self) -> dict[str, list[str]]:
        return wording.held_out()

    def examples(self, shape: ClipShape, crop: bool) -> list[Example]:
        examples = [self._training_example(shape, n) for n in range(min(self.train_clips, PILOT))]
        for split, count in zip(SPLITS[1:], (self.val_clips, self.test_clips), strict=True):
            asked = self._held_out(split, count, shape.frames)
            quota = self.per_type and (self.per_type if split == "test" else -(-self.per_type // 2))
            for number, ((shot, _), questions) in enumerate(zip(asked, balanced(asked, quota), strict=True)):
                if questions:
                    examples.append(self._example(number, shot, questions, shape))
        return examples

    def stream(self, shape: ClipShape) -> Stream:
        wordings = {kind: wording.every_trained(kind) for kind in self.types or wording.TYPES}
        return Stream(self.train_clips, partial(self._training_example, shape), wordings)

    def _training_example(self, shape: ClipShape, number: int) -> Example:
        pilot, thinning = self._pilot(shape.frames)
        shot, questions = pilot[number] if number < len(pilot) else self._training(number, shape.frames)
        rng = np.random.default_rng([self.seed, number, 1])
        kept = thinning.thin(shot, questions, rng) or questions
        if rng.random() < SLOW_ODDS:
            shape = replace(shape, spacing=float(rng.choice([1, 1, 4])))
        return self._example(number, shot, tuple(kept[n] for n in rng.permutation(len(kept)).tolist()), shape)

    def _training(self, number: int, frames: int) -> Asked:
        rng, sources = np.random.default_rng([self.seed, number]), self._sources["train"]
        if rng.random() < self.short:
            frames = 1 if rng.random() < self.single else int(rng.integers(1, frames + 1))
        while True:
            stills, odds = sources[_choose(sources, TRAINING_ODDS, rng)]
            still = stills[rng.choice(len(stills), p=odds)]
            glimpse = plan_glimpse(still, frames, rng) if rng.random() < GLIMPSE_ODDS else None
            shot = glimpse or plan_shot(still, frames, rng, self._props)
            if questions := self._questions(shot, rng):
                return shot, questions

    def _pilot(self, frames: int) -> tuple[list[Asked], Thinning]:
        if (key := (frames, self.short)) not in self._pilots:  # copies of this data share them
            pilot = [self._training(number, frames) for number in range(min(self.train_clips, PILOT))]
            self._pilots[key] = pilot, Thinning(pilot)
        return self._pilots[key]

    @cached_property
    def _pilots(self) -> dict[tuple[int, float], tuple[list[Asked], Thinning]]:
        return {}

    def _held_out(self, split: Split, count: int, frames: int) -> list[Asked]:
        rng, sources = np.random.default_rng(SPLITS.index(split)), self._sources[split]
        asked: list[Asked] = []
        for _ in range(count if sources else 0):
            stills, odds = sources[_choose(sources, HELD_OUT_ODDS, rng)]
            shot = plan_shot(stills[rng.choice(len(stills), p=odds)], frames, rng)
            asked.append((shot, self._questions(shot, rng)))
        return asked

    def _questions(self, shot: Shot, rng: np.random.Generator) -> list[Question]:
        asked = questions_about(shot, self.held_out_wordings, rng)
        if self.types is None:
            return asked
        untaught = [question.text for question in asked if question.type not in self.types]
        if untaught and rng.random() < 0.5:  # what isn't taught is declined, like all else that it can't tell
            text = str(rng.choice(untaught))
            asked = [replace(q, text=text) if q.type == "cannot_tell" else q for q in asked]
        return [question for question in asked if question.type in self.types]

    def _example(self, number: int, shot: Shot, questions: tuple[Question, ...], shape: ClipShape) -> Example:
        still, load = shot.still, partial(film, shot, self.size, shape.spacing)
        procedure = None if still.procedure == "none" else still.procedure
        name, targets = f"{still.split}-{number}", partial(targets_of, shot)
        return Example(name, still.video, still.split, questions, load, procedure, targets=targets)

    @cached_property
    def _sources(self) -> dict[Split, dict[str, tuple[list[Still], np.ndarray]]]:
        """By split and source: the stills, and the odds of each."""
        found: dict[Split, dict[str, list[Still]]] = {split: defaultdict(list) for split in SPLITS}
        for still in self.stills:
            found[still.split][still.source].append(still)
        return {
            split: {source: (stills, _odds(stills)) for source, stills in sources.items()}
            for split, sources in found.items()
        }

    @cached_property
    def _props(self) -> list[Still]:
        masked = (still for still in self.stills if still.source == "endoscapes" and still.split == "train")
        return [still for still in masked if still.maps["instrument"].mean() > 12]


def _choose(
    sources: dict[str, tuple[list[Still], np.ndarray]], odds: dict[str, int], rng: np.random.Generator
) -> str:
    weights = np.array([odds[source] for source in sources])
    return str(rng.choice(list(sources), p=weights / weights.sum()))


def _odds(stills: list[Still]) -> np.ndarray:
    """Stills with rare labels are filmed more often: by the cube root of how many share theirs."""
    kinds = [(still.procedure, *sorted(still.present.items())) for still in stills]
    counts = Counter(kinds)
    weights = np.array([max(counts[kind], 20) ** -(1 / 3) for kind in kinds])
    weights *= [2 if still.actions else 1 for still in stills]  # few have them
    return weights / weights.sum()


class StarterData(FilmedData):
    root: Path  # holds a folder for each public data set
    photos: Path  # any photographs that are not endoscopy
    drawn: int = Field(default=200, ge=0)  # synthetic stills like the example clips', for training only
    test_on_cp_child: bool = False  # hold it out instead of training on it

    def read_stills(self) -> list[Still]:
        stills = read_stills(self.root, self.photos, "test" if self.test_on_cp_child else "train")
        return stills + _drawn("train", range(self.drawn))

    @cached_property
    def held_out_wordings(self) -> dict[str, list[str]]:
        return wording.held_out(self.root / REAL_COLON_WORDINGS)

    @property
    def description(self) -> str:
        return (
            "Stills with simulated motion, from Kvasir-SEG and Kvasir-VQA (Simula), CP-CHILD (Hunan "
            "Children's Hospital), CholecT50, m2cai16-tool and Endoscapes (CAMMA; boxes by Jin et al.) and "
            "SurgVU (Intuitive Surgical), with ordinary photographs and drawings. CVC-ClinicDB (CVC and "
            "Hospital Clínic) is held out. The questions' wordings are model-written, and the places of "
            "robotic instruments model-labelled."
        )

    @property
    def terms(self) -> str:
        return (
            "Non-commercial research and education only, as its data is; CC BY-NC-SA 4.0 applies to CAMMA's."
        )


class SyntheticData(FilmedData):
    train_clips: int = Field(default=16, ge=0)
    val_clips: int = Field(default=8, ge=0)
    test_clips: int = Field(default=8, ge=0)

    def read_stills(self) -> list[Still]:
        return [still for n, split in enumerate(SPLITS) for still in _drawn(split, range(6 * n, 6 * n + 6))]

    @property
    def description(self) -> str:
        return "Synthetic drawings with simulated motion. The questions' wordings are model-written."

    @property
    def terms(self) -> str:
        return "No restriction."


def _drawn(split: Split, seeds: range) -> list[Still]:
    return [drawn_still(("colonoscopy", "laparoscopy")[seed % 2], seed, split) for seed in seeds]
