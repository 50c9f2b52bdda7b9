"""transformers' Trainer, set up to store only what is trained and to resume exactly."""

import math
import os
import shutil
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import peft
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.utils.data import Subset
from tqdm import tqdm
from transformers import PrinterCallback, Trainer, TrainerCallback, TrainingArguments

from models.errors import UserError
from training.recipe import TrainSettings

WEIGHTS = "trained.safetensors"
COMPLETE = "complete"  # written last, so that a checkpoint cut off by a kill is never resumed from
CURVE_POINTS = 100


class Loop(Trainer):
    """`objective(samples)` gives a `loss` and, to be validated, a `tally` of right and asked for each sample.

    `objective.rates` says, by a parameter's id, how many times the learning rate it takes.
    """

    def __init__(
        self,
        objective: Any,
        train: Any,
        validation: Any,
        settings: TrainSettings,
        folder: Path,
        steps: int,
    ) -> None:
        device = next(objective.parameters()).device
        per_epoch = steps_per_epoch(len(train), settings)
        if (limit := settings.validation_samples) and limit < len(validation):
            validation = Subset(validation, [index * len(validation) // limit for index in range(limit)])
        arguments = TrainingArguments(
            output_dir=str(folder),
            max_steps=steps,
            learning_rate=settings.learning_rate,
            lr_scheduler_type=settings.schedule,
            warmup_steps=round(settings.warmup * steps),
            per_device_train_batch_size=settings.batch_size,
            per_device_eval_batch_size=1,  # so that the validation loss doesn't depend on the batch size
            gradient_accumulation_steps=settings.accumulation,
            eval_strategy="steps" if len(validation) else "no",
            eval_steps=settings.save_every or per_epoch,
            save_steps=settings.save_every or per_epoch,
            save_total_limit=3,
            metric_for_best_model="loss" if len(validation) and settings.keep == "best" else None,
            logging_steps=max(1, steps // CURVE_POINTS),
            logging_nan_inf_filter=False,
            seed=settings.seed,
            data_seed=settings.seed,
            use_cpu=device.type == "cpu",
            dataloader_num_workers=settings.workers,
            dataloader_pin_memory=device.type == "cuda",
            ddp_find_unused_parameters=False,
            remove_unused_columns=False,
            disable_tqdm=True,
            report_to="none",
        )
        arguments._n_gpu = min(arguments.n_gpu, 1)  # several GPUs go through torchrun, never DataParallel
        super().__init__(
            objective,
            arguments,
            data_collator=_collate,
            train_dataset=train,
            eval_dataset=validation,
            compute_metrics=_accuracy,
            optimizers=(_optimizer(objective, settings), None),
        )
        self.remove_callback(PrinterCallback)
        self.add_callback(_Events(self))

    def run(self) -> None:
        """Train, from the last complete checkpoint if there is one, and end on the best weights."""
        folder = Path(self.args.output_dir)
        with self.accelerator.main_process_first():
            for checkpoint in folder.glob("checkpoint-*"):
                if self.is_world_process_zero() and not (checkpoint / COMPLETE).exists():
                    shutil.rmtree(checkpoint)
        saved = [int(path.name.split("-")[1]) for path in folder.glob("checkpoint-*")]
        self.train(resume_from_checkpoint=str(folder / f"checkpoint-{max(saved)}") if saved else None)
        self._load_from_checkpoint(
            str(folder / f"checkpoint-{self.state.best_global_step or self.state.global_step}")
        )

    def curve(self, key: str) -> list[tuple[int, float]]:
        return [(entry["step"], round(entry[key], 5)) for entry in self.state.log_history if key in entry]

    def _prepare_inputs(self, inputs: dict[str, Any]) -> dict[str, Any]:
        return inputs  # the objective moves what it needs to the device

    def compute_loss(self, model: nn.Module, inputs: dict[str, Any], **_: Any) -> Tensor:
        return model(inputs["samples"])["loss"]

    @torch.no_grad()
    def prediction_step(
        self, model: nn.Module, inputs: dict[str, Any], *_: Any, **__: Any
    ) -> tuple[Tensor, ...]:
        output = self.model(inputs["samples"])
        return (
            output["loss"],
            output["tally"],
            output["tally"],
        )  # the Trainer scores only if it has labels too

    def _save(self, output_dir: str, state_dict: None = None) -> None:
        if self.args.should_save:
            Path(output_dir).mkdir(parents=True, exist_ok=True)
            save_file(_trained(self.model), Path(output_dir) / WEIGHTS)

    def _load_from_checkpoint(self, resume_from_checkpoint: str, model: None = None) -> None:
        stored = load_file(Path(resume_from_checkpoint) / WEIGHTS)
        for name, weight in _trained(self.model).items():
            weight.copy_(stored[name])


class _Events(TrainerCallback):
    """The progress bar, and what must happen at a given point of each step."""

    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self._adalora = next((m for m in loop.model.modules() if isinstance(m, peft.AdaLoraModel)), None)
        self._shown: dict[str, str] = {}

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._seconds = dict(self._loop.curve("seconds")).get(state.global_step, 0.0)
        self._started = time.monotonic()
        self._bar = tqdm(
            desc="training",
            total=state.max_steps,
            initial=state.global_step,
            unit="step",
            mininterval=0.1 if sys.stderr.isatty() else 30,
            disable=not state.is_world_process_zero,
        )
        if self._adalora and state.global_step:
            _restore_allocator(self._adalora, Path(args.output_dir) / f"checkpoint-{state.global_step}")

    def on_epoch_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._loop.train_dataset.epoch = int(state.epoch or 0)

    def on_optimizer_step(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if self._adalora:
            self._adalora.update_and_allocate(state.global_step)  # needs this step's gradients

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._bar.update()
        if state.global_step == state.max_steps:
            control.should_log = control.should_save = True
            control.should_evaluate = args.eval_strategy != "no"
        if control.should_save:
            seconds = self._seconds + time.monotonic() - self._started
            state.log_history.append({"step": state.global_step, "seconds": seconds})

    def on_log(self, args: Any, state: Any, control: Any, logs: dict[str, float], **_: Any) -> None:
        for key, label in (("loss", "loss"), ("eval_loss", "validation loss"), ("eval_accuracy", "accuracy")):
            if key in logs:
                if not torch.tensor(float(logs[key])).isfinite():
                    raise UserError(
                        f"the {label} is {logs[key]} at step {state.global_step}: lower the learning rate"
                    )
                self._shown[label] = f"{float(logs[key]):.3f}"
        self._bar.set_postfix(self._shown, refresh="eval_loss" in logs)

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._loop.accelerator.wait_for_everyone()  # each rank has written its random state
        if args.should_save:
            checkpoint = Path(args.output_dir) / f"checkpoint-{state.global_step}"
            if self._adalora:
                _save_allocator(self._adalora, checkpoint)
            (checkpoint / COMPLETE).touch()

    def on_train_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._bar.close()
        self._loop.accelerator.wait_for_everyone()


def steps_per_epoch(samples: int, settings: TrainSettings) -> int:
    ranks = int(os.environ.get("WORLD_SIZE", 1))  # set by torchrun and accelerate
    return math.ceil(samples / (settings.batch_size * settings.accumulation * ranks))


def _collate(samples: Sequence[Any]) -> dict[str, Any]:
    return {"samples": samples}  # clips differ in size; the objective joins them


def _accuracy(outputs: Any) -> dict[str, float]:
    right, asked = outputs.predictions.sum(0)
    return {"accuracy": float(right / asked)} if asked else {}


def _trained(objective: nn.Module) -> dict[str, Tensor]:
    return {name: weight.data for name, weight in objective.named_parameters() if weight.requires_grad}


def _optimizer(objective: Any, settings: TrainSettings) -> torch.optim.Optimizer:
    groups: dict[tuple[float, float], list[nn.Parameter]] = {}
    own_rates = {"magnitude": settings.magnitude_rate, "direction": settings.direction_rate}
    for name, weight in objective.named_parameters():
        if weight.requires_grad:
            rate = settings.learning_rate * own_rates.get(name.rpartition(".")[2], 1)
            rate *= objective.rates.get(id(weight), 1) * (settings.up_rate if ".lora_B" in name else 1)
            rate *= settings.operator_rate if ".operator." in name else 1
            decay = settings.weight_decay if weight.ndim > 1 and "order_bias" not in name else 0.0
            groups.setdefault((rate, decay), []).append(weight)
    return torch.optim.AdamW(
        [{"params": weights, "lr": rate, "weight_decay": decay} for (rate, decay), weights in groups.items()],
        fused=True,
    )


# AdaLoRA's running importance scores and final ranks decide what it prunes, so a resume needs them.
def _save_allocator(tuner: Any, checkpoint: Path) -> None:
    scores = {key: getattr(tuner.rankallocator, key) for key in ("ipt", "exp_avg_ipt", "exp_avg_unc")}
    torch.save((scores, tuner.peft_config["default"].rank_pattern), checkpoint / "adalora.pt")


def _restore_allocator(tuner: Any, checkpoint: Path) -> None:
    scores, ranks = torch.load(checkpoint / "adalora.pt", tuner.model.device, weights_only=True)
    vars(tuner.rankallocator).update(scores)
    tuner.peft_config["default"].rank_pattern = ranks
