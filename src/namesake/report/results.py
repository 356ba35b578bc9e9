"""The score files of an experiment, loaded, with each system's seeds taken together."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean, stdev
from typing import Any, NamedTuple

from namesake.evaluation.bootstrap import Estimate, mean_estimate
from namesake.evaluation.metrics import usable_metrics
from namesake.evaluation.scores import Scores, load
from namesake.report.cells import ScoreCell, value_of

BASELINE = "baseline"
REFERENCE = "reference"
MAIN_SET = "test"
VALID = "valid"
_SYNTHETIC_PREFIX = "synthetic-"

# By run, as `Plan.run_descriptions` gives them. A run is one seed of one system.
Runs = Mapping[str, Mapping[str, Any]]


class Result(NamedTuple):
    """One system's scores on one set, or their mean over its `runs`."""

    system: str
    testset: str
    scores: Scores
    runs: Sequence["Result"] = ()
    chosen: bool | None = None  # For a point of a sweep: whether it is the best one on `valid`.

    @property
    def key(self) -> tuple[str, str]:
        return self.system, self.testset

    @property
    def seeds(self) -> int:
        return len(self.runs) or 1

    @property
    def is_reference(self) -> bool:
        return self.system == REFERENCE or self.scores.is_reference

    @property
    def metrics(self) -> dict[str, Estimate]:
        """The reference is not scored against itself."""
        shown = usable_metrics([]) if self.is_reference else self.scores.metrics
        return {name: estimate for name, estimate in self.scores.metrics.items() if name in shown}

    def by_seed(self, metric: str) -> list[float]:
        return [run.metrics[metric].value for run in self.runs if metric in run.metrics]

    def cell(self, metric: str) -> ScoreCell:
        """Empty if there is no such score."""
        cell, values = ScoreCell(value_of(self.metrics.get(metric))), self.by_seed(metric)
        cell.system, cell.contest = self.system, (self.testset, metric)
        cell.spread = stdev(values) if len(values) > 1 else None
        return cell


def load_results(scores: Mapping[tuple[str, str], Path], runs: Runs) -> list[Result]:
    """One result for each system and set, from the score files by (run, set)."""
    groups = defaultdict(list)
    for (run, testset), path in scores.items():
        groups[system_of(run, runs), testset].append(Result(run, testset, load(path, Scores)))
    results = [mean_result(system, group) for (system, _), group in groups.items()]
    chosen = _chosen_points(results, runs)
    return [result._replace(chosen=chosen.get(result.system)) for result in results]


def _chosen_points(results: Sequence[Result], runs: Runs) -> dict[str, bool]:
    """Whether each point of a sweep is its best on `valid`. BLEU breaks a tie, and then their order."""
    sweeps: dict[str, dict[str, list[float]]] = defaultdict(dict)
    for result in results:
        if result.testset == VALID and (run := runs.get(result.system, {})).get("swept"):
            scores = (result.metrics.get(metric) for metric in (run["choose_by"], "bleu"))
            sweeps[run["sweep"]][result.system] = [score.value if score else 0 for score in scores]
    return {point: point == max(own, key=own.__getitem__) for own in sweeps.values() for point in own}


def system_of(run: str, runs: Runs) -> str:
    return runs[run]["system"] if run in runs else run


def mean_result(system: str, runs: Sequence[Result]) -> Result:
    """Counts are means, since more seeds bring no more test cases. Examples are the first run's."""
    scores = runs[0].scores
    if len(runs) > 1:
        parts = {part: [vars(run.scores)[part] for run in runs] for part in vars(scores)}
        tallies = {part: each for part, each in parts.items() if isinstance(each[0], dict)}
        scores = replace(scores, **{part: mean_of(each, scores.seed) for part, each in tallies.items()})
    return Result(system, runs[0].testset, scores, runs)


def mean_of(tallies: Sequence[Mapping[Any, Any]], seed: int = 1) -> Any:
    """Key by key, through nested mappings. A missing count is 0, and a whole mean stays an int."""
    means: Any = Counter() if isinstance(tallies[0], Counter) else {}
    for key in dict.fromkeys(key for tally in tallies for key in tally):
        present = [tally[key] for tally in tallies if key in tally]
        if isinstance(present[0], Estimate):
            means[key] = mean_estimate(present, seed)
        elif isinstance(present[0], Mapping):
            means[key] = mean_of([tally.get(key, type(present[0])()) for tally in tallies], seed)
        else:
            means[key] = mean(tally.get(key, 0) for tally in tallies)
    return means


def on_real_sets(results: Iterable[Result]) -> list[Result]:
    """The systems' results, less those on synthetic and on empty sets."""
    return [result for result in results if "bleu" in result.metrics and not result.scores.synthetic]


def main_set(results: Iterable[Result]) -> str | None:
    """Among the sets that systems were scored on: the held-out one, or else the first."""
    testsets = (result.testset for result in results if result.metrics and not result.is_reference)
    return min(testsets, key=lambda testset: testset != MAIN_SET, default=None)


def synthetic_label(testset: str) -> str | None:
    """`URL` for `synthetic-url`, and None for a real set."""
    return testset.removeprefix(_SYNTHETIC_PREFIX).upper() if testset.startswith(_SYNTHETIC_PREFIX) else None
