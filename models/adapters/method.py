"""Which adapter to build."""

from typing import Literal, Self

from pydantic import Field, model_validator

from models.settings import Settings

HEADS = 4
THUMBNAIL = 4  # pixels a side of a patch, as each head of the first temporal layer hands it to a neck
NECK_RANK = HEADS * THUMBNAIL**2

MethodName = Literal["temporal_dora", "lora", "dora", "vera", "adalora", "st_adapter", "lora_mha", "dora_mha"]
OperatorName = Literal["mha", "self_attention", "conv3d", "lstm", "mamba"]


class Group(Settings):
    """A part of the model with a rank and a learning rate of its own."""

    rank: int = Field(gt=0)
    rate: float = Field(default=1, gt=0)  # times the recipe's learning rate


class VisionGroup(Group):
    layers: int | None = Field(default=None, gt=0)  # only the tower's last few
    depth: int | None = Field(default=None, gt=0)  # the adapted tower ends after so many layers


class Method(Settings):
    name: MethodName = "temporal_dora"
    operator: OperatorName = "mha"  # what mixes frames in TemporalDoRA's bottleneck
    order_bias: bool = True  # a learned bias by frame offset in the MHA; the paper has none
    order_vectors: bool = False  # and learned vectors by frame offset, added to its keys and values
    rank: int = Field(default=8, gt=0)
    alpha: float | None = Field(default=None, gt=0)  # twice the rank if not given
    dropout: float = Field(default=0.0, ge=0, lt=1)
    width: int = Field(default=256, gt=0)  # of ST-Adapter's bottleneck; the rank is then the decoder's alone
    # STSG-VQA's groups. Without them the whole tower is adapted at `rank`, and the connector not at all.
    vision: VisionGroup | None = Field(default=None, exclude_if=lambda group: group is None)
    connector: Group | None = Field(default=None, exclude_if=lambda group: group is None)
    neck: int | None = Field(default=None, ge=2, exclude_if=lambda width: width is None)  # its width

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.operator != "mha" and self.name != "temporal_dora":
            raise ValueError(f"only temporal_dora takes an operator, not {self.name}")
        if self.order_vectors and not (self.has_attention and self.operator == "mha" and self.order_bias):
            raise ValueError("order_vectors needs the mha operator with its order_bias")
        if self.has_attention and self.operator == "mha" and (self.vision or self).rank % HEADS:
            raise ValueError(f"rank must be a multiple of the {HEADS} attention heads")
        if (self.vision or self.connector) and self.name in ("vera", "adalora"):
            raise ValueError(f"{self.name} takes no vision or connector group")
        if self.neck and not (self.name == "temporal_dora" and self.operator == "mha" and self.order_bias):
            raise ValueError("a neck needs temporal_dora, with the mha operator and its order_bias")
        if self.neck and ((self.vision or self).rank < NECK_RANK or (self.vision and self.vision.layers)):
            raise ValueError(
                f"a neck needs the tower's first layer adapted, at a rank of {NECK_RANK} or more"
            )
        return self

    @property
    def in_tower(self) -> Self:
        """The method as the vision tower has it."""
        rank = (self.vision or self).rank
        return self.model_copy(update={"rank": rank, "alpha": self.scale * rank})

    @property
    def scale(self) -> float:
        """α/r."""
        return 2.0 if self.alpha is None else self.alpha / self.rank

    @property
    def has_attention(self) -> bool:
        """Whether there is temporal attention to show."""
        mixes_frames = self.name in ("temporal_dora", "lora_mha", "dora_mha")
        return mixes_frames and self.operator in ("mha", "self_attention")
