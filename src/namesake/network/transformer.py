"""An encoder-decoder with three-way tied embeddings, source factors, Xie et al.'s tag heads and a pointer."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from namesake.network.cache import Beams, DecoderCache, LayerCache
from namesake.network.layers import DecoderLayer, Dropout, EncoderLayer, working_type
from namesake.network.pointer import Pointer, mixed
from namesake.network.trainable import Trainable

PAD, EOS = 0, 1


@dataclass(frozen=True)
class Architecture:
    vocabulary: int
    encoder_layers: int = 2
    decoder_layers: int = 2
    width: int = 128
    heads: int = 4
    feed_forward: int = 512
    dropout: float = 0.0
    norm: str = "pre"
    factors: int = 0
    factor_size: int | None = None  # Concatenated at this size, or else summed.
    entity_features: bool = False
    source_tags: int = 0  # Classes of each tag head; 0 leaves it out.
    target_tags: int = 0
    pointer: bool = False
    joint_windows: list[int] | None = None  # A layer for each, in place of the encoder and the decoder.

    def build(self) -> "Transformer":
        from namesake.network.joint import JointTransformer  # It extends this module's network.

        return JointTransformer(self) if self.joint_windows else Transformer(self)


class Transformer(Trainable):
    architecture: Architecture

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.architecture = shape = architecture
        width, pre_norm = shape.width, shape.norm == "pre"
        layer = (width, shape.heads, shape.feed_forward, shape.dropout, pre_norm)
        self.embedding = nn.Embedding(shape.vocabulary, width)
        self.dropout = Dropout(shape.dropout)
        self.encoder = nn.ModuleList(EncoderLayer(*layer) for _ in range(shape.encoder_layers))
        self.decoder = nn.ModuleList(DecoderLayer(*layer) for _ in range(shape.decoder_layers))
        self.encoder_norm = nn.LayerNorm(width) if pre_norm else nn.Identity()
        self.decoder_norm = nn.LayerNorm(width) if pre_norm else nn.Identity()
        self.output: nn.Module | None = None  # Without one, the embedding is the output layer.
        # The optional parts come last, so that one seed starts every system from the same shared weights.
        nn.init.normal_(self.embedding.weight, std=width**-0.5)
        if shape.factors:
            self.factor_embedding = nn.Embedding(2 * shape.factors, shape.factor_size or width)
            nn.init.normal_(self.factor_embedding.weight, std=(width * shape.factors) ** -0.5)
        if shape.entity_features:
            self.entity_projection = nn.Linear(width, width, bias=False)
        if shape.source_tags:
            self.source_tagger = nn.Linear(width, shape.source_tags, bias=False)
        if shape.target_tags:
            classifier = nn.Linear(width, shape.target_tags, bias=False)
            self.target_tagger = nn.Sequential(nn.Linear(width, width, bias=False), nn.ReLU(), classifier)
        if shape.pointer:
            self.pointer = Pointer(width)

    def encode(self, source: Tensor, factors: Tensor | None = None) -> tuple[Tensor, Tensor, Tensor | None]:
        """The memory for the decoder, the bias that hides padding, and the entity features in the memory."""
        bias = torch.where(source == PAD, -math.inf, 0.0)[:, None, None, :]
        states = self._source_inputs(source, factors)
        for layer in self.encoder:
            states = layer(states, bias)
        states = self.encoder_norm(states)
        if not self.architecture.entity_features:
            return states, bias, None
        features = self.entity_projection(states).relu()  # Xie et al., equation 1.
        return states + features, bias, features

    def decode(self, previous: Tensor, memory: Tensor, source_bias: Tensor) -> Tensor:
        length = previous.size(1)
        causal_bias = torch.full((length, length), -math.inf, device=previous.device).triu(1)
        states = self._target_inputs(previous)
        for layer in self._decoder_layers():
            states = layer.decode(states, causal_bias, memory, source_bias)
        return self.decoder_norm(states)

    def output_layer(self, states: Tensor, target: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        return states, self.embedding.weight, target

    def logits(self, states: Tensor) -> Tensor:
        return self.output(states) if self.output else nn.functional.linear(states, self.embedding.weight)

    def start(self, source: Tensor, factors: Tensor | None = None) -> DecoderCache:
        memory, bias, _ = self.encode(source, factors)
        sources = (layer.source_attention.keys_and_values(memory) for layer in self._decoder_layers())
        layers = [LayerCache(keys.contiguous(), values.contiguous()) for keys, values in sources]
        pointed = self.pointer.read(source, memory, bias) if self.architecture.pointer else None
        rows = torch.arange(len(source), device=source.device)
        return DecoderCache(layers, bias, pointed, Beams(rows, torch.zeros_like(rows), len(rows), 1), rows)

    def step(self, previous: Tensor, cache: DecoderCache, tag_weight: float = 0.0) -> tuple[Tensor, Tensor]:
        """For each row of ids so far: the next id's log-probabilities, and the mean source attention."""
        states = self._target_inputs(previous[:, -1:], previous.size(1) - 1).squeeze(1)
        attention = []
        for layer, layer_cache in zip(self._decoder_layers(), cache.layers, strict=True):
            states, weights = layer.step(states, layer_cache, cache)
            attention.append(weights)
        states = self.decoder_norm(states)
        scores = self.logits(states).log_softmax(-1)
        if cache.pointed:
            source = cache.pointed.of(cache.beams.sentences)
            scores = mixed(scores, self.pointer(states.unsqueeze(1), previous, source).squeeze(1), source.ids)
        if tag_weight:
            # Xie et al., section 5.9. With no gold tag to go by, the loss is that of the likeliest one.
            scores += tag_weight * self.target_tagger(states).log_softmax(-1).amax(-1, keepdim=True)
        return scores, cache.beams.collect(torch.cat(attention, 1).mean(1))

    def _decoder_layers(self) -> list[DecoderLayer]:
        return [layer for layer in self.decoder if isinstance(layer, DecoderLayer)]

    def _source_inputs(self, source: Tensor, factors: Tensor | None) -> Tensor:
        return self._positioned(self._embed_source(source, factors))

    def _target_inputs(self, previous: Tensor, first: int = 0) -> Tensor:
        return self._positioned(self.embedding(previous), first)

    def _embed_source(self, source: Tensor, factors: Tensor | None) -> Tensor:
        tokens = self.embedding(source)
        if not self.architecture.factors or factors is None:
            return tokens
        index = torch.arange(self.architecture.factors, device=source.device)
        features = self.factor_embedding(2 * index + ((factors.unsqueeze(-1) >> index) & 1))
        if self.architecture.factor_size is None:
            return tokens + features.sum(2)
        # As in Sennrich and Haddow 2016, the factors take their room from the word, so the width stays.
        features = features.flatten(2)
        return torch.cat([tokens[..., : -features.size(-1)], features], -1)

    def _positioned(self, embeddings: Tensor, first: int = 0) -> Tensor:
        *_, length, width = embeddings.shape
        positions = torch.arange(first, first + length, device=embeddings.device).unsqueeze(1)
        rates = 10_000.0 ** (-torch.arange(width // 2, device=embeddings.device) / (width // 2))
        angles = positions * rates
        states = embeddings * width**0.5 + torch.cat([angles.sin(), angles.cos()], 1)
        # A CPU's layer norm keeps the type that it is given, which saves a conversion at every sublayer.
        return self.dropout(states.to(working_type(embeddings)))
