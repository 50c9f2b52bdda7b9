"""A recipe: one YAML file that says everything about a run. Imports no torch."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, Self

import yaml
from pydantic import Field, SerializeAsAny, field_validator, model_validator

from models.adapters.card import Preprocessing
from models.adapters.method import Method
from models.errors import UserError
from models.settings import Settings
from models.video.clip import ClipShape
from training.data.example import DataSource
from training.data.kinds import source_class
from training.evaluation.settings import EvaluationSettings

RECIPES = Path(__file__).parent / "recipes"


class TrainSettings(Settings):
    epochs: float = Field(default=20, gt=0)
    max_steps: int | None = Field(default=None, gt=0)  # overrides epochs
    learning_rate: float = Field(default=2e-4, gt=0)
    magnitude_rate: float = Field(default=1, gt=0)  # how many times faster TemporalDoRA's m learns
    direction_rate: float = Field(default=1, gt=0)  # and its V
    operator_rate: float = Field(default=1, gt=0)  # and its temporal operator
    up_rate: float = Field(default=1, gt=0)  # and the up-projections of peft's layers, as in LoRA+
    sight: float = Field(default=0, ge=0)  # the weight of the losses on the tower itself
    # Of training by signs; None is end to end.
    stage: Literal["seeing", "spotting", "tracking", "speaking", "reading"] | None = None
    seen_clips: int = Field(default=0, ge=0)  # whose signs, as the neck sees them, end the reading stage
    wordings: int = Field(default=40, gt=0)  # of each kind of question at least, in the reading stage
    schedule: Literal["linear", "cosine", "constant_with_warmup"] = "linear"
    warmup: float = Field(default=0, ge=0, lt=1)  # as a share of all steps
    weight_decay: float = Field(default=0, ge=0)
    batch_size: int = Field(default=1, gt=0)  # clips, on each device
    accumulation: int = Field(default=8, gt=0)
    questions_per_clip: int = Field(default=16, gt=0)  # packed behind one prefix; more make another sample
    augment_wordings: bool = False
    roughen_wordings: float = Field(default=0, ge=0, le=1)  # the share of questions that get filler and slips
    save_every: int | None = Field(
        default=None, gt=0
    )  # steps between validations and checkpoints; None is an epoch
    validation_samples: int | None = Field(default=None, gt=0)  # at most so many, evenly spread; None is all
    keep: Literal["best", "last"] = "best"  # which checkpoint becomes the adapter; best by validation loss
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    store_as: Literal["float32", "float16"] = "float32"  # float16 halves the file, and rounds the weights
    activation_checkpointing: bool = False
    quantise: bool = False  # QLoRA: the frozen decoder in NF4
    start_from: Path | None = None  # an adapter folder of the same method to go on from
    workers: int = Field(default=0, ge=0)  # processes that read frames
    seed: int = 0

    @property
    def needs_targets(self) -> bool:
        return bool(self.sight or self.stage)


class Recipe(Settings):
    name: str
    backbone: str = "Qwen/Qwen3-VL-2B-Instruct"
    method: Method | None = Method()  # None is zero-shot: nothing to train
    clip: ClipShape = ClipShape()
    preprocessing: Preprocessing = Preprocessing()
    system_prompt: str = ""
    data: SerializeAsAny[DataSource]
    train: TrainSettings = TrainSettings()
    evaluate: EvaluationSettings = EvaluationSettings()

    @field_validator("data", mode="before")
    @classmethod
    def _choose_source(cls, values: Any) -> Any:
        return source_class(values.get("kind")).model_validate(values) if isinstance(values, dict) else values

    @model_validator(mode="after")
    def _check_sight(self) -> Self:
        if self.train.stage and self.method and not self.method.neck:
            raise ValueError("train.stage needs method.neck, such as 128")
        if self.train.needs_targets and self.data.kind not in ("starter", "synthetic"):
            raise ValueError(
                "train.sight and train.stage need masks and known motion, which only starter and synthetic "
                "data have"
            )
        return self

    @classmethod
    def read(cls, path: Path, overrides: Sequence[str] = ()) -> Self:
        """Read a file, or a shipped recipe by its name, then apply overrides such as `train.epochs=2`."""
        shipped = RECIPES / f"{path}.yaml"
        values = _read_values(shipped if not path.is_file() and shipped.is_file() else path)
        for override in overrides:
            key, equals, text = override.partition("=")
            if not equals:
                raise UserError(f"'{override}' is not of the form key=value")
            change = _parse_yaml(text, override)
            for part in reversed(key.split(".")):
                change = {part: change}
            values = _merge(values, change)
        return cls.parse(values, str(path))


def _read_values(path: Path, children: tuple[Path, ...] = ()) -> dict[str, Any]:
    """The file's keys, laid over those of the recipe that it `extends`."""
    if not path.is_file():
        raise UserError(f"there is no recipe {path}")
    if path.resolve() in children:
        raise UserError(f"{path} extends itself")
    values = _parse_yaml(path.read_bytes(), str(path))
    if not isinstance(values, dict):
        raise UserError(f"{path} is not a recipe: it holds no keys")
    if (parent := values.pop("extends", None)) is None:
        return values
    return _merge(_read_values(path.parent / str(parent), (*children, path.resolve())), values)


def _parse_yaml(text: str | bytes, source: str) -> Any:
    try:
        return yaml.safe_load(text)
    except yaml.YAMLError as error:
        raise UserError(f"{source} is not valid YAML: {error}") from error


def _merge(base: Any, change: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(change, dict)):
        return change
    return base | {key: _merge(base.get(key), value) for key, value in change.items()}
