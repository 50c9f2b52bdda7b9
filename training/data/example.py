"""What every data set gives to training and evaluation. Imports no torch."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from models.settings import Settings
from models.video.clip import Clip, ClipShape

Split = Literal["train", "val", "test"]


@dataclass(frozen=True)
class Question:
    text: str
    answer: str
    type: str
    short_answer: str | None = None  # the keyword, or several joined by " , "
    reworded: str | None = None  # a held-out wording of the same question; never trained on
    origin: str = ""  # where it was read, for messages: "questions.csv row 12"


class Targets(NamedTuple):
    """What is known of a clip's T frames beyond its answers. NaN stands for unknown."""

    maps: np.ndarray  # (T, things, size, size): how much of a cell each thing covers
    flow: np.ndarray  # (T, 2, size, size): how the picture moves, on a scale of about 1
    attention: np.ndarray  # (T,): the share that each frame deserves
    scene: np.ndarray  # (T, signs): what holds of a frame as a whole


@dataclass(frozen=True)
class Example:
    """One clip with all of its questions."""

    id: str  # unique in its data set
    video: str  # the recording or operation that it comes from
    split: Split
    questions: tuple[Question, ...]
    load: Callable[[], Clip]  # reads the frames when they are needed; picklable
    procedure: str | None = None  # "colonoscopy", "laparoscopy", "robotic"
    patient: str | None = None
    unreadable: str | None = None  # why `load` would fail, such as missing frames; `check_examples` tells it
    targets: Callable[[], Targets] | None = None


@dataclass(frozen=True)
class Stream:
    """Training clips that are too many to list, so that each is made when it is needed."""

    length: int
    example: Callable[[int], Example]  # picklable
    wordings: Mapping[str, Sequence[str]]  # by type: all that can occur


class DataSource(Settings):
    """The `data` section of a recipe. Each kind is listed in `training.data.kinds`."""

    kind: str

    @abstractmethod
    def examples(self, shape: ClipShape, crop: bool) -> list[Example]:
        """All splits, in a fixed order, without decoding a frame."""

    def stream(self, shape: ClipShape) -> Stream | None:
        """What to train on, if `examples` lists only the start of the training split."""
        return None

    @property
    @abstractmethod
    def description(self) -> str:
        """For the card: what an adapter was trained and measured on, with credit."""

    @property
    @abstractmethod
    def terms(self) -> str:
        """For the card: what the data allows."""
