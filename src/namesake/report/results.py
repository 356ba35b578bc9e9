"""The score files of an experiment, loaded, with each system's seeds taken together."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

from namesake.evaluation.bootstrap import mean_estimate
from namesake.text.files import read_json

METRIC_NAMES = {"intact": "Intact", "entity_f1": "Entity F1", "bleu": "BLEU", "chrf": "chrF"}
BASELINE = "baseline"
REFERENCE = "reference"
MAIN_SET = "test"
_SYNTHETIC_PREFIX = "synthetic-"
_ESTIMATES = ("metrics", "entity_scores")
_AVERAGED = (
    "entities",
    "name_groups",
    "entity_rich",
    "recall",
    "numbers",
    "mask_events",
    "mask_recall",
    "mask_order",
)

# By run, as `Plan.run_descriptions` gives them. A run is one seed of one system.
Runs = Mapping[str, Mapping[str, Any]]


class Result(NamedTuple):
    """What `score_translation` wrote for one system on one set, or the mean of that over its `runs`."""

    system: str
    testset: str
    data: dict[str, Any]
    runs: Sequence["Result"] = ()

    @property
    def key(self) -> tuple[str, str]:
        return self.system, self.testset

    @property
    def seeds(self) -> int:
        return len(self.runs) or 1

    @property
    def is_reference(self) -> bool:
        return self.system == REFERENCE or self.data["is_reference"]

    @property
    def metrics(self) -> dict[str, Any]:
        return {
            name: estimate
            for name, estimate in self.data["metrics"].items()
            if name == "intact" or not self.is_reference
        }


def load_results(scores: Mapping[tuple[str, str], Path], runs: Runs) -> list[Result]:
    """One result for each system and set, from the score files by (run, set)."""
    groups = defaultdict(list)
    for (run, testset), path in scores.items():
        groups[system_of(run, runs), testset].append(Result(run, testset, read_json(path)))
    return [mean_result(system, group) for (system, _), group in groups.items()]


def system_of(run: str, runs: Runs) -> str:
    return runs[run]["system"] if run in runs else run


def mean_result(system: str, runs: Sequence[Result]) -> Result:
    """Counts are means, since more seeds bring no more test cases. Examples are the first run's."""
    data = dict(runs[0].data)
    if len(runs) > 1:
        data |= {part: mean_counts([run.data[part] for run in runs]) for part in _AVERAGED}
        for part in _ESTIMATES:
            each = [run.data[part] for run in runs]
            data[part] = {
                name: mean_estimate([own[name] for own in each if name in own], data["seed"])
                for name in _keys(each)
            }
    return Result(system, runs[0].testset, data, runs)


def mean_counts(counts: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """The mean of nested mappings of numbers. A missing number is 0, and a whole mean stays an int."""
    return {
        key: mean_counts([own.get(key, {}) for own in counts])
        if any(isinstance(own.get(key), Mapping) for own in counts)
        else mean(own.get(key, 0) for own in counts)
        for key in _keys(counts)
    }


def _keys(mappings: Iterable[Mapping[str, Any]]) -> list[str]:
    return list(dict.fromkeys(key for mapping in mappings for key in mapping))


def on_real_sets(results: Iterable[Result]) -> list[Result]:
    """The systems' results, less those on synthetic and on empty sets."""
    return [result for result in results if "bleu" in result.metrics and not result.data["synthetic"]]


def main_set_of(testsets: Iterable[str]) -> str | None:
    """Among the sets that systems were scored on: the held-out one, or else the first."""
    return min(testsets, key=lambda testset: testset != MAIN_SET, default=None)


def synthetic_label(testset: str) -> str | None:
    """`URL` for `synthetic-url`, and None for a real set."""
    return testset.removeprefix(_SYNTHETIC_PREFIX).upper() if testset.startswith(_SYNTHETIC_PREFIX) else None
