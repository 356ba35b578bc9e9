"""Tables that set whole systems side by side: scores over seeds, and what they cost."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import stdev

from namesake.evaluation.bootstrap import Estimate, paired_interval
from namesake.evaluation.metrics import METRICS
from namesake.report.cells import Grid, Row, against, percent, value_of
from namesake.report.results import BASELINE, Result, on_real_sets
from namesake.text.files import read_json

PAPER_METRICS = ("bleu", "entity_f1")
_TIMES = ("ms_per_sentence", "tagger_ms_per_sentence", "ms_per_token")


def significance(results: Sequence[Result]) -> Grid:
    real = on_real_sets(results)
    baselines = {result.testset: result.metrics for result in real if result.system == BASELINE}
    rows: list[Row] = []
    for result in real:
        rival = {} if result.system == BASELINE else baselines.get(result.testset, {})
        for metric in (name for name in result.metrics if METRICS[name].in_significance_table):
            score, values = result.metrics[metric], result.by_seed(metric)
            over_seeds = [percent(score.value), _spread(values), *map(percent, (min(values), max(values)))]
            gain = [*against(score, rival.get(metric)), *_interval(score, rival.get(metric))]
            rows.append([*result.key, metric, result.seeds, *over_seeds, *gain])
    columns = ["system", "testset", "metric", "seeds", "mean", "sd", "min", "max", "difference", "p"]
    columns += ["difference_low", "difference_high"]
    applies = any(result.seeds > 1 or (baselines and result.system != BASELINE) for result in real)
    return Grid(columns, rows if applies else [])


def systems(results: Sequence[Result], histories: Mapping[str, Path], latencies: Mapping[str, Path]) -> Grid:
    real = [result for result in on_real_sets(results) if latencies or "entity_f1" in result.metrics]
    timings = {system: read_json(path) for system, path in latencies.items()}
    rows: list[Row] = []
    for result in real:
        trained = read_json(histories[result.system])["parameters"] if result.system in histories else ""
        cost = _cost(timings.get(result.system), timings.get(BASELINE))
        rows.append([*result.key, result.seeds, *paper_scores(result), *cost, trained])
    costs = [*_TIMES, "relative_latency", "parameters", "training_parameters"]
    return Grid(["system", "testset", "seeds", *PAPER_METRICS, *costs], rows)


def paper_scores(result: Result) -> list[str]:
    return [value_of(result.metrics.get(name)) for name in PAPER_METRICS]


def _cost(timing: Mapping[str, float] | None, baseline: Mapping[str, float] | None) -> Row:
    if not timing:
        return [""] * (len(_TIMES) + 2)
    unit = baseline["ms_per_sentence"] if baseline else 0
    relative = f"{timing['ms_per_sentence'] / unit:.2f}" if unit else ""
    return [*(f"{timing[time]:.3f}" for time in _TIMES), relative, timing["parameters"]]


def _interval(score: Estimate, rival: Estimate | None) -> list[str]:
    return [f"{end:z.2f}" for end in paired_interval(score, rival)] if rival else ["", ""]


def _spread(values: Sequence[float]) -> str:
    return f"{stdev(values):.2f}" if len(values) > 1 else ""
