"""All that the search knows of a network: some special ids, and how to take a step."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from namesake.network.cache import Beams
from namesake.network.transformer import PAD, Transformer


class TokenIds(NamedTuple):
    start: int
    end: int
    masks: Sequence[Sequence[int]] = ()  # For each mask, the ids that write it.


class Steps(Protocol):
    """A network that has read a batch of sentences. At first it has one hypothesis for each."""

    device: torch.device

    def step(self, tokens: Tensor) -> tuple[Tensor, Tensor]:
        """For each row of ids so far: the next id's log-probabilities, and the attention to the source."""

    def reorder(self, parents: Tensor, beams: Beams, sentences: Tensor | None) -> None:
        """Row N goes on from the old row `parents[N]`. If some sentences have ended, these are the rest."""


class TransformerSteps:
    @torch.inference_mode()
    def __init__(
        self,
        model: Transformer,
        sources: Sequence[Sequence[int]],
        factors: Sequence[Sequence[int]] | None = None,
        tag_weight: float = 0.0,
    ) -> None:
        self._model, self._tag_weight = model, tag_weight
        self.device = model.embedding.weight.device
        self._cache = model.start(self._padded(sources), self._padded(factors) if factors else None)

    def step(self, tokens: Tensor) -> tuple[Tensor, Tensor]:
        return self._model.step(tokens, self._cache, self._tag_weight)

    def reorder(self, parents: Tensor, beams: Beams, sentences: Tensor | None) -> None:
        self._cache.parents, self._cache.beams = parents, beams
        if sentences is not None:
            self._cache.keep_sentences(sentences)

    def _padded(self, rows: Sequence[Sequence[int]]) -> Tensor:
        return pad_sequence([torch.tensor(row) for row in rows], True, PAD).to(self.device)
