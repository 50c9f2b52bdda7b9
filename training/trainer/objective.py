"""The loss on a batch of packed samples. B samples, L tokens, K answer tokens."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from models.adapters.adapter import Adapter
from models.backbones.packing import PREFIX, branch_mask, positions_after
from training.trainer.samples import IGNORED, Sample
from training.trainer.sight import SightLoss

READ_OUT_RATE = 0.4  # times the learning rate


class AnswerLoss(nn.Module):
    """Cross-entropy on answer tokens only. In training, `sight` adds its losses, times `weight`."""

    def __init__(self, adapter: Adapter, sight: SightLoss | None = None, weight: float = 0) -> None:
        super().__init__()
        self.adapter, self.sight, self.weight = adapter, sight, weight
        self.tuner = adapter.tuner  # the way in that adds AdaLoRA's orthogonality term
        self.rates = adapter.rates | {id(w): READ_OUT_RATE for w in (sight.parameters() if sight else ())}

    def forward(self, samples: Sequence[Sample]) -> dict[str, Tensor]:
        model, family = self.adapter.model, self.adapter.backbone.family
        if self.training:  # the tower takes each run of like clips as one batch
            samples = sorted(
                samples, key=lambda sample: sample.prefix.grid.steps if sample.prefix.grid else 0
            )
        rows = []
        for sample in samples:
            prefix = sample.prefix
            shared = family.positions(model, prefix.ids, prefix.pixels)
            rows.append(
                (
                    torch.cat([prefix.ids, sample.ids]),
                    torch.cat([torch.full_like(prefix.ids, IGNORED), sample.labels]),
                    torch.cat([torch.full_like(prefix.ids, PREFIX), sample.branches]),
                    torch.cat([shared, positions_after(shared, sample.offsets)], dim=-1).t(),
                )
            )
        # Padding follows all real tokens, so none of them sees it.
        ids, labels, branches, positions = (
            pad_sequence(list(column), batch_first=True, padding_value=padding).to(model.device)
            for column, padding in zip(zip(*rows, strict=True), (0, IGNORED, PREFIX, 0), strict=True)
        )
        # The vocabulary is wide, so logits are made only where they predict an answer token. They go in
        # one row, with a spare column, as transformers' loss shifts the labels by one.
        row, column = (labels != IGNORED).nonzero().T  # (K,) each
        wanted = labels[row, column]

        def keep_answers(_head: nn.Module, hidden: tuple[Tensor]) -> Tensor:
            return functional.pad(hidden[0][row, column - 1], (0, 0, 0, 1))[None]

        encoded, losses = self._encode(samples)
        with model.lm_head.register_forward_pre_hook(keep_answers):
            output = self.tuner(
                input_ids=ids,
                attention_mask=branch_mask(branches, ids.shape[1], model.dtype),
                position_ids=positions.movedim(2, 0) if positions.ndim == 3 else positions,  # (axes,) B, L
                mm_encoder_outputs=encoded,
                labels=functional.pad(wanted, (1, 0), value=IGNORED)[None],
                use_cache=False,
            )
        # An answer with every token right is what greedy decoding would have given.
        wrong = (output.logits[0, :-1].argmax(-1) != wanted).long()
        errors = torch.zeros_like(ids).index_put_((row, branches[row, column]), wrong, accumulate=True)
        asked = branches.amax(1)
        return {
            "loss": output.loss + self.weight * sum(losses.values()),
            "tally": torch.stack([asked - errors.count_nonzero(1), asked], dim=1),
        }

    def _encode(self, samples: Sequence[Sample]) -> tuple[dict[str, Any], dict[str, Tensor]]:
        if self.sight and self.training:
            return self.sight(samples)
        return self.adapter.encode([sample.prefix for sample in samples]), {}
