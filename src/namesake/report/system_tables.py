"""Tables about the systems, from their score files."""

from collections import Counter
from collections.abc import Iterator, Sequence

from namesake.evaluation.bootstrap import RESAMPLES
from namesake.evaluation.examples import differences
from namesake.evaluation.recall import DIGIT_CLASSES, MASK_GROUPS, NUMBER_OUTCOMES, ORDERS
from namesake.report import cells
from namesake.report.cells import NO_DATA, Grid, Row, columns, note, rate, sorted_labels, with_bounds
from namesake.report.results import Result, Runs, synthetic_label

_EVENTS = ("masks", "lost", "surplus", "misassigned", "fallbacks")
_DIFFERENCE_MARKS = {"same": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}


@columns("system", "testset", "metric", "value", "low", "high", "n")
def scores(results: Sequence[Result]) -> Iterator[Row]:
    for result in results:
        for metric, score in result.metrics.items():
            yield [*result.key, metric, *with_bounds(score), score.n]


@columns("system", "testset", "lines", "in_training", "bleu", "chrf")
def overlap(results: Sequence[Result]) -> Iterator[Row]:
    for result in results:
        if (count := result.scores.in_training) is not None:
            values = (cells.value_of(result.metrics.get(metric)) for metric in ("bleu", "chrf"))
            yield [*result.key, result.scores.lines, count, *values]


def signatures(results: Sequence[Result]) -> Grid:
    rows = set()
    for result in results:
        runs = f"|runs:{result.seeds}" if result.seeds > 1 else ""
        groups = f"|groups:{result.scores.groups}" if result.scores.groups else ""
        interval = f"percentile|resamples:{RESAMPLES}|seed:{result.scores.seed}{runs}{groups}"
        second = result.scores.entity_scores.get("second_tagger")
        signed = {**result.metrics, "entity_f1 (second tagger)": second}
        rows |= {(metric, score.signature, interval) for metric, score in signed.items() if score}
    return Grid(["metric", "signature", "interval"], sorted(rows))


def bleu(results: Sequence[Result]) -> Grid:
    real = [result for result in _machines(results) if not result.scores.synthetic]
    values = {result.key: result.cell("bleu") or NO_DATA for result in real}
    return cells.pivot(["system"], values, NO_DATA)


@columns("system", "testset", "label", "recall", "n", "kept", "spans", "note")
def recall(results: Sequence[Result]) -> Iterator[Row]:
    for result in results:
        for label, counts in _recall_counts(result):
            # Against itself the reference recalls everything, which says nothing.
            cases = counts["spans" if result.is_reference else "n"]
            shared: Row = ["", ""] if result.is_reference else [rate(counts["recalled"], cases), cases]
            kept: Row = [rate(counts["kept"], counts["spans"]), counts["spans"]]
            yield [*result.key, label, *shared, *kept, note(cases)]


def baseline_recall(results: Sequence[Result], runs: Runs) -> Grid:
    masking = {result.system for result in _masked(results)}
    # A command that is wrapped in masks leaves no record of them.
    masking |= {run["system"] for run in runs.values() if run["settings"].get("masks") is not None}
    unmasked = [result for result in _machines(results) if result.system not in masking]
    found = {
        (result.system, label, _column_of(result)): cells.rate_with_count(counts["recalled"], counts["n"])
        for result in unmasked
        for label, counts in _recall_counts(result)
    }
    sets = list(dict.fromkeys(map(_column_of, unmasked)))
    rows = [
        [system, label, *(found.get((system, label, column), NO_DATA) for column in sets)]
        for system in dict.fromkeys(result.system for result in unmasked)
        for label in sorted_labels(label for _, label, _ in found)
    ]
    return Grid(["system", "label", *sets], rows)


@columns("system", "testset", "digits", *NUMBER_OUTCOMES, "right", "n", "note")
def number_errors(results: Sequence[Result]) -> Iterator[Row]:
    for result in _machines(results):
        for digits in filter(result.scores.numbers.get, DIGIT_CLASSES):
            counts = result.scores.numbers[digits]
            cases = counts.total()
            right = rate(cases - counts["missing"] - counts["wrong"], cases)
            yield [*result.key, digits, *(counts[o] for o in NUMBER_OUTCOMES), right, cases, note(cases)]


@columns("system", "testset", "line", "expected", "output", "difference")
def mangled_urls(results: Sequence[Result]) -> Iterator[Row]:
    for result in _machines(results):
        for url in result.scores.mangled_urls:
            pieces = differences(url.expected, url.output)
            marked = "".join(_DIFFERENCE_MARKS[kind].format(text) for kind, text in pieces)
            yield [*result.key, url.line, url.expected, url.output, marked]


@columns("system", "testset", "lines", *_EVENTS)
def mask_events(results: Sequence[Result]) -> Iterator[Row]:
    for result in _masked(results):
        if lines := result.scores.lines:
            yield [*result.key, lines, *(result.scores.mask_events[event] for event in _EVENTS)]


@columns("system", "testset", "label", "masks", "recall", "n", "note")
def mask_recall(results: Sequence[Result]) -> Iterator[Row]:
    for result in _masked(results):
        by_label = result.scores.mask_recall
        for label in sorted_labels(by_label):
            for group in filter(by_label[label].get, MASK_GROUPS):
                recalled, cases = by_label[label][group]["recalled"], by_label[label][group]["n"]
                yield [*result.key, label, group, rate(recalled, cases), cases, note(cases)]


@columns("system", "testset", *ORDERS.values(), "same_order", "n", "note")
def mask_order(results: Sequence[Result]) -> Iterator[Row]:
    for result in _masked(results):
        counts = result.scores.mask_order
        cases = counts["n"]
        if cases or not result.scores.synthetic:
            orders = [counts[order] for order in ORDERS.values()]
            yield [*result.key, *orders, rate(counts["agreed"], cases), cases, note(cases)]


def _machines(results: Sequence[Result]) -> list[Result]:
    return [result for result in results if not result.is_reference]


def _masked(results: Sequence[Result]) -> list[Result]:
    """All results of the systems that had a mask, or fell back, on any set."""
    masking = {result.system for result in results if any(result.scores.mask_events.values())}
    return [result for result in results if result.system in masking]


def _recall_counts(result: Result) -> Iterator[tuple[str, Counter[str]]]:
    """An empty synthetic set still gets its row."""
    by_label = result.scores.recall
    for label in sorted_labels(by_label or filter(None, [synthetic_label(result.testset)])):
        yield label, by_label.get(label, Counter())


def _column_of(result: Result) -> str:
    return "synthetic" if result.scores.synthetic else result.testset
