"""The sections of a system's settings: treatments, network, training and decoding."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeInt,
    model_validator,
)


def _read_exponent(value: Any) -> Any:
    """YAML takes `5e-4` for text."""
    return float(value) if isinstance(value, str) and re.fullmatch(r"\d+\.?\d*[eE][-+]?\d+", value) else value


Number = Annotated[float, Field(allow_inf_nan=False), BeforeValidator(_read_exponent)]
Positive = Annotated[Number, Field(gt=0)]
NonNegative = Annotated[Number, Field(ge=0)]
Fraction = Annotated[Number, Field(ge=0, lt=1)]
Share = Annotated[Number, Field(ge=0, le=1)]
Count = Annotated[int, Field(gt=0)]
Label = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_]*$")]


def _check_spelling(text: str) -> str:
    if text.count("#") != 1 or text != text.strip() or not text.isprintable():
        raise ValueError("write it with one `#`, where the mask's number goes, and no space at either end")
    return text


Spelling = Annotated[str, AfterValidator(_check_spelling)]


class Section(BaseModel):
    """Unknown keys are errors, and no value changes its type silently."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)


class Masks(Section):
    labels: list[Label] | None = Field(
        default=None, description="Labels to mask; all that are found, if unset."
    )
    dictionary: bool = Field(
        default=True, description="Mask names from the experiment's dictionary, if it has one."
    )
    indexed: bool = Field(default=False, description="Number the masks of each kind in source order.")
    inject: NonNegative = Field(
        default=0.0, description="Added pairs with injected masks, per training pair."
    )
    loss_weight: Positive = Field(default=1.0, description="Weight of target masks in the translation loss.")
    spellings: list[Spelling] = Field(
        default=["X#", "[#]", "9#9"],
        min_length=1,
        description="For an outside engine: how masks are written at each try, with `#` for their number.",
    )
    show_numbers: bool = Field(
        default=True, description="For a `command` with no `labels`: mask numbers only from the second try."
    )


class Factors(Section):
    labels: list[Label] = Field(
        default=["NUMBER", "EMAIL", "URL"], min_length=1, max_length=15, description="One binary factor each."
    )
    combine: Literal["concat", "sum"] = Field(
        default="sum", description="How factors join the source embedding."
    )
    size: Count = Field(default=4, description="Dimensions of each concatenated factor.")


class Entities(Section):
    alpha: NonNegative = Field(default=0.5, description="Weight of the source tag loss.")
    beta: NonNegative = Field(default=0.5, description="Weight of the target tag loss.")
    gamma: NonNegative = Field(default=1.0, description="Exponent of a token's entity probability.")
    weighted: bool = Field(default=True, description="Weight each target token by its entity probability.")
    source_tags: bool = Field(default=True, description="Give the encoder its entity features and tag head.")
    target_tags: bool = Field(default=True, description="Give the decoder its tag head.")

    @model_validator(mode="after")
    def _weights_have_a_source(self) -> Self:
        if self.weighted and not self.target_tags:
            raise ValueError("the weights come from the decoder's tag head; also set `weighted: false`")
        return self


class Pointer(Section):
    alignment_weight: NonNegative = Field(
        default=0.5, description="Weight of the loss that teaches it, by word alignments, what to copy."
    )


class Swaps(Section):
    share: Positive = Field(default=0.25, description="Added pairs with other names, per training pair.")
    invented: Share = Field(default=0.5, description="Share of those names that are spliced from two.")


class Model(Section):
    encoder_layers: Count = Field(default=2, description="Encoder depth.")
    decoder_layers: Count = Field(default=2, description="Decoder depth.")
    width: Count = Field(default=128, description="Size of embeddings and hidden states.")
    heads: Count = Field(default=4, description="Attention heads.")
    feed_forward: Count = Field(default=512, description="Inner size of the feed-forward layers.")
    dropout: Fraction = Field(default=0.0, description="Dropout after embeddings and each sublayer.")
    norm: Literal["pre", "post"] = Field(
        default="pre", description="Layer norm before or after each sublayer."
    )

    @model_validator(mode="after")
    def _heads_divide_width(self) -> Self:
        if self.width % (2 * self.heads):
            raise ValueError(f"make width ({self.width}) a multiple of twice the heads ({self.heads})")
        return self


# These say how an update is computed, not what it is. A change of them trains nothing again.
RUN_KEYS = ("gpus", "device_tokens", "checkpoint_seconds")


class Training(Section):
    updates: Count = Field(default=1500, description="The most updates to make.")
    batch_tokens: Count = Field(
        default=2000, description="Tokens of an update on its longer side, with padding, over all GPUs."
    )
    max_length: Count = Field(default=128, description="Pairs with more subwords on a side are left out.")
    optimiser: Literal["muon", "adam"] = Field(
        default="muon", description="`muon` leaves embeddings to Adam."
    )
    learning_rate: Positive = Field(default=3e-3, description="The peak learning rate.")
    schedule: Literal["linear", "inverse-sqrt", "plateau"] = Field(
        default="linear", description="`plateau` multiplies the rate by 0.7 after 8 validations with no gain."
    )
    warmup: NonNegativeInt = Field(default=100, description="Updates over which the rate rises to its peak.")
    weight_decay: NonNegative = Field(default=0.0, description="Decoupled weight decay.")
    clip_norm: Positive | None = Field(default=1.0, description="A longer gradient is scaled down to this.")
    label_smoothing: Fraction = Field(default=0.1, description="Probability spread over the vocabulary.")
    r_drop: NonNegative = Field(
        default=0.0, description="Weight of R-Drop's divergence between two passes. Needs `model.dropout`."
    )
    validate_every: Count = Field(default=250, description="Updates between validations.")
    patience: Count | None = Field(default=None, description="Stop after this many validations with no gain.")
    precision: Literal["auto", "float32"] = Field(
        default="auto", description="`auto` is bf16 where it is native."
    )
    average: Count = Field(
        default=1, description="Keep the mean of the weights at this many best validations."
    )
    start_from: str | None = Field(
        default=None, description="A model folder to train further. It gives the subwords and the size."
    )
    gpus: Count = Field(default=1, description="GPUs for one network; with none, as many CPU processes.")
    device_tokens: Count = Field(
        default=8192, description="Tokens that a device takes at once. Gradients add up to `batch_tokens`."
    )
    checkpoint_seconds: NonNegative = Field(default=600.0, description="Time between checkpoints.")


class Decoding(Section):
    beam: Annotated[int, Field(ge=1, le=100)] = Field(default=5, description="Beam size.")
    length_penalty: NonNegative = Field(
        default=1.0, description="Scores are divided by length to this power."
    )
    prune: Positive | None = Field(
        default=2.0, description="Drop a hypothesis whose log-probability is this far below the best one's."
    )
    precision: Literal["auto", "float32"] = Field(
        default="auto", description="`auto` is int8 on x86 CPUs, from a width of 256."
    )
    guarantee: bool = Field(default=False, description="Keep every protected span; needs `masks`.")
    demask: Literal["attention", "aligner"] = Field(
        default="attention", description="What matches masks without the guarantee."
    )
    localise_numbers: bool = Field(
        default=True, description="Give masked numbers the target locale's separators."
    )
    split_above: Count = Field(
        default=32,
        description="Without the guarantee, only a line with more subwords is split into sentences.",
    )
    tag_loss: bool = Field(default=False, description="Add the decoder's tag loss to the search's scores.")
