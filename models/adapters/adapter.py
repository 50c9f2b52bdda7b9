"""One installer for every method on every backbone."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import peft
import torch
from peft.tuners.tuners_utils import BaseTunerLayer
from torch import Tensor, nn

from models.adapters.dora import make_lean
from models.adapters.method import Method
from models.adapters.neck import Neck
from models.adapters.operators import FrameAttention
from models.adapters.temporal import (
    DoRAWithAttention,
    Layout,
    LoRAWithAttention,
    STAdapter,
    TemporalDoRA,
)
from models.backbones.backbone import Backbone
from models.backbones.prompt import Prefix
from models.backbones.smolvlm import SmolVLM
from models.errors import UserError

# These methods put a layer of ours in the tower. The rest of any method comes from peft.
TEMPORAL_LAYERS = {
    "temporal_dora": TemporalDoRA,
    "lora_mha": LoRAWithAttention,
    "dora_mha": DoRAWithAttention,
    "st_adapter": STAdapter,
}


class Adapter:
    """A method installed on a twin of a backbone. Fresh, it changes no output.

    The backbone itself is never touched, so there is no adapter to switch off for zero-shot.
    `total_steps` is the length of the coming run, which AdaLoRA's schedule needs.
    """

    def __init__(self, backbone: Backbone, method: Method, total_steps: int = 1) -> None:
        self.backbone = backbone.twin()
        self.model = self.backbone.model
        self._layout = Layout()
        family = backbone.family
        layer_class = TEMPORAL_LAYERS.get(method.name)
        if method.vision and method.vision.depth:
            layers = self.model.get_submodule(family.blocks)
            if method.vision.depth > len(layers):
                raise UserError(f"method.vision.depth is more than the {len(layers)} layers of this tower")
            del layers[method.vision.depth :]
        vision = self._matching(family.vision_projections)
        if method.vision and method.vision.layers:
            blocks = range(len(self.model.get_submodule(family.blocks)))[-method.vision.layers :]
            late = tuple(f"{family.blocks}.{index}." for index in blocks)
            vision = [path for path in vision if path.startswith(late)]
        connector = self._matching(family.connector_projections) if method.connector else []
        parts = (vision, method.vision), (connector, method.connector)
        groups = {path: group for paths, group in parts if group for path in paths}
        targets = self._matching(family.decoder_projections) + connector + ([] if layer_class else vision)
        ranks = {re.escape(path): groups[path].rank for path in targets if path in groups}
        config = _peft_config(method, targets, ranks, total_steps)
        # peft freezes whatever it didn't add, so it goes first.
        self.tuner = peft.get_peft_model(self.model, config).base_model
        make_lean(self.model)
        if layer_class:
            for path in vision:
                layer = layer_class(self.model.get_submodule(path), method.in_tower, self._layout)
                self.model.set_submodule(path, layer.to(self.model.device))
        self.neck = self._add_neck(method.neck) if method.neck else None
        self.parameters: dict[str, nn.Parameter] = {
            _stored_name(name): weight
            for name, weight in self.model.named_parameters()
            if weight.requires_grad
        }
        # By the parameter's id: how many times the recipe's learning rate it takes, if not once.
        self.rates = {
            id(weight): group.rate
            for path, group in groups.items()
            for weight in self.model.get_submodule(path).parameters()
        }
        self.model.eval()

    @property
    def tensors(self) -> dict[str, Tensor]:
        """All that an adapter folder stores: what is trained, and VeRA's shared random projections."""
        shared = {
            name: getattr(self.tuner, name)["default"] for name in ("vera_A", "vera_B") if self._is_vera
        }
        return {**self.parameters, **shared}

    def encode(self, prefixes: Sequence[Prefix]) -> dict[str, Any]:
        """Run the adapted tower over a batch of clips."""
        self._layout.grids = [prefix.grid for prefix in prefixes if prefix.grid is not None]
        encode = partial(self.backbone.family.encode, self.model, [prefix.pixels for prefix in prefixes])
        if not self.neck:
            return encode()
        mixed: list[Tensor] = []  # for each clip
        with self.first_temporal_layer.operator.register_forward_hook(lambda *call: mixed.extend(call[2])):
            encoded = encode()
        output = encoded["image"]
        patches = output.last_hidden_state.split([grid.steps for grid in self._layout.grids])
        clips = zip(self._layout.grids, patches, mixed, strict=True)
        added = torch.cat(
            [self.neck(grid.to_image(late), grid.to_image(early)) for grid, late, early in clips]
        )
        (tokens,) = output.pooler_output
        output.pooler_output = [(tokens + added.flatten(0, 1)).to(tokens.dtype)]
        return encoded

    @property
    def first_temporal_layer(self) -> Any:
        """The one whose bottleneck a neck reads."""
        return self.model.get_submodule(f"{self.backbone.family.blocks}.0.self_attn.v_proj")

    @contextmanager
    def watch_attention(self) -> Iterator[dict[str, Tensor]]:
        """Collect each temporal layer's attention (B, heads, T, T) while clips of one shape are encoded."""
        seen: dict[str, Tensor] = {}
        layers = {
            path.removeprefix(f"{self.backbone.family.tower}.").removesuffix(".operator"): module
            for path, module in self.model.named_modules()
            if isinstance(module, FrameAttention)
        }
        for name, layer in layers.items():
            layer.observer = partial(seen.__setitem__, name)
        try:
            yield seen
        finally:
            for layer in layers.values():
                layer.observer = None

    def merge(self) -> None:
        """Fold peft's layers into their weights, for speed. The temporal branches stay as they are."""
        if self.backbone.quantised:
            return  # rounding to NF4 would lose the update
        for layer in self.model.modules():
            if isinstance(layer, BaseTunerLayer):
                # peft merges in place, and these tensors are the zero-shot model's too.
                weight = layer.get_base_layer().weight
                weight.data = weight.data.clone()
        self.tuner.merge_and_unload()

    @property
    def _is_vera(self) -> bool:
        return isinstance(self.tuner, peft.VeraModel)

    def _add_neck(self, width: int) -> Neck:
        family, config = self.backbone.family, self.model.config
        if not isinstance(family, SmolVLM):
            raise UserError("method.neck is for SmolVLM2")
        neck = Neck(config.vision_config.hidden_size, width, family.merge, config.text_config.hidden_size)
        self.model.neck = neck.to(self.model.device)
        return neck

    def _matching(self, pattern: str) -> list[str]:
        paths = [path for path, _ in self.model.named_modules() if re.fullmatch(pattern, path)]
        if not paths:
            raise UserError(f"{self.backbone.name} has no layers that match {pattern}")
        return paths


def _peft_config(method: Method, targets: list[str], ranks: dict[str, int], total_steps: int) -> Any:
    pattern = "|".join(map(re.escape, targets))
    if method.name == "vera":
        return peft.VeraConfig(target_modules=pattern, r=method.rank, vera_dropout=method.dropout)
    shared = {
        "target_modules": pattern,
        "lora_alpha": method.scale * method.rank,
        "lora_dropout": method.dropout,
    }
    if method.name == "adalora":
        # From half as much again down to the rank, between the first and the last tenth of the run.
        return peft.AdaLoraConfig(
            init_r=method.rank * 3 // 2,
            target_r=method.rank,
            total_step=total_steps,
            tinit=total_steps // 10,
            tfinal=total_steps // 10,
            **shared,
        )
    return peft.LoraConfig(
        r=method.rank,
        rank_pattern=ranks,
        alpha_pattern={path: method.scale * rank for path, rank in ranks.items()},
        use_dora=method.name not in ("lora", "lora_mha"),
        **shared,
    )


def _stored_name(name: str) -> str:
    return re.sub(r"\.default\b", "", name)  # peft's name for the only adapter
