"""`--fail-under`: the least scores that a user's CI accepts."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping

from namesake.audit.auditor import Audit
from namesake.errors import NamesakeError
from namesake.evaluation.metrics import METRICS, metric_titles
from namesake.report.cells import percent, visible


def parse_gates(options: Iterable[str], available: Collection[str]) -> dict[str, float]:
    """`SCORE` is a least `intact`, and `METRIC=SCORE` the least of another metric."""
    gates = {}
    for option in options:
        name, _, figure = option.rpartition("=")
        metric = name.strip().lower() or "intact"
        try:
            least = float(figure.removesuffix("%"))
        except ValueError:
            least = math.nan
        if metric not in METRICS or not 0 <= least <= 100:
            raise NamesakeError(
                f"Cannot read --fail-under {option}. Give a score from 0 to 100, as in 99.5 or bleu=30. "
                f"The metrics are {', '.join(metric_titles())}."
            )
        if metric not in available:
            needs = " and ".join(f"--{need}" for need in METRICS[metric].needs)
            raise NamesakeError(f"--fail-under {option} needs {needs}.")
        gates[metric] = least
    return gates


def failures(audit: Audit, gates: Mapping[str, float]) -> Iterator[str]:
    """A metric with no cases has nothing broken, and passes."""
    for system in audit.systems:
        for metric, least in gates.items():
            if (score := system.metrics.get(metric)) and score.value < least:
                yield visible(f"{system.name} fails: {metric} is {percent(score.value)}, under {least:g}.")
