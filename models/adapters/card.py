"""An adapter's card: what it is, what it must be fed, and how well it did. Imports no torch."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Self

from pydantic import Field

from models.adapters.method import Method
from models.adapters.results import Results
from models.errors import UserError
from models.files import replacing
from models.settings import Settings
from models.video.clip import ClipShape

CARD_FILE = "card.json"
CARD_VERSION = 1


class Preprocessing(Settings):
    crop: bool = True  # drop what lies outside the endoscope's view
    pixels: int | None = Field(
        default=None, gt=0
    )  # a frame gets the area of this square; None is the backbone's own


class QuestionType(Settings):
    """One kind of question that the adapter was trained on."""

    wordings: list[str]  # as trained, commonest first
    answers: list[str] = []  # as trained, commonest first
    procedures: list[str] = []  # where it was asked, such as "colonoscopy"; empty if the data doesn't say


class TrainingRecord(Settings):
    data: str  # what it was trained on, in a sentence or two
    terms: str  # what that data allows
    steps: int
    minutes: float
    parameters: int
    train_loss: list[tuple[int, float]] = []  # (step, loss)
    validation_loss: list[tuple[int, float]] = []


class Card(Settings):
    version: Literal[1] = 1
    name: str
    backbone: str  # a hub id or a folder
    quantised: bool = False  # trained over an NF4 decoder, and so served over one
    method: Method
    clip: ClipShape
    preprocessing: Preprocessing
    system_prompt: str = ""
    notes: str = Field(default="", exclude_if=lambda text: not text)  # whatever its maker wants users to know
    question_types: dict[str, QuestionType] = {}
    training: TrainingRecord | None = None
    results: Results | None = None  # None until the adapter has been evaluated

    @classmethod
    def read(cls, folder: Path) -> Self:
        path = folder / CARD_FILE
        if not path.is_file():
            raise UserError(f"{folder} is not an adapter folder: it has no {CARD_FILE}")
        try:
            values = json.loads(path.read_bytes())
        except ValueError as error:
            raise UserError(f"{path} is not valid JSON: {error}") from error
        version = values.get("version") if isinstance(values, dict) else None
        if version != CARD_VERSION:
            raise UserError(f"{path} has card version {version}; this ScopeQA reads version {CARD_VERSION}")
        return cls.parse(values, str(path))

    def write(self, folder: Path) -> None:
        with replacing(folder / CARD_FILE) as path:
            path.write_text(self.model_dump_json(indent=1) + "\n", encoding="utf-8")


def read_cards(folders: Sequence[Path]) -> dict[str, Card]:
    """The folders' cards in order, by name. Where two share a name, the later one gets a number."""
    cards: dict[str, Card] = {}
    for folder in folders:
        card = Card.read(folder)
        name = card.name
        while name in cards:
            name = f"{name} ({len(cards) + 1})"
        cards[name] = card.model_copy(update={"name": name})
    return cards
