"""How well a metric's scores follow people's (Xie et al., section 5.1)."""

from collections.abc import Sequence
from typing import NamedTuple


class Correlation(NamedTuple):
    """`low` and `high` are the 95% interval of `pearson`, by Fisher's transformation."""

    pearson: float
    low: float
    high: float
    spearman: float


def correlate(first: Sequence[float], second: Sequence[float]) -> Correlation | None:
    """How well two lists of scores agree (Xie et al., section 5.1). None if either has only one value."""
    from scipy import stats  # Slow to import, and an audit never needs it.

    if len(set(first)) < 2 or len(set(second)) < 2:
        return None
    pearson = stats.pearsonr(first, second)
    low, high = pearson.confidence_interval()
    return Correlation(pearson.statistic, low, high, stats.spearmanr(first, second).statistic)
