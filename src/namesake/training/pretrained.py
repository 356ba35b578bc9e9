"""A Hugging Face encoder-decoder as the trainer sees it."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.functional import pad

from namesake.backends.pretrained.hub import find_checkpoint, model_files
from namesake.network.loss import OUTSIDE_TAG
from namesake.network.trainable import Trainable
from namesake.network.transformer import EOS, PAD
from namesake.prepare.spelling import FIRST_ROW, StartingModel
from namesake.text.files import checksum

# Adafactor trained T5, and left weights that are some ten times as large as those of the other families.
LEARNING_RATES, USUAL_LEARNING_RATE = {"t5": 5e-4}, 5e-5
# How sure a new tag head is that a token is no name.
OUTSIDE_AT_FIRST = 0.95


@dataclass(frozen=True)
class PretrainedArchitecture:
    model: str  # `ID@commit`, or a folder.
    checksums: tuple[str, ...]  # Of a folder's files, which may change under the same name.
    source_end: int  # The rows of the embeddings that the id 1 stands for.
    target_start: int | None  # If it is not the model's usual one.
    target_end: int
    dropout: float
    source_tags: int = 0
    target_tags: int = 0
    pointer: ClassVar[bool] = False

    @classmethod
    def of(
        cls, start: StartingModel, dropout: float, source_tags: int = 0, target_tags: int = 0
    ) -> "PretrainedArchitecture":
        checkpoint = find_checkpoint(start.model)
        checksums = () if checkpoint.id else tuple(map(checksum, model_files(checkpoint.folder)))
        return cls(start.model, checksums, *start.edges(), dropout, source_tags, target_tags)

    def build(self) -> "PretrainedNetwork":
        return PretrainedNetwork(self)


class PretrainedNetwork(Trainable):
    architecture: PretrainedArchitecture

    def __init__(self, architecture: PretrainedArchitecture) -> None:
        super().__init__()
        self.architecture = architecture
        self.network = network = _load(architecture.model)[0].train()
        _prepare(network, architecture.dropout)
        config, start = network.config, architecture.target_start
        start = network.generation_config.decoder_start_token_id if start is None else start
        self._padding = config.pad_token_id
        self._start = self._padding if start is None else start
        self._scale = config.d_model**-0.5 if getattr(config, "scale_decoder_outputs", False) else 1.0
        self._has_bias = hasattr(network, "final_logits_bias") and bool(network.final_logits_bias.any())
        if architecture.source_tags:
            self.source_tagger = _tag_head(config.d_model, architecture.source_tags)
        if architecture.target_tags:
            self.target_tagger = _tag_head(config.d_model, architecture.target_tags)

    def encode(self, source: Tensor, factors: Tensor | None = None) -> tuple[Tensor, Tensor, Tensor | None]:
        """Xie et al. add the tag head's features to the memory. Here the model keeps its usual form."""
        rows, visible = self._rows(source, self.architecture.source_end), (source != PAD).long()
        memory = self.network.get_encoder()(input_ids=rows, attention_mask=visible)[0]
        return memory, visible, memory

    def decode(self, previous: Tensor, memory: Tensor, source_bias: Tensor) -> Tensor:
        return self.network.get_decoder()(
            input_ids=self._rows(previous, self._start),
            encoder_hidden_states=memory,
            encoder_attention_mask=source_bias,
            use_cache=False,
        )[0]

    def output_layer(self, states: Tensor, target: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        states, matrix = states * self._scale, self.network.lm_head.weight
        if self._has_bias:
            states = pad(states, (0, 1), value=1.0)
            matrix = torch.cat([matrix, self.network.final_logits_bias.T], 1)
        return states, matrix, self._rows(target, self.architecture.target_end)

    def _rows(self, ids: Tensor, edge: int) -> Tensor:
        return (ids - FIRST_ROW).masked_fill(ids == PAD, self._padding).masked_fill(ids == EOS, edge)


def save_fine_tuned(model: str, weights_file: str, folder: Path) -> None:
    """As transformers saves a model, with its tokenizer. The tag heads served only the loss."""
    (network, tokenizer), weights = _load(model), load_file(weights_file)
    with torch.no_grad():
        for key, weight in network.named_parameters("network"):
            weight.copy_(weights[key])
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def _load(model: str) -> tuple[Any, Any]:
    from namesake.backends.pretrained.conversion import load_pretrained  # transformers is slow to import.

    return load_pretrained(find_checkpoint(model).with_weights())


def _prepare(network: nn.Module, dropout: float) -> None:
    """Several processes need every update to reach every weight, so no layer is skipped."""
    for module in network.modules():
        if isinstance(module, nn.Dropout):
            module.p = dropout
        if "Sinusoidal" in type(module).__name__:
            module.requires_grad_(False)
        for name, value in (("dropout", dropout), ("activation_dropout", 0.0), ("layerdrop", 0.0)):
            if isinstance(getattr(module, name, None), int | float):
                setattr(module, name, value)


def _tag_head(width: int, tags: int) -> nn.Module:
    """It starts by ignoring its input, or its first gradients would be noise that harms the model."""
    classifier = nn.Linear(width, tags)
    nn.init.zeros_(classifier.weight)
    nn.init.zeros_(classifier.bias)
    classifier.bias.data[OUTSIDE_TAG] = math.log(OUTSIDE_AT_FIRST / (1 - OUTSIDE_AT_FIRST) * max(tags - 1, 1))
    # The size of the states differs much between families.
    norm = nn.LayerNorm(width, elementwise_affine=False)
    return nn.Sequential(norm, nn.Linear(width, width, bias=False), nn.ReLU(), classifier)
