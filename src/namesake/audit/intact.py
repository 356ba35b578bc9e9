"""The `intact` scores of several systems, with paired resamples, in memory that does not grow with lines."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from namesake.check.verdict import Verdict
from namesake.evaluation.bootstrap import RESAMPLES, Estimate, share, with_interval

_NO_SPAN, _BROKEN, _INTACT = range(3)


class IntactTally:
    """Lines on which each system fares the same are interchangeable, so only their number is kept."""

    def __init__(self) -> None:
        self._outcomes: Counter[bytes] = Counter()

    def add(self, verdicts: Sequence[Verdict]) -> None:
        self._outcomes[bytes(_BROKEN + v.intact if v.is_scored else _NO_SPAN for v in verdicts)] += 1

    def estimates(self, signature: str, seed: int) -> list[Estimate | None]:
        """One for each system, or None where no line has a span. With no lines, the list is empty."""
        if not self._outcomes:
            return []
        outcomes = np.array([list(outcome) for outcome in self._outcomes])
        hits, cases = (outcomes == _INTACT).astype(float), (outcomes != _NO_SPAN).astype(float)
        lines = np.array(list(self._outcomes.values()))
        generator = np.random.default_rng(seed)
        draws = (generator.multinomial(lines.sum(), lines / lines.sum()) for _ in range(RESAMPLES))
        totals = np.array([(weights @ hits, weights @ cases) for weights in (lines, *draws)], dtype=int)
        return [_estimate(own.tolist(), signature) for own in totals.transpose(2, 0, 1)]


def _estimate(totals: list[list[int]], signature: str) -> Estimate | None:
    """From (hits, cases) on the real lines, and then on each resample of them."""
    observed, *resamples = totals
    if not observed[1]:
        return None
    value = share(observed)
    # A resample without a span says nothing, and must not count as a score of 0.
    resampled = [share(counts) if counts[1] else value for counts in resamples]
    return with_interval(value, resampled, observed[1], signature)
