"""Say in words what the scores show, and no more than they show."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from namesake.evaluation.bootstrap import Estimate, paired_p_value
from namesake.evaluation.metrics import metric_titles
from namesake.report.catalog import FEW_CASES
from namesake.report.cells import counted, percent
from namesake.report.results import BASELINE, Result, main_set

SIGNIFICANT = 0.05
_MOST_LISTED = 4


class Finding(NamedTuple):
    metric: str
    claim: str
    evidence: str


def findings(results: Sequence[Result], baseline: str = BASELINE) -> list[Finding]:
    """One finding for each metric on the main test set, and one for each thing that qualifies them."""
    testset = main_set(results)
    candidates = [result for result in results if result.chosen is not False]
    scored = [result for result in candidates if result.testset == testset]
    found = []
    for metric, name in metric_titles(name for result in scored for name in result.metrics).items():
        scores = {r.system: r.metrics[metric] for r in scored if metric in r.metrics and not r.is_reference}
        if not scores:
            continue
        claim, evidence = _compare(scores, baseline)
        evidence += _seeds([result for result in scored if result.system in scores], metric)
        cases = next(iter(scores.values())).n
        if cases < FEW_CASES:
            evidence.append(f"This rests on only {counted(cases, 'case')}.")
        evidence += [
            f"The human reference scores {_with_interval(result.metrics[metric])}."
            for result in scored
            if result.is_reference and metric in result.metrics
        ]
        found.append(Finding(name, claim, " ".join(evidence)))
    return found + _sweeps(scored) + _overlaps(results) + _absent(candidates, scored) + _fallbacks(results)


def _compare(scores: dict[str, Estimate], baseline: str) -> tuple[str, list[str]]:
    """The claim follows the paired test of the best system against each other one."""
    best, *others = sorted(scores, key=lambda system: -scores[system].value)
    top = scores[best]
    if not others:
        return f"{best} scores {_with_interval(top)}.", []
    p_values = {system: paired_p_value(top, scores[system]) for system in others}
    level = [system for system in others if scores[system].value == top.value]
    close = [system for system in others if p_values[system] >= SIGNIFICANT]
    behind = [system for system in others if system not in close]
    if level and level == close:
        claim = f"{_listed([best, *level])} tie for the lead."
    elif not close:
        claim = f"{best} leads."
    elif behind:
        claim = f"{best} is ahead of {_listed(behind)}, but cannot be told from {_listed(close)}."
    else:
        claim = f"No clear leader: {best} cannot be told from {_listed(close)}."
    evidence = [f"{best} scores {_with_interval(top)}."]
    # The rival that is hardest to tell from it decides the claim.
    for rival in dict.fromkeys([max(others, key=p_values.__getitem__), *({baseline} & set(others))]):
        evidence.append(
            f"{rival} scores {_with_interval(scores[rival])}, and by a paired bootstrap test that gap is "
            f"{'within' if rival in close else 'more than'} chance (p = {p_values[rival]:.3f})."
        )
    return claim, evidence


def overlap(results: Sequence[Result]) -> str:
    """For results on one set: a sentence on its lines that systems were trained on, if there are any."""
    systems = defaultdict(list)
    for result in results:
        if count := result.scores.in_training:
            systems[count].append(result.system)
    if not systems:
        return ""
    counts = "; ".join(f"{count:,} for {_listed(names)}" for count, names in systems.items())
    size = counted(results[0].scores.lines, "line")
    return f"Of the {size} of {results[0].testset}, those in the training data number {counts}."


def _overlaps(results: Sequence[Result]) -> list[Finding]:
    testsets = dict.fromkeys(result.testset for result in results if result.scores.in_training)
    sentences = [overlap([result for result in results if result.testset == name]) for name in testsets]
    claim = "Some scores may be too high: systems were trained on part of the set."
    return [Finding("Overlap with training", claim, " ".join(sentences))] if sentences else []


def _sweeps(scored: Sequence[Result]) -> list[Finding]:
    chosen = [result.system for result in scored if result.chosen]
    evidence = "Only a sweep's chosen point is compared here. The best of many test scores is partly luck."
    return (
        [Finding("Sweeps", f"Chosen on the validation set: {_listed(chosen)}.", evidence)] if chosen else []
    )


def _seeds(results: Sequence[Result], metric: str) -> list[str]:
    """How far the seeds of the leader and of the baseline lie apart, if any system has several."""
    if all(result.seeds == 1 for result in results):
        return []
    best = max(results, key=lambda result: result.metrics[metric].value)
    sentences = []
    for result in [best, *(other for other in results if other.system == BASELINE and other is not best)]:
        values = sorted(result.by_seed(metric))
        sentences.append(
            f"The {len(values)} seeds of {result.system} run from {percent(values[0], 1)} "
            f"to {percent(values[-1], 1)}."
            if len(values) > 1
            else f"{result.system} has one run, so the luck of its training is not measured."
        )
    return sentences


def _absent(results: Sequence[Result], scored: Sequence[Result]) -> list[Finding]:
    compared = {result.system for result in scored}
    machines = [result for result in results if not result.is_reference]
    absent = list(dict.fromkeys(result.system for result in machines if result.system not in compared))
    if not (scored and absent):
        return []
    claim = f"{_listed(absent)} did not translate {scored[0].testset}."
    return [Finding("Not compared", claim, "Scores on other sets are below, and do not compare with these.")]


def _fallbacks(results: Sequence[Result]) -> list[Finding]:
    counts = [
        f"{count:,} of {run.scores.lines:,} for {run.system} on {run.testset}"
        for result in results
        for run in result.runs or [result]
        if (count := run.scores.mask_events["fallbacks"])
    ]
    if not counts:
        return []
    return [Finding("Fallbacks", "Some lines were left untranslated.", f"They number {_listed(counts)}.")]


def _with_interval(score: Estimate) -> str:
    return f"{percent(score.value, 1)} ({percent(score.low, 1)} to {percent(score.high, 1)})"


def _listed(items: Sequence[str]) -> str:
    if len(items) > _MOST_LISTED + 1:
        items = [*items[:_MOST_LISTED], f"{len(items) - _MOST_LISTED} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
