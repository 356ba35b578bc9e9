"""Tables that compare systems: over seeds, by cost, and by a few settings (Xie et al., Tables 4 to 14)."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, permutations
from pathlib import Path
from statistics import stdev
from typing import Any

from namesake.evaluation.bootstrap import Estimate, paired_interval
from namesake.evaluation.metrics import METRICS
from namesake.evaluation.metrics.base import Metric
from namesake.report.cells import NO_DATA, Grid, Row, against, columns, percent, pivot, value_of
from namesake.report.results import BASELINE, MAIN_SET, Result, Runs, mean_result, on_real_sets
from namesake.text.files import read_json

PAPER_METRICS = ("bleu", "entity_f1")
_TIMES = ("ms_per_sentence", "tagger_ms_per_sentence", "ms_per_token")
_COSTS = (*_TIMES, "relative_latency", "parameters", "training_parameters", "tagger_parameters")
SWITCHES = ("weighted", "source_tags", "target_tags")
NAME_PARTS = ("pointer", "swaps", "hints", "entities")
# These say how a system was declared or repeated, and not what it is.
_DECLARATIONS = ("preset", "seeds", "sweep", "swept")
_COMPARED = [f"{metric}_{part}" for metric in PAPER_METRICS for part in ("difference", "p")]


def significance(results: Sequence[Result]) -> Grid:
    real = on_real_sets(results)
    baselines = {result.testset: result.metrics for result in real if result.system == BASELINE}
    rows: list[Row] = []
    for result in real:
        rival = {} if result.system == BASELINE else baselines.get(result.testset, {})
        for metric in (name for name in result.metrics if METRICS.get(name, Metric).in_significance_table):
            score, values = result.metrics[metric], result.by_seed(metric)
            spread = f"{stdev(values):.2f}" if len(values) > 1 else ""
            over_seeds = [percent(score.value), spread, *map(percent, (min(values), max(values)))]
            gain = [*against(score, rival.get(metric)), *_interval(score, rival.get(metric))]
            rows.append([*result.key, metric, result.seeds, *over_seeds, *gain])
    heads = ["system", "testset", "metric", "seeds", "mean", "sd", "min", "max", "difference", "p"]
    heads += ["difference_low", "difference_high"]
    applies = any(result.seeds > 1 or (baselines and result.system != BASELINE) for result in real)
    return Grid(heads, rows if applies else [])


@columns("system", "testset", "seeds", *PAPER_METRICS, *_COSTS)
def systems(
    results: Sequence[Result], histories: Mapping[str, Path], latencies: Mapping[str, Path]
) -> Iterator[Row]:
    real = [result for result in on_real_sets(results) if latencies or "entity_f1" in result.metrics]
    timings = {system: read_json(path) for system, path in latencies.items()}
    for result in real:
        trained = read_json(histories[result.system])["parameters"] if result.system in histories else ""
        *cost, tagger = _cost(timings.get(result.system), timings.get(BASELINE))
        yield [*result.key, result.seeds, *paper_scores(result), *cost, trained, tagger]


def paper_scores(result: Result) -> list[str]:
    return [result.cell(name) for name in PAPER_METRICS]


def _cost(timing: Mapping[str, float] | None, baseline: Mapping[str, float] | None) -> Row:
    if not timing:
        return [""] * (len(_TIMES) + 3)
    unit = baseline["ms_per_sentence"] if baseline else 0
    relative = f"{timing['ms_per_sentence'] / unit:.2f}" if unit else ""
    tagger = timing.get("tagger_parameters", None if timing["tagger_ms_per_sentence"] else 0)
    sizes = timing["parameters"] + (tagger or 0), NO_DATA if tagger is None else tagger
    return [*(f"{timing[time]:.3f}" for time in _TIMES), relative, *sizes]


def _interval(score: Estimate, rival: Estimate | None) -> list[str]:
    return [f"{end:z.2f}" for end in paired_interval(score, rival)] if rival else ["", ""]


@columns("system", *SWITCHES, "seeds", *PAPER_METRICS, *_COMPARED)
def ablation(results: Sequence[Result], runs: Runs) -> Iterator[Row]:
    """Each family differs only in its switches. Its system with no entity loss at all comes last."""
    described = _trained(results, runs)
    families = defaultdict(list)
    for result in described:
        if (settings := runs[result.system]["settings"])["entities"]:
            families[_without(settings, "entities", SWITCHES)].append(result)
    for family in families.values():
        if len({_switches(result, runs) for result in family}) < 2:
            continue
        family.sort(key=lambda result: -sum(_switches(result, runs)))
        plain = _without({**runs[family[0].system]["settings"], "entities": None})
        family += [result for result in described if _without(runs[result.system]["settings"]) == plain]
        yield from [_row(result, _yes_or_no(_switches(result, runs)), family[0]) for result in family]


@columns("system", *NAME_PARTS, "seeds", *PAPER_METRICS, "verbatim", *_COMPARED)
def name_parts(results: Sequence[Result], runs: Runs) -> Iterator[Row]:
    """Each family differs only in these parts."""
    families = defaultdict(list)
    for result in _trained(results, runs):
        settings = runs[result.system]["settings"]
        parts = [bool(settings.get(part)) for part in NAME_PARTS]
        families[_without({**settings, **dict.fromkeys(NAME_PARTS)})].append((parts, result))
    for family in families.values():
        # The entity loss by itself has Xie's own table.
        if len({tuple(parts[:-1]) for parts, _ in family}) < 2:
            continue
        family.sort(key=lambda member: -sum(member[0]))
        for parts, result in family:
            verbatim = value_of(result.scores.entity_scores.get("verbatim_all"))
            yield _row(result, _yes_or_no(parts), family[0][1], verbatim)


def sweeps(results: Sequence[Result], runs: Runs, testset: str = MAIN_SET) -> Grid:
    points = [(one, run) for one in _on_set(results, runs, testset) if (run := runs[one.system])["swept"]]
    keys = list(dict.fromkeys(key for _, run in points for key in run["swept"]))
    metrics = dict.fromkeys([*PAPER_METRICS, *(run["choose_by"] for _, run in points)])
    rows: list[Row] = []
    for result, run in points:
        values = (_spelt(run["swept"].get(key, "")) for key in keys)
        scores = (value_of(result.metrics.get(metric)) for metric in metrics)
        chosen = "" if result.chosen is None else _yes_or_no([result.chosen])[0]
        rows.append([run["sweep"], result.system, *values, result.seeds, *scores, chosen])
    return Grid(["sweep", "system", *keys, "seeds", *metrics, "chosen"], rows)


def grid(results: Sequence[Result], runs: Runs, metric: str, testset: str = MAIN_SET) -> Grid:
    """The sweeps over two settings, with the first down and the second across."""
    cells: dict[tuple[str, ...], str] = {}
    for result in _on_set(results, runs, testset):
        run = runs[result.system]
        if len(run["swept"]) == 2 and metric in result.metrics:
            down, across = (f"{key}={_spelt(value)}" for key, value in run["swept"].items())
            cells[run["sweep"], down, across] = percent(result.metrics[metric].value)
    return pivot(["sweep", "setting"], cells, "")


@columns("system", "loss", "seeds", *PAPER_METRICS, *_COMPARED)
def decoding_loss(results: Sequence[Result], runs: Runs) -> Iterator[Row]:
    """Pairs that differ only in `decoding.tag_loss`, compared on the weights that both have."""
    for pair in permutations(_trained(results, runs), 2):
        off, on = (runs[result.system]["settings"] for result in pair)
        if off["decoding"]["tag_loss"] or not on["decoding"]["tag_loss"]:
            continue
        if _without(off, "decoding", ["tag_loss"]) != _without(on, "decoding", ["tag_loss"]):
            continue
        first, second = ({runs[run.system]["network"]: run for run in result.runs} for result in pair)
        if shared := [network for network in first if network in second]:
            plain = mean_result(pair[0].system, [first[network] for network in shared])
            joint = mean_result(pair[1].system, [second[network] for network in shared])
            yield from [_row(plain, ["NMT"], plain), _row(joint, ["NMT+NE"], plain)]


def _on_set(results: Sequence[Result], runs: Runs, testset: str) -> list[Result]:
    return [one for one in on_real_sets(results) if one.testset == testset and one.system in runs]


def _trained(results: Sequence[Result], runs: Runs) -> list[Result]:
    """An outside system has no network, and no settings of one to compare."""
    return [result for result in _on_set(results, runs, MAIN_SET) if runs[result.system]["network"]]


def _switches(result: Result, runs: Runs) -> tuple[bool, ...]:
    entities = runs[result.system]["settings"]["entities"]
    return tuple(bool(entities and entities[switch]) for switch in SWITCHES)


def _without(settings: Mapping[str, Any], section: str | None = None, keys: Sequence[str] = ()) -> str:
    """A form of the settings that is equal for systems that differ only in those keys of the section."""
    kept = {name: value for name, value in settings.items() if name not in _DECLARATIONS}
    if section:
        kept[section] = {name: value for name, value in kept[section].items() if name not in keys}
    return json.dumps(kept, sort_keys=True)


def _row(result: Result, variant: Iterable[str], rival: Result, *more_scores: str) -> Row:
    """A system, what sets it apart, its scores, and their differences from those of a rival."""
    theirs = {} if rival is result else rival.metrics
    compared = (against(result.metrics.get(name), theirs.get(name)) for name in PAPER_METRICS)
    return [result.system, *variant, result.seeds, *paper_scores(result), *more_scores, *chain(*compared)]


def _yes_or_no(switches: Iterable[bool]) -> list[str]:
    return ["yes" if on else "no" for on in switches]


def _spelt(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
