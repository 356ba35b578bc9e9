"""A pointer that copies source subwords, with a sentinel for the vocabulary (Merity et al. 2017)."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

# How far back in the source the last subword written may stand. More than 1 steps over hyphens.
REACH = 3
CLUES = REACH + 2
# A clue has to outweigh a whole sentence of other places, and a few updates would not grow it that far.
CLUE_SCALE = 4.0


class Pointed(NamedTuple):
    """What the pointer needs of each source sentence."""

    ids: Tensor
    keys: Tensor
    bias: Tensor  # Hides padding.

    def of(self, sentences: Tensor) -> "Pointed":
        return Pointed(*(part.index_select(0, sentences) for part in self))


class Pointer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.size = width // 2
        self.key = nn.Linear(width, self.size)
        self.query = nn.Linear(width, self.size + CLUES + 1)

    def read(self, source: Tensor, memory: Tensor, source_bias: Tensor) -> Pointed:
        return Pointed(source, self.key(memory) * self.size**-0.5, source_bias[:, 0])

    def forward(self, states: Tensor, previous: Tensor, source: Pointed) -> Tensor:
        """Log-probabilities of the sentinel, then of each source place. `states` may be the last few only."""
        queries, trust, sentinel = self.query(states).split([self.size, CLUES, 1], -1)
        clues = _clues(previous, source.ids, states.size(1))
        scores = (queries @ source.keys.mT).float() + source.bias
        scores = scores + (clues * (CLUE_SCALE * trust.float()).unsqueeze(2)).sum(-1)
        return torch.cat([sentinel.float(), scores], -1).log_softmax(-1)


def _clues(previous: Tensor, source: Tensor, steps: int) -> Tensor:
    """For each step and source place: does it follow what was just written, and was it written already?

    A name that is half copied then goes on by its place in the source, however rare its subwords are.
    """
    same = previous.unsqueeze(2) == source.unsqueeze(1)
    written = same.any(1, keepdim=True) if steps == 1 else same.cumsum(1)[:, -steps:] > 0
    length, moved = source.size(1), pad(same, (REACH, 0, 1, 0))
    follows = [moved[:, -steps:, REACH - back : REACH - back + length] for back in range(1, REACH + 1)]
    follows_two = follows[0] & moved[:, -steps - 1 : -1, REACH - 2 : REACH - 2 + length]
    return torch.stack([*follows, follows_two, written], -1)


def mixed(words: Tensor, pointing: Tensor, source: Tensor) -> Tensor:
    """Turn the vocabulary's log-probabilities, a row for each hypothesis, into those with copying."""
    words += pointing[:, :1]
    # Each place gets the sum over all places of its subword, so it does not matter which is stored.
    copied = (pointing[:, None, 1:].exp() * (source.unsqueeze(2) == source.unsqueeze(1))).sum(2)
    return words.scatter_(1, source, torch.logaddexp(words.gather(1, source), copied.log()))
