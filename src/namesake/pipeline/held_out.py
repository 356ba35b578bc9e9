"""What an experiment keeps in `frozen/`, so that later changes neither move its sets nor train it again."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from namesake.config.corpus import HELD_OUT_SETS
from namesake.config.experiment import Experiment
from namesake.config.loading import validate
from namesake.config.released import stable_dump
from namesake.corpus.finished import tie_to_source
from namesake.corpus.frozen import FrozenSets
from namesake.corpus.pairs import PairFiles
from namesake.errors import NamesakeError
from namesake.text.files import checksum, read_json, write_json

_TRAINING_KEYS = ("languages", "corpora", "cleaning", "preprocessing", "held_out")


class Cleaned(NamedTuple):
    """The last run of `clean`: the given sets that it kept out of training, and what else it depended on."""

    test_sets: list[str]
    recipe: str


class FrozenFolder:
    """No rule declares its files, because Snakemake deletes a job's outputs before it runs again."""

    def __init__(self, root: str, experiment: Experiment, given_sets: list[str], recipe: str) -> None:
        self._root, self._experiment, self._given, self._recipe = Path(root), experiment, given_sets, recipe
        self.path = self._root / "frozen"
        self._record, self._report = self.path / "cleaned.json", self._root / "work" / "cleaning.json"

    def barred_sets(self) -> list[str]:
        """The given sets that `clean` keeps out of training.

        A set that comes or goes later changes nothing here, until the training data is made anew anyway.
        """
        if not (last := self._last_cleaned()) or last.recipe != self._recipe:
            return self._given
        sets = self._experiment.test_sets
        needed = {name for name in self._given if name in HELD_OUT_SETS or sets[name].hold_out}
        gone = set(last.test_sets) - set(self._given)
        usable = gone.isdisjoint(HELD_OUT_SETS) and all(map(self._is_there, gone))
        return last.test_sets if usable and needed <= set(last.test_sets) else self._given

    def cleaning_record(self, barred: list[str]) -> tuple[str, dict[str, Any]]:
        """The file that `clean` leaves for `barred_sets`, and its content."""
        return str(self._record), Cleaned(barred, self._recipe)._asdict()

    def draw(self, experiment: Experiment | None = None) -> dict[str, Any]:
        """The arguments of `FrozenSets`."""
        experiment = experiment or self._experiment
        settings = {key: stable_dump(getattr(experiment, key), key) for key in ("languages", "held_out")}
        del settings["held_out"]["sha256"]
        return {
            "folder": str(self.path),
            "settings": settings | {"preprocessing": experiment.preprocessing},
            "steps": {name: corpus.preprocessing for name, corpus in experiment.shared_corpora().items()},
        }

    def tie(self, system: str, testset: str) -> str:
        return f"{self.path}/translated/{testset}/{system}.json"

    def adopt(self, finished: Iterable[tuple[str, str]]) -> None:
        """Freeze the sets and translations of results that have no `frozen/`, before a job replaces them."""
        if self._record.exists() or not (last := self._last_cleaned()):
            return
        earlier = self._earlier_experiment() or self._experiment
        sets = {
            name: list(self._files(name, earlier).read())
            for name in (["test"] if earlier.held_out.valid_every else HELD_OUT_SETS)
            if name not in earlier.test_sets and self._is_there(name, earlier)
        }
        if all(len(pairs) == getattr(earlier.held_out, name) for name, pairs in sets.items()):
            FrozenSets(**self.draw(earlier)).add(sets)
        for system, testset in finished:
            source, text = self._files(testset).source, self._root / f"translations/{system}/{testset}.txt"
            if text.is_file() and self._is_there(testset) and _length(source) == _length(text):
                tie_to_source(source, text, self.tie(system, testset))
        write_json(self._record, last._asdict())

    def _last_cleaned(self) -> Cleaned | None:
        if self._record.is_file():
            return Cleaned(**read_json(self._record))
        if not self._report.is_file():
            return None
        earlier = self._earlier_experiment() or self._experiment
        is_same = all(getattr(earlier, key) == getattr(self._experiment, key) for key in _TRAINING_KEYS)
        # A report that names no sets is from a time when every set was kept out of training.
        names = [name for name in earlier.test_sets if self._is_there(name, earlier)]
        with suppress(KeyError, ValueError):
            names = read_json(self._report)["test_sets"]
        return Cleaned(names, self._recipe if is_same else "")

    def _earlier_experiment(self) -> Experiment | None:
        """The config that the results hold, if their last run ended and their sets are still its own."""
        try:
            config = yaml.safe_load((self._root / "config.yaml").read_bytes())
            earlier = validate(Experiment, config | {"systems": {"baseline": {}}})
            checksums = read_json(self._root / "provenance.json")["data"]
            files = [Path(self._files(name, earlier).source) for name in HELD_OUT_SETS]
            described = (self._root / "provenance.json").stat().st_mtime
            is_last = described >= self._report.stat().st_mtime
            return earlier if is_last and all(checksums[f.name] == checksum(f) for f in files) else None
        except (OSError, KeyError, TypeError, ValueError, yaml.YAMLError, NamesakeError):
            return None

    def _files(self, name: str, experiment: Experiment | None = None) -> PairFiles:
        source, target = (experiment or self._experiment).languages.both()
        return PairFiles(self._root / f"data/{name}.{source}", self._root / f"data/{name}.{target}")

    def _is_there(self, name: str, experiment: Experiment | None = None) -> bool:
        return all(Path(file).is_file() for file in self._files(name, experiment) if file)


def _length(path: str | Path) -> int:
    return Path(path).read_bytes().count(b"\n")
