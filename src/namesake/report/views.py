"""What the reports of experiments and of audits both show, laid out for their templates."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from namesake.evaluation.bootstrap import Estimate, paired_p_value
from namesake.evaluation.metrics import metric_titles
from namesake.report.cells import sorted_labels
from namesake.report.conclusion import SIGNIFICANT
from namesake.report.results import Result

# System, label, hits and cases.
LabelCount = tuple[str, str, int, int]


def comparison(results: Sequence[Result], baseline: str) -> dict[str, Any]:
    """The systems' scores on one test set, each with its difference from the baseline's."""
    rival = next((result for result in results if result.system == baseline), None)
    columns = {}
    for metric, name in metric_titles().items():
        if scores := {r.system: r.metrics[metric] for r in results if metric in r.metrics}:
            rivalled = [r.system for r in results if rival and r is not rival and not r.is_reference]
            counts = [score.n for score in scores.values()]
            columns[name] = {
                "cells": {
                    system: _cell(
                        score, scores.values(), scores.get(baseline) if system in rivalled else None
                    )
                    for system, score in scores.items()
                },
                "counts": sorted({min(counts), max(counts)}),
            }
    has_rival = rival is not None and sum(not result.is_reference for result in results) > 1
    return {"results": results, "columns": columns, "baseline": baseline if has_rival else None}


def _cell(score: Estimate, column: Iterable[Estimate], rival: Estimate | None) -> dict[str, Any]:
    """`bar` is where the interval and the score lie, in per cent of the column's range."""
    ends = [end for other in column for end in (other.low, other.value, other.high)]
    start, width = min(ends), max(ends) - min(ends)
    places = {"low": score.low, "value": score.value, "high": score.high}
    bar = {key: round(100 * (end - start) / width, 1) if width else 100 for key, end in places.items()}
    cell: dict[str, Any] = {**places, "n": score.n, "bar": bar, "difference": None}
    if rival:
        p_value = paired_p_value(score, rival)
        cell |= {"difference": score.value - rival.value, "p": p_value, "sure": p_value < SIGNIFICANT}
    return cell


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
    """A described line, with what the browser filters it by: pairs of a kind of problem and a label."""
    problems = sorted({(problem["kind"], problem["label"]) for problem in line["problems"]})
    intact = sorted({("intact", label) for _, _, label in line["source"]["spans"]}) or [("intact", "")]
    facets = [
        {"system": system, "testset": testset, "kind": kind, "label": label}
        for kind, label in problems or intact
    ]
    return {"unit": None, **line, "system": system, "testset": testset, "facets": facets}
