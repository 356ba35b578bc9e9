"""Corpus scores with bootstrap intervals, from statistics that add up over lines."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

RESAMPLES = 1000
_CELLS_AT_ONCE = 2_000_000

Formula = Callable[[Sequence[float]], float]


@dataclass(frozen=True)
class Estimate:
    """A score, its 95% interval, and the score on each resampled test set."""

    value: float
    low: float
    high: float
    n: int
    signature: str
    resampled: list[float]


class Statistics:
    """One metric's counts, summed for each unit that is resampled: a line, a group or a context."""

    def __init__(self, formula: Formula) -> None:
        self._formula = formula
        self._units: dict[int, np.ndarray] = {}

    def add(self, unit: int, counts: Sequence[float]) -> None:
        self._units[unit] = self._units.get(unit, 0) + np.asarray(counts)

    def totals(self) -> list[float]:
        return np.sum(list(self._units.values()), axis=0).tolist()

    def estimate(self, *, n: int, signature: str, seed: int) -> Estimate:
        units = np.array(list(self._units.values()))
        value = self._formula(self.totals())
        # A resample without a case says nothing, and must not count as a score of 0.
        resampled = [self._formula(sums) if any(sums) else value for sums in _resampled_totals(units, seed)]
        return with_interval(value, resampled, n, signature)


def mean_of_lines(values: Sequence[float], units: Sequence[int], signature: str, seed: int) -> Estimate:
    """From a score and a unit for each line."""
    statistics = Statistics(lambda totals: totals[0] / totals[1])
    for value, unit in zip(values, units, strict=True):
        statistics.add(unit, [value, 1])
    return statistics.estimate(n=len(values), signature=signature, seed=seed)


def mean_estimate(runs: Sequence[Estimate], seed: int) -> Estimate:
    """The mean over training runs. Each resampled test set is scored by runs drawn with replacement too."""
    scores = np.array([run.resampled for run in runs])
    # A stream of its own, so that the draws of runs do not echo the draws of lines.
    draws = np.random.default_rng([seed, len(runs)]).integers(len(runs), size=scores.shape)
    resampled = np.take_along_axis(scores, draws, axis=0).mean(axis=0).tolist()
    value, n = fmean(run.value for run in runs), round(fmean(run.n for run in runs))
    return with_interval(value, resampled, n, runs[0].signature)


def with_interval(value: float, resampled: Sequence[float], n: int, signature: str) -> Estimate:
    """The estimate whose interval is the middle 95% of `resampled`."""
    return Estimate(value, *_middle(resampled), n, signature, [round(score, 4) for score in resampled])


def _resampled_totals(units: np.ndarray, seed: int) -> list[list[float]]:
    """The draws depend only on the seed and the number of units, so all systems see the same ones."""
    generator = np.random.default_rng(seed)
    size = len(units)
    counts = units.astype(np.float64)  # exact for any corpus, and only floats multiply through BLAS
    step = max(1, _CELLS_AT_ONCE // size)
    totals: list[list[float]] = []
    for done in range(0, RESAMPLES, step):
        draws = generator.integers(size, size=(min(step, RESAMPLES - done), size))
        weights = np.array([np.bincount(draw, minlength=size) for draw in draws], dtype=np.float64)
        totals += (weights @ counts).tolist()
    return totals


def paired_p_value(first: Estimate, second: Estimate) -> float:
    """Two-sided paired bootstrap test, for two systems scored on one test set with one seed."""
    differences = np.subtract(first.resampled, second.resampled)
    observed = abs(first.value - second.value)
    as_large = np.abs(differences - differences.mean()) >= observed
    return float((as_large.sum() + 1) / (len(differences) + 1))


def holm(p_values: Sequence[float]) -> list[float]:
    """Each p-value, adjusted by Holm's method for the number of tests among which it was made."""
    adjusted, least = [0.0] * len(p_values), 0.0
    for rank, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[place] = least = max(least, min(1.0, (len(p_values) - rank) * p_values[place]))
    return adjusted


def paired_interval(first: Estimate, second: Estimate) -> tuple[float, float]:
    """The 95% interval of the first score less the second, on the same resamples."""
    return _middle(np.subtract(first.resampled, second.resampled).tolist())


def _middle(resampled: Sequence[float]) -> tuple[float, float]:
    low, high = np.percentile(resampled, [2.5, 97.5])
    return float(low), float(high)


def share(counts: Sequence[float]) -> float:
    """The formula for `(hits, cases)`."""
    hits, cases = counts
    return 100 * hits / cases if cases else 0.0
