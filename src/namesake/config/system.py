"""The sections of a system's settings: treatments, network, training and decoding."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, NonNegativeInt, model_validator


def _read_exponent(value: Any) -> Any:
    """YAML takes `5e-4` for text."""
    return float(value) if isinstance(value, str) and re.fullmatch(r"\d+\.?\d*[eE][-+]?\d+", value) else value


Number = Annotated[float, Field(allow_inf_nan=False), BeforeValidator(_read_exponent)]
Positive = Annotated[Number, Field(gt=0)]
NonNegative = Annotated[Number, Field(ge=0)]
Fraction = Annotated[Number, Field(ge=0, lt=1)]
Share = Annotated[Number, Field(ge=0, le=1)]
Count = Annotated[int, Field(gt=0)]
Precision = Literal["auto", "float32"]
Label = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_]*$")]


def _check_spelling(text: str) -> str:
    if text.count("#") != 1 or text != text.strip() or not text.isprintable():
        raise ValueError("write it with one `#`, where the mask's number goes, and no space at either end")
    return text


Spelling = Annotated[str, AfterValidator(_check_spelling)]


class Section(BaseModel):
    """Unknown keys are errors, and no value changes its type silently."""

    model_config = {"extra": "forbid", "frozen": True, "strict": True}


def setting(default: Any, description: str, **bounds: Any) -> Any:
    """A key that may be left out. The docs and the editors' schema show its description."""
    return Field(default=default, description=description, **bounds)


class Masks(Section):
    labels: list[Label] | None = setting(None, "Labels to mask; all that are found, if unset.")
    dictionary: bool = setting(True, "Mask names from the experiment's dictionary, if it has one.")
    indexed: bool = setting(False, "Number the masks of each kind in source order.")
    inject: NonNegative = setting(0.0, "Added pairs with injected masks, per training pair.")
    loss_weight: Positive = setting(1.0, "Weight of target masks in the translation loss.")
    spellings: list[Spelling] = setting(
        ["X#", "[#]", "9#9"],
        "For an outside or pretrained system: how masks are written, with `#` for their number.",
        min_length=1,
    )
    show_numbers: bool = setting(
        True, "For a `command` with no `labels`, or `pretrained`: show numbers at first."
    )


class Factors(Section):
    labels: list[Label] = setting(
        ["NUMBER", "EMAIL", "URL"], "One binary factor each.", min_length=1, max_length=15
    )
    combine: Literal["concat", "sum"] = setting("sum", "How factors join the source embedding.")
    size: Count = setting(4, "Dimensions of each concatenated factor.")


class Entities(Section):
    alpha: NonNegative = setting(0.5, "Weight of the source tag loss.")
    beta: NonNegative = setting(0.5, "Weight of the target tag loss.")
    gamma: NonNegative = setting(1.0, "Exponent of a token's entity probability.")
    weighted: bool = setting(True, "Weight each target token by its entity probability.")
    source_tags: bool = setting(True, "Give the encoder its entity features and tag head.")
    target_tags: bool = setting(True, "Give the decoder its tag head.")

    @model_validator(mode="after")
    def _weights_have_a_source(self) -> Self:
        if self.weighted and not self.target_tags:
            raise ValueError("the weights come from the decoder's tag head; also set `weighted: false`")
        return self


class Pointer(Section):
    alignment_weight: NonNegative = setting(
        0.5, "Weight of the loss that teaches it, by word alignments, what to copy."
    )


class Swaps(Section):
    share: Positive = setting(0.25, "Added pairs with other names, per training pair.")
    invented: Share = setting(0.5, "Share of those names that are spliced from two.")


class Model(Section):
    encoder_layers: Count = setting(2, "Encoder depth.")
    decoder_layers: Count = setting(2, "Decoder depth.")
    width: Count = setting(128, "Size of embeddings and hidden states.")
    heads: Count = setting(4, "Attention heads.")
    feed_forward: Count = setting(512, "Inner size of the feed-forward layers.")
    dropout: Fraction = setting(0.0, "Dropout after embeddings and each sublayer.")
    norm: Literal["pre", "post"] = setting("pre", "Layer norm before or after each sublayer.")
    joint_windows: list[Count] | None = setting(
        None, "Joint attention in place of encoder and decoder: a layer for each window size.", min_length=1
    )

    @model_validator(mode="after")
    def _heads_divide_width(self) -> Self:
        if self.width % (2 * self.heads):
            raise ValueError(f"make width ({self.width}) a multiple of twice the heads ({self.heads})")
        return self


# These say how an update is computed, not what it is. A change of them trains nothing again.
RUN_KEYS = ("gpus", "device_tokens", "checkpoint_seconds")


class Training(Section):
    updates: Count = setting(1500, "The most updates to make.")
    batch_tokens: Count = setting(
        2000, "Tokens of an update on its longer side, with padding, over all GPUs."
    )
    max_length: Count = setting(128, "Pairs with more subwords on a side are left out.")
    optimiser: Literal["muon", "adam"] = setting("muon", "`muon` leaves embeddings to Adam.")
    learning_rate: Positive | None = setting(
        3e-3, "The peak learning rate. To fine-tune, `null` is one that suits the model's family."
    )
    schedule: Literal["linear", "inverse-sqrt", "plateau"] = setting(
        "linear", "`plateau` multiplies the rate by 0.7 after 8 validations with no gain."
    )
    warmup: NonNegativeInt = setting(100, "Updates over which the rate rises to its peak.")
    weight_decay: NonNegative = setting(0.0, "Decoupled weight decay.")
    clip_norm: Positive | None = setting(1.0, "A longer gradient is scaled down to this.")
    label_smoothing: Fraction = setting(0.1, "Probability spread over the vocabulary.")
    r_drop: NonNegative = setting(
        0.0, "Weight of R-Drop's divergence between two passes. Needs `model.dropout`."
    )
    validate_every: Count = setting(250, "Updates between validations.")
    patience: Count | None = setting(None, "Stop after this many validations with no gain.")
    precision: Precision = setting("auto", "`auto` is bf16 where it is native.")
    average: Count = setting(1, "Keep the mean of the weights at this many best validations.")
    start_from: str | None = setting(
        None, "A model folder to train further. It gives the subwords and the size."
    )
    gpus: Count = setting(1, "GPUs for one network; with none, as many CPU processes.")
    device_tokens: Count = setting(
        8192, "Tokens that a device takes at once. Gradients add up to `batch_tokens`."
    )
    checkpoint_seconds: NonNegative = setting(600.0, "Time between checkpoints.")


class Decoding(Section):
    beam: Annotated[int, Field(ge=1, le=100)] = setting(5, "Beam size.")
    length_penalty: NonNegative = setting(1.0, "Scores are divided by length to this power.")
    prune: Positive | None = setting(
        2.0, "Drop a hypothesis whose log-probability is this far below the best one's."
    )
    precision: Precision = setting("auto", "`auto` is int8 on x86 CPUs, from a width of 256.")
    guarantee: bool = setting(False, "Keep every protected span; needs `masks`.")
    demask: Literal["attention", "aligner"] = setting(
        "attention", "What matches masks without the guarantee."
    )
    localise_numbers: bool = setting(True, "Give masked numbers the target locale's separators.")
    split_above: Count = setting(
        32, "Without the guarantee, only a line with more subwords is split into sentences."
    )
    tag_loss: bool = setting(False, "Add the decoder's tag loss to the search's scores.")
