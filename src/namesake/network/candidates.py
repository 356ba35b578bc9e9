"""One step's choice: which continuations end a sentence, and which stay in its beam."""

import math
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from namesake.network.transformer import EOS

# Candidates of each hypothesis when the beam is split into banks.
WORDS_TRIED, MASKS_TRIED = 3, 2
BLOCK, FEWEST_ROWS_FOR_BLOCKS = 32, 8


class Rows(NamedTuple):
    """The hypotheses in the beams, in the order of their sentences."""

    sentences: np.ndarray
    seats: np.ndarray
    totals: np.ndarray
    shape: tuple[int, int]  # Sentences, and the seats of the fullest beam.

    @classmethod
    def first(cls, sentences: int) -> "Rows":
        return cls.seated(np.ones(sentences, int), np.zeros(sentences, np.float32))

    @classmethod
    def seated(cls, counts: np.ndarray, totals: np.ndarray) -> "Rows":
        sentences, seats = (np.arange(counts.max()) < counts[:, None]).nonzero()
        return cls(sentences.copy(), seats.copy(), totals, (len(counts), int(counts.max())))


class Candidates(NamedTuple):
    """Each is [sentences, candidates], best first. Fillers have a total of minus infinity."""

    totals: np.ndarray
    ids: np.ndarray
    parents: np.ndarray


Choice = tuple[Candidates, np.ndarray, np.ndarray]


def choose_by_score(scores: Tensor, rows: Rows, beam: int) -> Choice:
    """The candidates, those that end, and those that stay."""
    found = _ranked(*_largest(scores, min(beam + 1, scores.size(1))), rows)
    real, is_end = found.totals > -math.inf, found.ids == EOS
    # As in fairseq, an ending counts only if it is among the beam's best candidates.
    ends = real & is_end & (np.arange(real.shape[1]) < beam)
    goes_on = real & ~is_end
    return found, ends, goes_on & (goes_on.cumsum(1) <= beam)


def choose_by_banks(scores: Tensor, rows: Rows, beam: int, owed: np.ndarray, mask_ids: range) -> Choice:
    """Like `choose_by_score`, but every bank's best candidate goes before any bank's second."""
    tried = []
    for start, stop, count in (
        (EOS, EOS + 1, 1),
        (mask_ids.start, mask_ids.stop, MASKS_TRIED),
        (mask_ids.stop, None, WORDS_TRIED),
    ):
        best, ids = _largest(scores[:, start:stop], count)
        tried.append((best, ids + start))
    found = _ranked(torch.cat([best for best, _ in tried], 1), torch.cat([ids for _, ids in tried], 1), rows)
    real, is_end = found.totals > -math.inf, found.ids == EOS
    goes_on = real & ~is_end
    bank = np.where(goes_on, owed[found.parents] - (found.ids < mask_ids.stop), -1)
    rank_in_bank = np.tril(bank[:, :, None] == bank[:, None], -1).sum(2)
    turn = np.where(goes_on, rank_in_bank, bank.shape[1]).argsort(1, kind="stable").argsort(1)
    return found, real & is_end, goes_on & (turn < beam)


def _ranked(scores: Tensor, ids: Tensor, rows: Rows) -> Candidates:
    """From a few candidates of each row to all those of each sentence."""
    sentences, count = rows.shape[0], scores.size(1)
    totals = np.full((*rows.shape, count), -math.inf, np.float32)
    totals[rows.sentences, rows.seats] = scores.cpu().numpy() + rows.totals[:, None]
    row_at = np.zeros(rows.shape, int)
    row_at[rows.sentences, rows.seats] = np.arange(len(rows.seats))
    order, sentence = (
        (-totals.reshape(sentences, -1)).argsort(1, kind="stable"),
        np.arange(sentences)[:, None],
    )
    seats, columns = np.divmod(order, count)
    parents = row_at[sentence, seats]
    return Candidates(totals[sentence, seats, columns], ids.cpu().numpy()[parents, columns], parents)


def _largest(scores: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """As `topk`, which a CPU does one number at a time. The maxima of blocks are far quicker to find."""
    size = scores.size(1)
    if scores.is_cuda or len(scores) < FEWEST_ROWS_FOR_BLOCKS or size < 2 * count * BLOCK:
        return scores.topk(count)
    blocks = pad(scores, (0, -size % BLOCK), value=-math.inf).unflatten(1, (-1, BLOCK))
    chosen = blocks.amax(2).topk(count).indices
    best, places = blocks[torch.arange(len(scores)).unsqueeze(1), chosen].flatten(1).topk(count)
    return best, chosen.gather(1, places // BLOCK) * BLOCK + places % BLOCK
