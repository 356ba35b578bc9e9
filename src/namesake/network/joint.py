"""The Joint Attention Transformer (Fonollosa et al. 2019): one stack of layers for source and target.

A source token sees its neighbours in the source. A target token sees the whole source and the last few target
tokens, in one softmax. The source never sees the target, so it is computed first, and once.
"""

import math
from dataclasses import replace

import torch
from torch import Tensor, nn

from namesake.network.cache import Beams, DecoderCache, LayerCache
from namesake.network.layers import EncoderLayer
from namesake.network.transformer import PAD, Architecture, Transformer

SOURCE, TARGET = 0, 1


class JointLayer(EncoderLayer):
    def read(self, states: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
        """The source's next states, and its keys and values in this layer as one tensor."""
        inputs = self.around_attention.enter(states)
        keys, values = self.attention.keys_and_values(inputs)
        change = self.attention(inputs, keys, values, bias)
        return self._feed_forward(self.around_attention.leave(states, change)), torch.stack([keys, values])

    def write(self, states: Tensor, source: Tensor, bias: Tensor) -> Tensor:
        """`source` is what `read` gave, and `bias` covers the source and then the target."""
        inputs = self.around_attention.enter(states)
        own = self.attention.keys_and_values(inputs)
        keys, values = (torch.cat(parts, 2) for parts in zip(source, own, strict=True))
        change = self.attention(inputs, keys, values, bias)
        return self._feed_forward(self.around_attention.leave(states, change))

    def step(
        self, states: Tensor, own: LayerCache, cache: DecoderCache, window: int
    ) -> tuple[Tensor, Tensor]:
        """Advance [rows, width] by one token. Also returns each row's attention to the source."""
        attention, inputs, sentences = (
            self.attention,
            self.around_attention.enter(states),
            cache.beams.sentences,
        )
        past = own.past = own.extended(attention.key_value(inputs), cache.parents)[-window:]
        keys, values = past.unflatten(2, (2, attention.heads, -1)).permute(2, 1, 3, 0, 4)
        keys = torch.cat([own.source_keys[sentences], keys], 2)
        values = torch.cat([own.source_values[sentences], values], 2)
        queries = attention.split(attention.query(inputs).unsqueeze(1))
        bias = nn.functional.pad(cache.source_bias[sentences], (0, len(past)))
        weights = (queries @ keys.mT * queries.size(-1) ** -0.5 + bias).softmax(-1)
        states = self.around_attention.leave(states, attention.output((weights @ values).flatten(1)))
        return self._feed_forward(states), weights[:, :, 0, : -len(past)].mean(1)


class JointTransformer(Transformer):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__(replace(architecture, encoder_layers=0, decoder_layers=0))
        self.architecture = shape = architecture
        self.encoder_norm = nn.Identity()
        layer = (shape.width, shape.heads, shape.feed_forward, shape.dropout, shape.norm == "pre")
        self._layers = [(JointLayer(*layer), window) for window in shape.joint_windows or ()]
        self.decoder = nn.ModuleList(layer for layer, _ in self._layers)
        # Positions start anew in the target, so these tell the two languages apart.
        self.language_embedding = nn.Embedding(2, shape.width)
        nn.init.normal_(self.language_embedding.weight, std=shape.width**-0.5)

    def encode(self, source: Tensor, factors: Tensor | None = None) -> tuple[Tensor, Tensor, None]:
        """The memory is every layer's keys and values."""
        bias = torch.where(source == PAD, -math.inf, 0.0)[:, None, None, :]
        states = self._positioned(
            self._embed_source(source, factors) + self.language_embedding.weight[SOURCE]
        )
        back, memory = _distances(source), []
        for layer, window in self._layers:
            local = torch.where(back.abs() <= window // 2, bias, -math.inf)
            # Padding sees itself, or its window could be empty and its softmax undefined.
            states, keys_and_values = layer.read(states, local.masked_fill(back == 0, 0.0))
            memory.append(keys_and_values)
        return torch.stack(memory), bias, None

    def decode(self, previous: Tensor, memory: Tensor, source_bias: Tensor) -> Tensor:
        states, back = self._target_inputs(previous), _distances(previous)
        whole_source = source_bias.expand(-1, -1, len(back), -1)
        for (layer, window), source in zip(self._layers, memory, strict=True):
            local = torch.where((back >= 0) & (back < window), 0.0, -math.inf).expand(len(states), 1, -1, -1)
            states = layer.write(states, source, torch.cat([whole_source, local], -1))
        return self.decoder_norm(states)

    def start(self, source: Tensor, factors: Tensor | None = None) -> DecoderCache:
        memory, bias, _ = self.encode(source, factors)
        rows = torch.arange(len(source), device=source.device)
        layers = [LayerCache(keys, values) for keys, values in memory]
        return DecoderCache(layers, bias, None, Beams(rows, torch.zeros_like(rows), len(rows), 1), rows)

    def step(self, previous: Tensor, cache: DecoderCache, tag_weight: float = 0.0) -> tuple[Tensor, Tensor]:
        states = self._target_inputs(previous[:, -1:], previous.size(1) - 1).squeeze(1)
        attention = []
        for (layer, window), own in zip(self._layers, cache.layers, strict=True):
            states, weights = layer.step(states, own, cache, window)
            attention.append(weights)
        return self.logits(self.decoder_norm(states)).log_softmax(-1), torch.stack(attention).mean(0)

    def _target_inputs(self, previous: Tensor, first: int = 0) -> Tensor:
        return self._positioned(self.embedding(previous) + self.language_embedding.weight[TARGET], first)


def _distances(ids: Tensor) -> Tensor:
    """[length, length]: how far each query stands after each key."""
    places = torch.arange(ids.size(1), device=ids.device)
    return places.unsqueeze(1) - places
