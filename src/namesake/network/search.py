"""Batched beam search over ids, which can be made to place every mask."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from namesake.network.cache import Beams
from namesake.network.candidates import Rows, TokenKinds, choose_by_banks, choose_by_score
from namesake.network.placements import Order, Placement, Placements
from namesake.network.steps import Steps, TokenIds


@dataclass
class Request:
    source: list[int]  # As the network read it.
    max_length: int  # Of the output, with its end of sentence.
    penalties: Tensor  # For each id, 0 or minus infinity.
    order: Order | None = None  # None leaves masks free.


class Hypothesis(NamedTuple):
    ids: list[int]
    score: float
    placement: Placement
    complete: bool  # It lacks no mask, and ended before the length limit.


@torch.inference_mode()
def search(
    steps: Steps,
    requests: Sequence[Request],
    ids: TokenIds,
    beam: int,
    length_penalty: float = 1.0,
    banks: bool = False,
    prune: float | None = None,
) -> list[Hypothesis]:
    """The best hypothesis for each request.

    An order keeps a hypothesis from adding or misordering masks, but it may still end with some missing. With
    `banks` it may not, and the beam is shared out by the number of masks placed (Post and Vilar 2018).
    Without, a hypothesis is dropped once its log-probability is `prune` below that of the best.
    """
    device = steps.device

    def sent(array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(device)

    placements = Placements([r.source for r in requests], [r.order for r in requests], ids, device)
    penalties = torch.stack([request.penalties for request in requests])
    ordered = [row for row, request in enumerate(requests) if request.order]
    penalties.numpy()[np.ix_(ordered, placements.absent_ids)] = -math.inf
    penalties, kinds = penalties.to(device), TokenKinds(ids, penalties.size(1), device)
    limits = np.array([request.max_length for request in requests])
    finished = _Finished(len(requests))
    active = np.arange(len(requests))  # The request of each sentence that is still being searched.
    rows = Rows.of_counts(np.ones(len(requests), int), np.zeros(len(requests), np.float32))
    tokens = np.full((len(requests), 1), ids.start)
    for length in range(1, limits.max() + 1):
        asked, norm = active[rows.sentences], length**length_penalty
        scores, attention = steps.step(sent(tokens))
        scores += penalties.index_select(0, sent(asked))
        missing = placements.restrict(scores)
        _restrict_ending(scores, missing * banks, limits[asked] - length, kinds, may_end=length > 1)
        if banks:
            found, ends, stays = choose_by_banks(scores, rows, beam, missing, kinds)
        else:
            found, ends, stays = choose_by_score(scores, rows, beam, ids.end)
        leading = np.where(stays, found.totals, -math.inf).max(1)
        if prune is not None and not banks:
            # A thinned beam has room for hopeless endings. Counted, they would cut its leader short.
            ends &= found.totals >= leading[:, None] - prune
        for row, total in zip(found.parents[ends].tolist(), found.totals[ends].tolist(), strict=True):
            complete = bool(not missing[row] and length < limits[asked[row]])
            hypothesis = Hypothesis(tokens[row, 1:].tolist(), total / norm, placements[row], complete)
            finished.add(asked[row], hypothesis)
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
        rows = Rows.of_counts(stays[going].sum(1), found.totals[stays])
        placements.advance(parents, following, attention)
        tokens = np.column_stack([tokens[parents], following])
        beams = Beams(sent(rows.sentences), sent(rows.ranks), *rows.shape)
        steps.reorder(sent(parents), beams, sent(going) if len(going) < len(active) else None)
        active = active[going]
    return [
        max(found, key=lambda h: (h.complete or not request.order or banks, h.score))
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
    scores: Tensor, missing: np.ndarray, room: np.ndarray, kinds: TokenKinds, may_end: bool
) -> None:
    """At the length limit a hypothesis ends. One that must place its masks stops writing words in time."""
    for rows, banned in (
        ((missing > 0) | (not may_end), kinds.end),
        (room <= missing, kinds.words),
        (room <= 0, kinds.masks),
    ):
        if rows.any():
            scores[torch.from_numpy(np.flatnonzero(rows)[:, None]).to(scores.device), banned] = -math.inf
