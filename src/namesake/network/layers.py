"""Transformer layers (Vaswani et al. 2017), with a one-step path for decoding."""

import numpy as np
import torch
from torch import Tensor, nn

from namesake.network.cache import DecoderCache, LayerCache

LEVELS = 1 << 16
DRAWS_PER_WORD = 4


class Dropout(nn.Dropout):
    """Its draws are cheap. On a CPU, torch's own take a fifth of an update."""

    def forward(self, values: Tensor) -> Tensor:
        if not (self.training and self.p and values.is_cpu):
            return super().forward(values)
        # Seeded from torch, so that its state alone decides a run.
        bits = np.random.SFC64(int(torch.randint(1 << 62, ())))
        words = bits.random_raw(-(-values.numel() // DRAWS_PER_WORD))
        kept = words.view(np.uint16)[: values.numel()] >= int(self.p * LEVELS)
        mask = torch.from_numpy(kept.view(np.uint8)).to(values.dtype).view(values.shape)
        return (values * mask).div_(1 - self.p)


def working_type(states: Tensor) -> torch.dtype:
    """The type in which products with these states are worked out."""
    device = "cuda" if states.is_cuda else "cpu"
    return torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else states.dtype


class Attention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query = nn.Linear(width, width)
        self.key_value = nn.Linear(width, 2 * width)
        self.output = nn.Linear(width, width)

    def keys_and_values(self, states: Tensor) -> tuple[Tensor, Tensor]:
        """Each is [batch, heads, length, head size]."""
        keys, values = self.key_value(states).unflatten(-1, (2, self.heads, -1)).permute(2, 0, 3, 1, 4)
        return keys, values

    def forward(self, states: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
        # On sentences this short, the fused CPU kernel is slower than plain products.
        attend = plain_attention if states.is_cpu else nn.functional.scaled_dot_product_attention
        queries = self.split(self.query(states))
        return self.output(_joined(attend(queries, keys, values, bias.to(queries.dtype))))

    def split(self, queries: Tensor) -> Tensor:
        return queries.unflatten(-1, (self.heads, -1)).transpose(1, 2)


def plain_attention(queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
    return _weights(queries, keys, bias) @ values


def _weights(queries: Tensor, keys: Tensor, bias: Tensor) -> Tensor:
    scores = bias.to(queries.dtype).add(queries @ keys.mT, alpha=queries.size(-1) ** -0.5)
    # Rows this short leave a CPU's vectors half empty. Across the batch, softmax is ten times as fast.
    return (
        scores.movedim(-1, 0).softmax(0).movedim(0, -1).contiguous() if scores.is_cpu else scores.softmax(-1)
    )


def _joined(heads: Tensor) -> Tensor:
    return heads.transpose(1, 2).flatten(2)


class Residual(nn.Module):
    """The norm, dropout and skip connection around one sublayer."""

    def __init__(self, width: int, dropout: float, pre_norm: bool) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.dropout = Dropout(dropout)
        self.pre_norm = pre_norm

    def enter(self, states: Tensor) -> Tensor:
        return self.norm(states) if self.pre_norm else states

    def leave(self, states: Tensor, change: Tensor) -> Tensor:
        states = states + self.dropout(change)
        return states if self.pre_norm else self.norm(states)


class EncoderLayer(nn.Module):
    def __init__(self, width: int, heads: int, feed_forward: int, dropout: float, pre_norm: bool) -> None:
        super().__init__()
        self.attention = Attention(width, heads)
        self.around_attention = Residual(width, dropout, pre_norm)
        self.expand = nn.Linear(width, feed_forward)
        self.activation: nn.Module = nn.ReLU(inplace=True)
        self.contract = nn.Linear(feed_forward, width)
        self.around_feed_forward = Residual(width, dropout, pre_norm)

    def forward(self, states: Tensor, bias: Tensor) -> Tensor:
        return self._feed_forward(self._attend_to_self(states, bias))

    def _attend_to_self(self, states: Tensor, bias: Tensor) -> Tensor:
        inputs = self.around_attention.enter(states)
        change = self.attention(inputs, *self.attention.keys_and_values(inputs), bias)
        return self.around_attention.leave(states, change)

    def _feed_forward(self, states: Tensor) -> Tensor:
        # With more dimensions the activation would change a view, and autograd would copy its gradient.
        rows = self.around_feed_forward.enter(states).flatten(0, -2)
        change = self.contract(self.activation(self.expand(rows)))
        return self.around_feed_forward.leave(states, change.view(states.shape))


class DecoderLayer(EncoderLayer):
    def __init__(self, width: int, heads: int, feed_forward: int, dropout: float, pre_norm: bool) -> None:
        super().__init__(width, heads, feed_forward, dropout, pre_norm)
        self.source_attention = Attention(width, heads)
        self.around_source_attention = Residual(width, dropout, pre_norm)

    def decode(self, states: Tensor, causal_bias: Tensor, memory: Tensor, source_bias: Tensor) -> Tensor:
        states = self._attend_to_self(states, causal_bias)
        inputs = self.around_source_attention.enter(states)
        change = self.source_attention(inputs, *self.source_attention.keys_and_values(memory), source_bias)
        return self._feed_forward(self.around_source_attention.leave(states, change))

    def step(self, states: Tensor, own: LayerCache, cache: DecoderCache) -> tuple[Tensor, Tensor]:
        """Advance [rows, width] by one token. Also returns the attention to the source, by sentence."""
        attention, inputs = self.attention, self.around_attention.enter(states)
        past = own.extended(attention.key_value(inputs), cache.parents)
        keys, values = past.unflatten(2, (2, attention.heads, -1)).permute(2, 1, 3, 0, 4)
        queries = attention.split(attention.query(inputs).unsqueeze(1))
        seen = nn.functional.scaled_dot_product_attention(queries, keys, values)
        states = self.around_attention.leave(states, attention.output(seen.flatten(1)))
        # A sentence's hypotheses act as its queries, so they share one copy of its keys.
        attention, inputs = self.source_attention, self.around_source_attention.enter(states)
        queries = attention.split(cache.beams.spread(attention.query(inputs)))
        weights = _weights(queries, own.source_keys, cache.source_bias)
        change = attention.output(cache.beams.collect(_joined(weights @ own.source_values)))
        return self._feed_forward(self.around_source_attention.leave(states, change)), weights
