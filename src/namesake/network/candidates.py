"""One step's choice: which continuations end a sentence, and which stay in its beam."""

import math
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from namesake.network.steps import TokenIds

# Candidates of each hypothesis when the beam is split into banks.
WORDS_TRIED, MASKS_TRIED = 3, 2
BLOCK, FEWEST_ROWS_FOR_BLOCKS = 32, 8


class TokenKinds:
    """The ids of a vocabulary that end a sentence, those that write a mask, and all the others."""

    def __init__(self, ids: TokenIds, size: int, device: torch.device) -> None:
        self.end_id, self.is_mask = ids.end, np.zeros(size, bool)
        self.is_mask[[token for tokens in ids.masks for token in tokens]] = True
        is_end = np.arange(size) == ids.end
        self.end, self.masks, self.words = (
            torch.from_numpy(np.flatnonzero(kind)).to(device)
            for kind in (is_end, self.is_mask, ~(is_end | self.is_mask))
        )


class Rows(NamedTuple):
    """The hypotheses in the beams, in the order of their sentences."""

    sentences: np.ndarray
    ranks: np.ndarray
    totals: np.ndarray
    shape: tuple[int, int]  # Sentences, and the hypotheses of the fullest beam.

    @classmethod
    def of_counts(cls, counts: np.ndarray, totals: np.ndarray) -> "Rows":
        sentences, ranks = (np.arange(counts.max()) < counts[:, None]).nonzero()
        return cls(sentences.copy(), ranks.copy(), totals, (len(counts), int(counts.max())))


class Candidates(NamedTuple):
    """Each is [sentences, candidates], best first. Fillers have a total of minus infinity."""

    totals: np.ndarray
    ids: np.ndarray
    parents: np.ndarray


Choice = tuple[Candidates, np.ndarray, np.ndarray]


def choose_by_score(scores: Tensor, rows: Rows, beam: int, end: int) -> Choice:
    """The candidates, those that end, and those that stay."""
    found = _ranked(*_largest(scores, min(beam + 1, scores.size(1))), rows)
    real, is_end = found.totals > -math.inf, found.ids == end
    # As in fairseq, an ending counts only if it is among the beam's best candidates.
    ends = real & is_end & (np.arange(real.shape[1]) < beam)
    goes_on = real & ~is_end
    return found, ends, goes_on & (goes_on.cumsum(1) <= beam)


def choose_by_banks(scores: Tensor, rows: Rows, beam: int, missing: np.ndarray, kinds: TokenKinds) -> Choice:
    """Like `choose_by_score`, but every bank's best candidate goes before any bank's second."""
    tried = []
    for ids, count in ((kinds.end, 1), (kinds.masks, MASKS_TRIED), (kinds.words, WORDS_TRIED)):
        best, columns = _largest(scores.gather(1, ids.expand(len(scores), -1)), min(count, len(ids)))
        tried.append((best, ids[columns]))
    found = _ranked(torch.cat([best for best, _ in tried], 1), torch.cat([ids for _, ids in tried], 1), rows)
    real, is_end = found.totals > -math.inf, found.ids == kinds.end_id
    goes_on = real & ~is_end
    bank = np.where(goes_on, missing[found.parents] - kinds.is_mask[found.ids], -1)
    rank_in_bank = np.tril(bank[:, :, None] == bank[:, None], -1).sum(2)
    turn = np.where(goes_on, rank_in_bank, bank.shape[1]).argsort(1, kind="stable").argsort(1)
    return found, real & is_end, goes_on & (turn < beam)


def _ranked(scores: Tensor, ids: Tensor, rows: Rows) -> Candidates:
    """From a few candidates of each row to all those of each sentence."""
    sentences, count = rows.shape[0], scores.size(1)
    totals = np.full((*rows.shape, count), -math.inf, np.float32)
    totals[rows.sentences, rows.ranks] = scores.cpu().numpy() + rows.totals[:, None]
    row_at = np.zeros(rows.shape, int)
    row_at[rows.sentences, rows.ranks] = np.arange(len(rows.ranks))
    order = (-totals.reshape(sentences, -1)).argsort(1, kind="stable")
    sentence = np.arange(sentences)[:, None]
    ranks, columns = np.divmod(order, count)
    parents = row_at[sentence, ranks]
    return Candidates(totals[sentence, ranks, columns], ids.cpu().numpy()[parents, columns], parents)


def _largest(scores: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """As `topk`, which a CPU does one number at a time. The maxima of blocks are far quicker to find."""
    size = scores.size(1)
    if scores.is_cuda or len(scores) < FEWEST_ROWS_FOR_BLOCKS or size < 2 * count * BLOCK:
        return scores.topk(count)
    blocks = pad(scores, (0, -size % BLOCK), value=-math.inf).unflatten(1, (-1, BLOCK))
    chosen = blocks.amax(2).topk(count).indices
    best, places = blocks[torch.arange(len(scores)).unsqueeze(1), chosen].flatten(1).topk(count)
    return best, chosen.gather(1, places // BLOCK) * BLOCK + places % BLOCK
