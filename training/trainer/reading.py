"""The reading stage: the decoder's last layer learns to answer from signs.

The layers below it have learnt to ignore the clip, so what they make of a question is worked out once and
met with many clips. A question then costs under a hundredth of what it does end to end.
D the decoder's channels, L a sequence's tokens, Q those of them that are scored.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import batched
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm
from transformers.models.llama.modeling_llama import rotate_half

from models.adapters.adapter import Adapter
from models.backbones.packing import PREFIX
from models.backbones.prompt import Prefix
from training.starter.signs import SIGNS
from training.trainer.code import Code
from training.trainer.lessons import Lesson, Lessons, Sentence, Tokens
from training.trainer.whitening import whiten

HEARING = 0.3  # how far a sign first moves a key or a value
SENTENCES = 80  # in one pass through the lower layers
REHEARSED = 0.15  # the odds that a token is scored where all answers agree on it
FOCUS = 0.5  # the weight of the loss that draws the first head to the thing asked about
RIVALS = 8  # the answers' words are scored against each other, and against so many like each


class ReadingLoss(nn.Module):
    @torch.no_grad()
    def __init__(self, adapter: Adapter, code: Code, blanks: Mapping[int, Prefix], lessons: Lessons) -> None:
        super().__init__()
        self.adapter, self.code = adapter, code
        self.layer: Any = self._decoder.layers[-1]
        self._prefixes = {frames: self._below_prefix(blank)[:2] for frames, blank in blanks.items()}
        self._states = self._below_sentences(lessons.sentences, blanks[max(blanks)])

        spoken = {
            tokens[: end + 1] for tokens, start in lessons.sentences for end in range(start, len(tokens))
        }
        forks = {before for before, ways in Counter(some[:-1] for some in spoken).items() if ways > 1}
        self._open = forks | {tokens[:start] for tokens, start in lessons.sentences}
        words = adapter.model.lm_head.weight
        unit = functional.normalize(words.float(), dim=1)
        self.words = (unit[sorted({some[-1] for some in spoken})] @ unit.T).topk(RIVALS).indices.unique()
        self._head = words[self.words]

        queries = self.layer.input_layernorm(torch.stack([self._states[some] for some in sorted(self._open)]))
        self.rates = whiten(self.layer.self_attn.q_proj, queries)
        self._point_at_signs()

    def forward(self, lessons: Sequence[Lesson]) -> dict[str, Tensor]:
        logits, wanted, straying = self.predict(lessons)
        loss = functional.cross_entropy(logits, torch.searchsorted(self.words, wanted), reduction="sum")
        return {"loss": (loss + FOCUS * straying) / sum(len(lesson.asked) for lesson in lessons)}

    def predict(self, lessons: Sequence[Lesson]) -> tuple[Tensor, Tensor, Tensor]:
        """The logits (Q, words) of the scored tokens, those tokens, and how far attention strayed."""
        states, gathered, wanted, straying = map(torch.cat, zip(*map(self._attend, lessons), strict=True))
        states = states + self.layer.self_attn.o_proj(gathered)
        states = states + self.layer.mlp(self.layer.post_attention_layernorm(states))
        return functional.linear(self._decoder.norm(states), self._head).float(), wanted, straying.sum()

    @property
    def _decoder(self) -> Any:
        return self.adapter.model.model.text_model

    def _attend(self, lesson: Lesson) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The states that predict the scored tokens and what they gather (Q, D); those tokens and their
        straying (Q,)."""
        prefix, visual = self._prefixes[len(lesson.signs)]
        prefix = prefix.index_add(0, visual, self.code.write(lesson.signs).to(prefix))
        states, rows = [], [(PREFIX, position, 0, False) for position in range(len(prefix))]
        for branch, (tokens, start) in enumerate(lesson.asked, 1):
            rehearsed = (torch.rand(len(tokens)) < (REHEARSED if self.training else 1)).tolist()
            for end in range(1, len(tokens)):
                states.append(self._states[tokens[:end]])
                counts = end >= start and (rehearsed[end] or tokens[:end] in self._open)
                rows.append((branch, len(prefix) + end - 1, tokens[end], counts))
        hidden = torch.cat([prefix, torch.stack(states)])
        branches, positions, following, counted = visual.new_tensor(rows).T
        scored = counted.bool()

        attention, normed = self.layer.self_attn, self.layer.input_layernorm(hidden)
        query, key, value = (
            part.unflatten(1, (-1, attention.head_dim)).transpose(0, 1)[None]  # (1, heads, tokens, d)
            for part in (attention.q_proj(normed[scored]), attention.k_proj(normed), attention.v_proj(normed))
        )
        cos, sin = self._decoder.rotary_emb(hidden, positions[None])
        query, key = (
            query * cos[:, scored] + rotate_half(query) * sin[:, scored],
            key * cos + rotate_half(key) * sin,
        )
        own = (branches == branches[scored, None]) & (positions <= positions[scored, None])
        visible = own | (branches == PREFIX)
        gathered = functional.scaled_dot_product_attention(query, key, value, visible, enable_gqa=True)

        # Even attention gives the mean of all places, which is nothing, so the answers alone can't start it.
        due = torch.zeros(len(lesson.asked) + 1, len(visual), device=visual.device)
        for number, shares in lesson.focus.items():
            due[number + 1] = shares
        first = (attention.scaling * query[0, 0] @ key[0, 0].T).float().masked_fill(~visible, -torch.inf)
        straying = functional.kl_div(first.log_softmax(1)[:, visual], due[branches[scored]], reduction="none")
        return hidden[scored], gathered[0].transpose(0, 1).flatten(1), following[scored], straying.sum(1)

    def _point_at_signs(self) -> None:
        """Untrained down-projections of keys and values start on one sign a row."""
        gains = self.layer.input_layernorm.weight.float()
        rows = HEARING * self.code.axes * gains / (gains.square() + 0.01)
        for projection in (self.layer.self_attn.k_proj, self.layer.self_attn.v_proj):
            down = projection.lora_A["default"].weight
            if not projection.lora_B["default"].weight.any():
                down[: len(rows)] = rows[: len(down)]

    def _below(self, embedded: Tensor, **inputs: Any) -> tuple[Tensor, Any]:
        """What reaches the last layer (L, D), and the decoder's cache."""
        reached: list[Tensor] = []
        with self.layer.register_forward_pre_hook(lambda _, arguments: reached.append(arguments[0][0])):
            cache = self._decoder(inputs_embeds=embedded[None], use_cache=True, **inputs).cache
        return reached[0], cache

    def _below_prefix(self, blank: Prefix) -> tuple[Tensor, Tensor, Any]:
        """A prefix's states less its visual tokens, where those go, and the cache."""
        ids = blank.ids.to(self.adapter.model.device)
        (visual,) = (ids == self.adapter.model.config.image_token_id).nonzero(as_tuple=True)
        embedded = self._decoder.embed_tokens(ids)
        embedded[visual] = self.code.write(torch.zeros(1, len(SIGNS))).to(embedded)
        states, cache = self._below(embedded)
        return states.index_add(0, visual, -embedded[visual]), visual, cache

    def _below_sentences(self, sentences: Sequence[Sentence], blank: Prefix) -> dict[Tokens, Tensor]:
        """For each way in which a sentence starts, the state of the last token."""
        (_, visual, cache), known = self._below_prefix(blank), len(blank.ids)
        states: dict[Tokens, Tensor] = {}
        for some in tqdm(list(batched(sentences, SENTENCES, strict=False)), "reading", disable=None):
            # Sentences that start alike share those tokens, and each token sees only its own forerunners.
            starts = sorted({tokens[:end] for tokens, _ in some for end in range(1, len(tokens))})
            visible = visual.new_tensor([[one[: len(other)] == other for other in starts] for one in starts])
            last, offsets = visual.new_tensor([(one[-1], len(one) - 1) for one in starts]).T
            reached, _ = self._below(
                self._decoder.embed_tokens(last),
                attention_mask=functional.pad(visible, (known, 0), value=1).bool()[None, None],
                position_ids=known + offsets[None],
                cache=cache,
            )
            cache.crop(-len(starts))
            states |= dict(zip(starts, reached, strict=True))
        return states
