"""One evaluation from start to finish. Imports torch only if there is a model to ask."""

import gc
import json
from collections.abc import Sequence
from pathlib import Path

from models.files import replacing
from training.data.example import Example
from training.evaluation.cards import fill_card
from training.evaluation.controls import FRAME_CONTROLS, LABELS, commonest, worth_guessing
from training.evaluation.findings import Findings
from training.evaluation.marks import Marks
from training.evaluation.outcome import VIDEO, Outcome
from training.evaluation.plan import Data, System, list_systems
from training.evaluation.predictions import IN_TEMPLATE, REWORDED, Prediction, tidy, write_predictions
from training.evaluation.report import write_report
from training.evaluation.store import Store, open_store
from training.recipe import Recipe
from training.stsg.judge import LanguageJudge
lazy from training.evaluation import predicting
lazy from training.evaluation.asking import Asker

REPORT = "report.html"
SCORES = "scores.json"


def evaluate(recipe: Recipe, adapters: Sequence[Path], out: Path) -> tuple[Findings, list[str]]:
    """Write predictions, scores and the report into `out`; fill the cards and say what became of each."""
    systems = list_systems(recipe, adapters)
    data = Data(recipe, systems)
    warnings = data.check(frames=bool(systems))
    out.mkdir(parents=True, exist_ok=True)

    examiner = _Examiner(recipe, data)
    baseline = examiner.commonest(data.split("test", recipe.evaluate.test_clips))
    write_predictions(out / "predictions" / "commonest.jsonl", baseline.rows)
    outcomes = []
    for system in systems:
        with open_store(recipe.evaluate.cache) as store:
            outcomes.append(
                examiner.examine(system, store, with_frame_controls=bool(system.card or not adapters))
            )
        _write_outcome(outcomes[-1], out / "predictions" / system.slug)
        gc.collect()  # one backbone in memory at a time

    findings = Findings(recipe, data, baseline, outcomes, warnings)
    with replacing(out / SCORES) as path:
        path.write_text(json.dumps(findings.summary(), indent=1), encoding="utf-8")
    write_report(findings, out / REPORT)
    fates = []
    for system in systems:
        if system.folder:
            backup = out / "earlier-cards" / system.slug
            fate = fill_card(system.folder, findings.results[system.name], recipe.evaluate.card, backup)
            fates.append(f"{system.name}: {fate}")
    return findings, fates


class _Examiner:
    def __init__(self, recipe: Recipe, data: Data) -> None:
        self._settings, self._data = recipe.evaluate, data
        self._judge = LanguageJudge(recipe.evaluate.judge) if recipe.evaluate.judge else None
        # Other data may well have a type named "count" that is no scene-graph question.
        from_graphs = recipe.data.kind == "stsg"
        self._rows = {example.id: _unanswered(example, from_graphs) for example in data.examples}
        seen, tested = (
            [(row.question_type, row.answer) for row in self._rows_of(examples) if row.wording == IN_TEMPLATE]
            for examples in (data.answer_source, data.split("test"))
        )
        self._seen = worth_guessing(seen, tested)

    def commonest(self, examples: Sequence[Example]) -> Marks:
        return Marks.of(commonest(self._rows_of(examples), self._seen), self._judge)

    def examine(self, system: System, store: Store, with_frame_controls: bool) -> Outcome:
        settings, data = self._settings, self._data
        asker = Asker(system, settings, store)

        def sit(examples: Sequence[Example], altered: Sequence[Example], title: str) -> dict[str, Marks]:
            ids = {example.id for example in altered}
            chosen = [name for name in FRAME_CONTROLS if name in settings.controls]
            controls = {example.id: chosen if example.id in ids else [] for example in examples}
            framed = data.framed(examples, system.framing)
            rows = predicting.with_video(asker, framed, self._rows, controls, title)
            if "no_video" in settings.controls:
                rows["no_video"] = predicting.without_video(asker, self._rows_of(examples), "without video")
            marks = {name: Marks.of(rows[name], self._judge) for name in rows} | {
                "commonest": self.commonest(examples)
            }
            return {name: marks[name] for name in (VIDEO, *LABELS) if name in marks}

        limits = (settings.test_clips, None if system.card else settings.zero_shot_clips)
        tests = data.split("test", *limits)
        altered = data.split("test", *limits, settings.control_clips) if with_frame_controls else []
        test = sit(tests, altered, system.name)
        held_out = data.split("val", settings.validation_clips) if system.card else []
        validation = sit(held_out, [], f"{system.name}, validation") if held_out else {}
        attention = None
        if system.card and system.card.method.has_attention:
            attention = predicting.frozen_attention(asker, data.framed(tests, system.framing))
        return Outcome(system, test, validation, attention, asker.precision, asker.asked, asker.reused)

    def _rows_of(self, examples: Sequence[Example]) -> list[Prediction]:
        return [row for example in examples for row in self._rows[example.id]]


def _unanswered(example: Example, from_graphs: bool) -> list[Prediction]:
    return [
        Prediction(
            answer=tidy(question.answer),
            prediction="",
            id=f"{example.id}#{number}",
            wording=wording,
            question=text,
            question_type=question.type,
            short_answer=question.short_answer or "",
            category=question.type if from_graphs else "",
            clip=example.id,
            video=example.video,
        )
        for number, question in enumerate(example.questions, 1)
        for wording, text in ((IN_TEMPLATE, question.text), (REWORDED, question.reworded))
        if text
    ]


def _write_outcome(outcome: Outcome, folder: Path) -> None:
    files = {"test": outcome.test[VIDEO], "validation": outcome.validation.get(VIDEO)}
    files |= {name: outcome.test.get(name) for name in ("no_video", *FRAME_CONTROLS)}
    for name, marks in files.items():
        if marks:
            write_predictions(folder / f"{name}.jsonl", marks.rows)
        else:  # an earlier run's would pass for this one's
            (folder / f"{name}.jsonl").unlink(missing_ok=True)
