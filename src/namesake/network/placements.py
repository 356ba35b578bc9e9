"""Which masks each hypothesis of a search has placed, and which it may write next."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
import torch
from torch import Tensor

from namesake.network.steps import TokenIds

# Finite, so that a hypothesis with no room left for a word can still close its tags.
EMPTY_ELEMENT_PENALTY = 20.0


class Order(Protocol):
    closing_tags: dict[int, int]  # By opening tag, those that should not follow it at once.

    def permitted(self, placed: int) -> list[int]:
        """Given the source masks placed so far, as a bit set, those that may come next."""


class Placement(NamedTuple):
    sentence: int
    # For each mask written: its attention to every source mask and, under an order, the one it stands for.
    attention: tuple[list[float], ...] = ()
    matches: tuple[int, ...] = ()
    placed: int = 0


class Placements:
    """A placement for each row of the beam. Python runs only for the rows that have just written a mask."""

    def __init__(
        self,
        sources: Sequence[Sequence[int]],
        orders: Sequence[Order | None],
        ids: TokenIds,
        device: torch.device,
    ) -> None:
        self._orders = orders
        self._mask_of = {token: mask for mask, tokens in enumerate(ids.masks) for token in tokens}
        self._positions = [[at for at, token in enumerate(one) if token in self._mask_of] for one in sources]
        self._masks = [[self._mask_of[token] for token in one if token in self._mask_of] for one in sources]
        # Only the ids of these sentences' masks change their penalties from step to step.
        used = {mask for masks, order in zip(self._masks, orders, strict=True) if order for mask in masks}
        tokens = [token for mask in sorted(used) for token in ids.masks[mask]]
        self._columns = {mask: list(map(tokens.index, ids.masks[mask])) for mask in used}
        self._tokens = torch.tensor(tokens, dtype=torch.long, device=device)
        self.absent_ids = [token for token, mask in self._mask_of.items() if mask not in used]

        self._placements = [Placement(sentence) for sentence in range(len(sources))]
        self._penalties = np.zeros((len(sources), len(tokens)), np.float32)
        self._missing = np.zeros(len(sources), np.int64)
        self._just_opened: list[tuple[int, int]] = []  # Rows, with the mask that would close them.
        for row, order in enumerate(orders):
            if order:
                self._apply(row, order)

    def __getitem__(self, row: int) -> Placement:
        return self._placements[row]

    def restrict(self, scores: Tensor) -> np.ndarray:
        """Ban the masks that may not come next, and return how many each hypothesis has yet to place."""
        if self._columns:
            now = self._penalties.copy() if self._just_opened else self._penalties
            for row, mask in self._just_opened:
                now[row, self._columns[mask]] -= EMPTY_ELEMENT_PENALTY
            scores.index_add_(1, self._tokens, torch.from_numpy(now).to(scores.device))
        return self._missing

    def advance(self, parents: np.ndarray, written: np.ndarray, attention: Tensor) -> None:
        """Row N continues the old row `parents[N]` with `written[N]`. `attention` is of the old rows."""
        self._placements = [self._placements[parent] for parent in parents.tolist()]
        self._penalties, self._missing = self._penalties[parents], self._missing[parents]
        self._just_opened = []
        rows = [row for row, token in enumerate(written.tolist()) if token in self._mask_of]
        if not rows:
            return
        for row, looks in zip(rows, attention.cpu().numpy()[parents[rows]].tolist(), strict=True):
            sentence, history, matches, placed = self._placements[row]
            weights = [looks[at] for at in self._positions[sentence]]
            if order := self._orders[sentence]:
                mask, masks = self._mask_of[int(written[row])], self._masks[sentence]
                fitting = (index for index in order.permitted(placed) if masks[index] == mask)
                match = max(fitting, key=weights.__getitem__)
                matches, placed = (*matches, match), placed | 1 << match
                if match in order.closing_tags:
                    self._just_opened.append((row, masks[order.closing_tags[match]]))
            self._placements[row] = Placement(sentence, (*history, weights), matches, placed)
            if order:
                self._apply(row, order)

    def _apply(self, row: int, order: Order) -> None:
        placement = self._placements[row]
        masks = self._masks[placement.sentence]
        self._penalties[row] = -math.inf
        for index in order.permitted(placement.placed):
            self._penalties[row, self._columns[masks[index]]] = 0
        self._missing[row] = len(masks) - len(placement.matches)
