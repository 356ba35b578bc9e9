"""What the reports of experiments and of audits both show, and the templates that show it."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined

from namesake.evaluation.bootstrap import Estimate, paired_p_value
from namesake.evaluation.metrics import metric_titles
from namesake.report.catalog import FEW_CASES
from namesake.report.cells import counted, percent, sorted_labels, star
from namesake.report.conclusion import SIGNIFICANT
from namesake.report.results import REFERENCE, Result
from namesake.text.files import open_output
from namesake.text.spans import Span, between

# Okabe and Ito's palette, which colour-blind readers can tell apart, and three more.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#6f4c9b", "#8c6d31", "#222222")
GREY = "#7a8490"
# System, label, hits and cases.
LabelCount = tuple[str, str, int, int]


def write_page(output: str | Path, template: str, **contents: Any) -> None:
    environment = Environment(
        loader=PackageLoader("namesake.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(percent=percent, pieces=_pieces, yaml=_yaml, thousands="{:,}".format)
    environment.filters.update(chain=chain.from_iterable, counted=counted, star=star)
    environment.filters["coefficient"] = "{:z.4f}".format
    environment.globals.update(few_cases=FEW_CASES, significant=SIGNIFICANT)
    with open_output(output) as stream:
        stream.write(environment.get_template(template).render(**contents))


def _pieces(excerpt: Mapping[str, Any]) -> Iterator[tuple[str, str | None, bool]]:
    """A line cut at its spans: each piece of text, its label if it has one, and whether it went wrong."""
    spans = [Span(*span) for span in excerpt["spans"]]
    faults = {Span(*span) for span in excerpt.get("faults", ())}
    gaps = between(excerpt["text"], spans)
    yield next(gaps), None, False
    for span, gap in zip(spans, gaps, strict=True):
        yield span.text(excerpt["text"]), span.label, span in faults
        yield gap, None, False


def _yaml(config: dict[str, Any]) -> str:
    """Paths and other values that YAML does not know are written as their text."""
    return yaml.safe_dump(json.loads(json.dumps(config, default=str)), sort_keys=False, allow_unicode=True)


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
    for metric, title in metric_titles().items():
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
    """A described line, with what the browser filters it by: pairs of a kind of problem and a label."""
    problems = sorted({(problem["kind"], problem["label"]) for problem in line["problems"]})
    intact = sorted({("intact", label) for _, _, label in line["source"]["spans"]}) or [("intact", "")]
    facets = [
        {"system": system, "testset": testset, "kind": kind, "label": label}
        for kind, label in problems or intact
    ]
    return {"unit": None, **line, "system": system, "testset": testset, "facets": facets}
