"""Koehn's grow-diag-final-and: one word alignment from the two directions' alignments."""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

_NEIGHBOURS = ((-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1))
# Bits of a cell. Cells lie in an array of (source word, target word).
FORWARD, BACKWARD, _LINKED = 1, 2, 4


@njit(cache=True)
def grow_diag_final_and(cells: NDArray[Any]) -> NDArray[Any]:
    """A row of source words and one of target words: the sorted links. It writes in `cells`.

    Start from the links that both directions agree on. Grow into neighbouring links of either that reach a
    word with no link yet. Last, add the links whose two words both have none.
    """
    n, m = cells.shape
    union = [(i, j) for i in range(n) for j in range(m) if cells[i, j]]
    sources, targets = np.zeros(n, np.bool_), np.zeros(m, np.bool_)

    def link(i: int, j: int) -> None:
        cells[i, j] |= _LINKED
        sources[i] = targets[j] = True

    for i, j in union:
        if cells[i, j] == FORWARD | BACKWARD:
            link(i, j)
    grown = True
    while grown:
        grown = False
        for source, target in union:
            if cells[source, target] & _LINKED:
                for down, across in _NEIGHBOURS:
                    i, j = source + down, target + across
                    if 0 <= i < n and 0 <= j < m and cells[i, j] and not (sources[i] and targets[j]):
                        link(i, j)
                        grown = True
    for direction in (FORWARD, BACKWARD):
        for i, j in union:
            if cells[i, j] == direction and not (sources[i] or targets[j]):
                link(i, j)
    links, count = np.empty((2, len(union)), np.int64), 0
    for i, j in union:
        if cells[i, j] & _LINKED:
            links[0, count], links[1, count] = i, j
            count += 1
    return links[:, :count].copy()
