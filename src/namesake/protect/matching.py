"""Demasking by bipartite matching (Post et al., Algorithm 1)."""

from collections.abc import Sequence

import numpy as np


def match_masks(
    source_names: Sequence[str], target_names: Sequence[str], weights: Sequence[Sequence[float]]
) -> list[int | None]:
    """For each target mask, the source mask that fills it. `weights` has a row for each target mask.

    Masks compete only with those of their own name, so numbered masks find each other whatever the weights.
    A surplus mask reuses its best source mask, as in the paper; one that the source lacks gets None.
    """
    matches: list[int | None] = [None] * len(target_names)
    for name in set(target_names) & set(source_names):
        rows = [index for index, other in enumerate(target_names) if other == name]
        columns = [index for index, other in enumerate(source_names) if other == name]
        graph = np.array([[weights[row][column] for column in columns] for row in rows])
        best = graph.argmax(1)
        if min(graph.shape) > 1:
            from scipy.optimize import linear_sum_assignment  # Slow to import, and numbered masks need none.

            matched_rows, matched_columns = linear_sum_assignment(graph, maximize=True)
            best[matched_rows] = matched_columns
        for row, column in zip(rows, best, strict=True):
            matches[row] = columns[column]
    return matches
