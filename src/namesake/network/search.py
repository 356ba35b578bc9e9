"""Batched beam search over ids, with cached keys and values and optional rules on masks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from namesake.network.cache import Beams
from namesake.network.candidates import Rows, choose_by_banks, choose_by_score
from namesake.network.placements import Rules, Trail, Trails
from namesake.network.transformer import EOS, PAD, Transformer


@dataclass
class Request:
    source: list[int]  # With its end of sentence.
    factors: list[int]
    max_length: int  # Of the output, with its end of sentence.
    penalties: Tensor  # For each id, 0 or minus infinity.
    rules: Rules | None = None  # None leaves masks free.


class Hypothesis(NamedTuple):
    ids: list[int]
    score: float
    trail: Trail
    complete: bool  # It owes no mask, and ended before the length limit.


@torch.inference_mode()
def search(
    model: Transformer,
    requests: Sequence[Request],
    mask_ids: range,
    beam: int,
    length_penalty: float = 1.0,
    banks: bool = False,
    *,
    tag_weight: float = 0.0,
    prune: float | None = None,
) -> list[Hypothesis]:
    """The best hypothesis for each request.

    Rules keep a hypothesis from adding or misordering masks, but it may still end with some missing. With
    `banks` it may not, and the beam is shared out by the number of masks placed (Post and Vilar 2018).
    Without, a hypothesis is dropped once its log-probability is `prune` below that of the best.
    """
    device = model.embedding.weight.device

    def sent(array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(device)

    def padded(rows: list[list[int]]) -> Tensor:
        return pad_sequence([torch.tensor(row) for row in rows], True, PAD).to(device)

    cache = model.start(padded([r.source for r in requests]), padded([r.factors for r in requests]))
    trails = Trails([r.source for r in requests], [r.rules for r in requests], mask_ids)
    penalties = torch.stack([request.penalties for request in requests]).to(device)
    limits = np.array([request.max_length for request in requests])
    finished = _Finished(len(requests))
    active = np.arange(len(requests))  # The request of each sentence that is still being searched.
    rows, tokens = Rows.first(len(requests)), np.full((len(requests), 1), EOS)
    for length in range(1, limits.max() + 1):
        asked, norm = active[rows.sentences], length**length_penalty
        scores, attention = model.step(sent(tokens), cache, tag_weight)
        scores += penalties.index_select(0, sent(asked))
        owed = trails.restrict(scores)
        _restrict_ending(scores, owed * banks, limits[asked] - length, mask_ids, may_end=length > 1)
        found, ends, stays = (
            choose_by_banks(scores, rows, beam, owed, mask_ids)
            if banks
            else choose_by_score(scores, rows, beam)
        )
        leading = np.where(stays, found.totals, -math.inf).max(1)
        if prune is not None and not banks:
            # A thinned beam has room for hopeless endings. Counted, they would cut its leader short.
            ends &= found.totals >= leading[:, None] - prune
        for row, total in zip(found.parents[ends].tolist(), found.totals[ends].tolist(), strict=True):
            complete = bool(not owed[row] and length < limits[asked[row]])
            finished.add(
                asked[row], Hypothesis(tokens[row, 1:].tolist(), total / norm, trails[row], complete)
            )
        if banks:
            # Counting endings will not do: the first ones come from hypotheses that rushed their masks out.
            stays &= (finished.best[active] < leading / norm)[:, None]
        else:
            stays &= (finished.counts[active] < beam)[:, None]
            if prune is not None:
                floor = np.maximum(leading, finished.best_complete[active] * norm) - prune
                stays &= found.totals >= floor[:, None]
        going = np.flatnonzero(stays.any(1))
        if not len(going):
            break
        parents, following = found.parents[stays], found.ids[stays]
        rows = Rows.seated(stays[going].sum(1), found.totals[stays])
        trails.advance(parents, following, attention)
        tokens = np.column_stack([tokens[parents], following])
        cache.origins, cache.beams = sent(parents), Beams(sent(rows.sentences), sent(rows.seats), *rows.shape)
        if len(going) < len(active):
            active = active[going]
            cache.keep_sentences(sent(going))
    return [
        max(found, key=lambda h: (h.complete or not request.rules or banks, h.score))
        for request, found in zip(requests, finished.hypotheses, strict=True)
    ]


class _Finished:
    def __init__(self, requests: int) -> None:
        self.hypotheses: list[list[Hypothesis]] = [[] for _ in range(requests)]
        self.counts = np.zeros(requests, int)
        self.best, self.best_complete = np.full((2, requests), -math.inf)

    def add(self, request: int, hypothesis: Hypothesis) -> None:
        self.hypotheses[request].append(hypothesis)
        self.counts[request] += 1
        self.best[request] = max(self.best[request], hypothesis.score)
        if hypothesis.complete:
            self.best_complete[request] = max(self.best_complete[request], hypothesis.score)


def _restrict_ending(
    scores: Tensor, debts: np.ndarray, room: np.ndarray, masks: range, may_end: bool
) -> None:
    """At the length limit a hypothesis ends. One that must place its masks stops writing words in time."""
    for rows, ids in (
        ((debts > 0) | (not may_end), slice(EOS, EOS + 1)),
        (room <= debts, slice(masks.stop, None)),
        (room <= 0, slice(masks.start, masks.stop)),
    ):
        if rows.any():
            scores[torch.from_numpy(rows).to(scores.device), ids] = -math.inf
