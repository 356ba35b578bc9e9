"""What the reports of experiments and of audits both show, laid out for their templates."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from namesake.evaluation.bootstrap import Estimate, paired_p_value
from namesake.evaluation.metrics import metric_titles
from namesake.report.cells import sorted_labels
from namesake.report.results import REFERENCE, Result

# Okabe and Ito's palette, which colour-blind readers can tell apart, and three more.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#6f4c9b", "#8c6d31", "#222222")
GREY = "#7a8490"
# System, label, hits and cases.
LabelCount = tuple[str, str, int, int]


def system_colours(systems: Sequence[str]) -> dict[str, str]:
    machines = dict.fromkeys(system for system in systems if system != REFERENCE)
    return {REFERENCE: GREY} | {name: COLOURS[i % len(COLOURS)] for i, name in enumerate(machines)}


class Column(NamedTuple):
    """One metric's scores on one test set, by system."""

    scores: Mapping[str, Estimate]
    # By system: the difference from the baseline, and its p-value.
    gains: Mapping[str, tuple[float, float]]

    def place(self, value: float) -> float:
        """Where a value lies, in per cent of the column's range."""
        ends = [end for score in self.scores.values() for end in (score.low, score.value, score.high)]
        width = max(ends) - min(ends)
        return round(100 * (value - min(ends)) / width, 1) if width else 100


def comparison(results: Sequence[Result], baseline: str) -> dict[str, Any]:
    """The systems' scores on one test set, each with its difference from the baseline's."""
    machines = [result.system for result in results if not result.is_reference]
    columns = {}
    for metric, title in metric_titles(name for own in results for name in own.metrics).items():
        if scores := {own.system: own.metrics[metric] for own in results if metric in own.metrics}:
            gains = {
                system: (score.value - rival.value, paired_p_value(score, rival))
                for system, score in scores.items()
                if (rival := scores.get(baseline)) and system != baseline and system in machines
            }
            columns[title] = Column(scores, gains)
    has_rival = baseline in machines and len(machines) > 1
    return {"results": results, "columns": columns, "baseline": baseline if has_rival else None}


def recall_by_set(results: Iterable[Result], synthetic: str) -> dict[str, list[LabelCount]]:
    """The systems' recall on each real set. The synthetic sets have a label each, and share one title."""
    counts = defaultdict(list)
    for result in results:
        for label in sorted_labels(result.scores.recall):
            if (own := result.scores.recall[label])["n"] and not result.is_reference:
                title = synthetic if result.scores.synthetic else result.testset
                counts[title].append((result.system, label, own["recalled"], own["n"]))
    return dict(counts)


def label_grid(counts: Iterable[LabelCount]) -> dict[str, Any]:
    """A cell's `shade` runs from 0, for nothing lost, to 1."""
    rows: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    cases_of = {}
    for system, label, hits, cases in counts:
        if cases:
            cases_of[label] = round(cases)
            rows[system][label] = {"value": 100 * hits / cases, "shade": round((1 - hits / cases) ** 0.6, 2)}
    return {"rows": dict(rows), "labels": {label: cases_of[label] for label in sorted_labels(cases_of)}}


def example(line: Mapping[str, Any], system: str, testset: str | None = None) -> dict[str, Any]:
    """A described line, with what the browser filters it by: each problem's severity, kind and label."""
    problems = sorted({(one.get("severity", "error"), one["kind"], one["label"]) for one in line["problems"]})
    intact = sorted({("", "intact", label) for _, _, label in line["source"]["spans"]}) or [
        ("", "intact", "")
    ]
    facets = [
        {"system": system, "testset": testset, "severity": severity, "kind": kind, "label": label}
        for severity, kind, label in problems or intact
    ]
    return {"unit": None, **line, "system": system, "testset": testset, "facets": facets}
