"""The table that a paper leads with, and the paired tests behind its marks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from namesake.evaluation.bootstrap import Estimate, holm, paired_interval, paired_p_value
from namesake.evaluation.metrics import metric_titles
from namesake.report.cells import Grid, Row, columns
from namesake.report.results import BASELINE, Result, on_real_sets


class Comparison(NamedTuple):
    """`adjusted` is the p-value corrected for the `tests` made with this metric on this set."""

    testset: str
    metric: str
    system: str
    rival: str
    scores: tuple[Estimate, Estimate]
    p: float
    adjusted: float
    tests: int


def compare(results: Sequence[Result], named: Sequence[Sequence[str]]) -> list[Comparison]:
    """The named pairs and each system against the baseline, wherever both have a score on a real set."""
    families: defaultdict[tuple[str, str], dict[str, Estimate]] = defaultdict(dict)
    for result in on_real_sets(results):
        for metric, score in result.metrics.items():
            families[result.testset, metric][result.system] = score
    found = []
    for (testset, metric), scores in families.items():
        # A pair that is named twice, in either order, is one test.
        pairs: dict[frozenset[str], tuple[str, str]] = {}
        for system, rival in (*named, *((system, BASELINE) for system in scores)):
            if system != rival and system in scores and rival in scores:
                pairs.setdefault(frozenset((system, rival)), (system, rival))
        both = [(scores[system], scores[rival]) for system, rival in pairs.values()]
        p_values = [paired_p_value(*two) for two in both]
        for (system, rival), two, p, adjusted in zip(
            pairs.values(), both, p_values, holm(p_values), strict=True
        ):
            found.append(Comparison(testset, metric, system, rival, two, p, adjusted, len(pairs)))
    return found


def against_baseline(tests: Sequence[Comparison]) -> dict[tuple[str, str, str], float]:
    """The corrected p-values by system, set and metric."""
    return {
        (one.rival if one.system == BASELINE else one.system, one.testset, one.metric): one.adjusted
        for one in tests
        if BASELINE in (one.system, one.rival)
    }


@columns("testset", "metric", "system", "rival", "difference", "low", "high", "p", "p_holm", "tests")
def comparisons(tests: Sequence[Comparison]) -> Iterator[Row]:
    for one in tests:
        first, second = one.scores
        gain = (f"{gap:z.2f}" for gap in (first.value - second.value, *paired_interval(first, second)))
        yield [*one[:4], *gain, f"{one.p:.3f}", f"{one.adjusted:.3f}", one.tests]


def main(results: Sequence[Result]) -> Grid:
    real = on_real_sets(results)
    scored = dict.fromkeys(metric for result in real for metric in result.metrics)
    metrics = [metric for metric in metric_titles(scored) if metric in scored]
    rows: list[Row] = [
        [testset, result.system, result.seeds, *map(result.cell, metrics)]
        for testset in dict.fromkeys(result.testset for result in real)
        for result in real
        if result.testset == testset
    ]
    return Grid(["testset", "system", "seeds", *metrics], rows)
