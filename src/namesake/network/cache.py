"""What the decoder keeps between the steps of a search."""

from dataclasses import dataclass

import torch
from torch import Tensor

from namesake.network.pointer import Pointed


class Beams:
    """Hypotheses are rows in the order of their sentences, and sentences need not have equally many."""

    def __init__(self, sentences: Tensor, ranks: Tensor, count: int, width: int) -> None:
        """Each row's sentence and its rank among that sentence's rows; then how many there are of each."""
        self.sentences, self._shape = sentences, (count, width)
        self._places = None if len(sentences) == count * width else sentences * width + ranks

    def spread(self, rows: Tensor) -> Tensor:
        """From [rows, size] to [sentences, beam, size], with zeros where a beam is not full."""
        if self._places is not None:
            padded = rows.new_zeros(self._shape[0] * self._shape[1], rows.size(1))
            rows = padded.index_copy_(0, self._places, rows)
        return rows.view(*self._shape, -1)

    def collect(self, padded: Tensor) -> Tensor:
        rows = padded.flatten(0, 1)
        return rows if self._places is None else rows.index_select(0, self._places)


@dataclass
class LayerCache:
    """Source keys and values have a row for each sentence; the target's, one for each hypothesis."""

    source_keys: Tensor
    source_values: Tensor
    past: Tensor | None = None  # [steps, rows, 2 * width], keys before values.

    def extended(self, latest: Tensor, parents: Tensor) -> Tensor:
        """Reorder the rows and add a step, with one copy."""
        steps = 0 if self.past is None else len(self.past)
        past = latest.new_empty(steps + 1, *latest.shape)
        if self.past is not None:
            torch.index_select(self.past, 1, parents, out=past[:steps])
        past[steps] = latest
        self.past = past
        return past


@dataclass
class DecoderCache:
    layers: list[LayerCache]
    source_bias: Tensor
    pointed: Pointed | None
    beams: Beams
    parents: Tensor  # The row of the last step that each row continues.

    def keep_sentences(self, sentences: Tensor) -> None:
        self.source_bias = self.source_bias[sentences]
        self.pointed = self.pointed.of(sentences) if self.pointed else None
        for layer in self.layers:
            layer.source_keys = layer.source_keys.index_select(0, sentences)
            layer.source_values = layer.source_values.index_select(0, sentences)
