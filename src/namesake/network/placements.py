"""What each hypothesis of a search has done with masks, and which it may write next."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
import torch
from torch import Tensor

# Finite, so that a hypothesis with no room left for a word can still close its tags.
EMPTY_ELEMENT_PENALTY = 20.0


class Rules(Protocol):
    closing_tags: dict[int, int]  # By opening tag, those that should not follow it at once.

    def permitted(self, placed: int) -> list[int]:
        """Given the source masks placed so far, as a bit set, those that may come next."""


class Trail(NamedTuple):
    sentence: int
    # For each mask written: its attention to every source mask and, under rules, the one it is bound to.
    attention: tuple[list[float], ...] = ()
    bindings: tuple[int, ...] = ()
    placed: int = 0


class Trails:
    """A trail for each row of the beam. Python runs only for the rows that have just written a mask."""

    def __init__(
        self,
        sources: Sequence[Sequence[int]],
        rules: Sequence[Rules | None],
        mask_ids: range,
    ) -> None:
        self._mask_ids, self._rules = mask_ids, rules
        self._positions = [[at for at, token in enumerate(source) if token in mask_ids] for source in sources]
        self._masks = [[self._mask(token) for token in source if token in mask_ids] for source in sources]
        self._trails = [Trail(sentence) for sentence in range(len(sources))]
        self._ruled = any(rules)
        self._penalties = np.zeros((len(sources), len(mask_ids) if self._ruled else 0), np.float32)
        self._owed = np.zeros(len(sources), np.int64)
        self._just_opened: list[tuple[int, int]] = []  # Rows, with the mask that would close them.
        for row, rule in enumerate(rules):
            if rule:
                self._apply_rules(row, rule)

    def __getitem__(self, row: int) -> Trail:
        return self._trails[row]

    def restrict(self, scores: Tensor) -> np.ndarray:
        """Ban the masks that may not come next, and return how many each hypothesis still owes."""
        if self._ruled:
            now = self._penalties.copy() if self._just_opened else self._penalties
            for row, mask in self._just_opened:
                now[row, mask : mask + 2] -= EMPTY_ELEMENT_PENALTY
            penalties = torch.from_numpy(now).to(scores.device)
            scores[:, self._mask_ids.start : self._mask_ids.stop].add_(penalties)
        return self._owed

    def advance(self, parents: np.ndarray, written: np.ndarray, attention: Tensor) -> None:
        """Row N continues the old row `parents[N]` with `written[N]`. `attention` is of the old rows."""
        self._trails = [self._trails[parent] for parent in parents.tolist()]
        self._penalties, self._owed = self._penalties[parents], self._owed[parents]
        self._just_opened = []
        rows = np.flatnonzero((written >= self._mask_ids.start) & (written < self._mask_ids.stop))
        if not len(rows):
            return
        for row, looks in zip(rows.tolist(), attention.cpu().numpy()[parents[rows]].tolist(), strict=True):
            sentence, history, bindings, placed = self._trails[row]
            weights = [looks[at] for at in self._positions[sentence]]
            if rule := self._rules[sentence]:
                mask, masks = self._mask(int(written[row])), self._masks[sentence]
                bound = max(
                    (index for index in rule.permitted(placed) if masks[index] == mask),
                    key=weights.__getitem__,
                )
                bindings, placed = (*bindings, bound), placed | 1 << bound
                if bound in rule.closing_tags:
                    self._just_opened.append((row, masks[rule.closing_tags[bound]]))
            self._trails[row] = Trail(sentence, (*history, weights), bindings, placed)
            if rule:
                self._apply_rules(row, rule)

    def _mask(self, token: int) -> int:
        """The first of a mask's two columns: without, then with, a space before it."""
        return (token - self._mask_ids.start) & ~1

    def _apply_rules(self, row: int, rules: Rules) -> None:
        trail = self._trails[row]
        masks = self._masks[trail.sentence]
        self._penalties[row] = -math.inf
        for index in rules.permitted(trail.placed):
            self._penalties[row, masks[index] : masks[index] + 2] = 0
        self._owed[row] = len(masks) - len(trail.bindings)
