"""`--fail-under` and `--fail-on`: what a user's CI accepts."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping

from namesake.audit.auditor import Audit, System
from namesake.audit.listing import Totals
from namesake.check.problems import Severity
from namesake.errors import NamesakeError
from namesake.evaluation.metrics import METRICS, metric_titles, usable_metrics
from namesake.report.cells import counted, percent, visible

_FAILING = {None: (), "error": ("error",), "warning": ("error", "warning")}


def parse_gates(options: Iterable[str], available: Collection[str]) -> dict[str, float]:
    """`SCORE` is a least `intact`, and `METRIC=SCORE` the least of another metric."""
    gates = {}
    known = [name for name in metric_titles() if name in usable_metrics(["reference", "tagger"])]
    for option in options:
        name, _, figure = option.rpartition("=")
        metric = name.strip().lower() or "intact"
        try:
            least = float(figure.removesuffix("%"))
        except ValueError:
            least = math.nan
        if metric not in known or not 0 <= least <= 100:
            raise NamesakeError(
                f"Cannot read --fail-under {option}. Give a score from 0 to 100, as in 99.5 or bleu=30. "
                f"The metrics are {', '.join(known)}."
            )
        if metric not in available:
            needs = " and ".join(f"--{need}" for need in METRICS[metric].needs)
            raise NamesakeError(f"--fail-under {option} needs {needs}.")
        gates[metric] = least
    return gates


def failures(audit: Audit, gates: Mapping[str, float], fail_on: Severity | None = None) -> Iterator[str]:
    """A line for each reason to fail."""
    if gates or fail_on:
        for system in audit.systems:
            for reason in _reasons(audit, system, gates, fail_on):
                yield visible(f"{system.name} fails: {reason}.")


def failures_of_files(totals: Totals, gates: Mapping[str, float], fail_on: Severity | None) -> Iterator[str]:
    """Among many files, one with nothing translated is a language that has just been added, and passes."""
    for name, score in totals.intact:
        if score < (least := gates.get("intact", 0)):
            yield visible(f"Failed: in {name}, intact is {percent(score)}, under {least:g}.")
    for severity in _FAILING[fail_on]:
        if count := totals.all[severity]:
            yield f"Failed: the files have {counted(count, severity)}."


def _reasons(
    audit: Audit, system: System, gates: Mapping[str, float], fail_on: Severity | None
) -> Iterator[str]:
    # One word, such as `Status`, may well be its own translation.
    if not system.translates and (audit.untranslated or system.words_left > 1):
        yield "nothing in it is translated"
    for metric, least in gates.items():
        # A metric with no cases has nothing broken.
        if (score := system.metrics.get(metric)) and score.value < least:
            yield f"{metric} is {percent(score.value)}, under {least:g}"
    for severity in _FAILING[fail_on]:
        if count := system.count(severity):
            yield f"it has {counted(count, severity)}"
