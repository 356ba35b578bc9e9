"""An experiment's data as files: corpora, test sets and span sources."""

import re
from collections.abc import Iterable
from itertools import chain
from typing import Any

from pydantic_core import to_json

from namesake.config.corpus import HELD_OUT_SETS, DataSet, File
from namesake.config.experiment import Experiment, Synthetic
from namesake.config.released import RELEASED_FIELDS, stable_dump
from namesake.corpus.pairs import digest
from namesake.corpus.sources import resolve
from namesake.pipeline.checks import known_labels, missing_files
from namesake.pipeline.held_out import FrozenFolder
from namesake.text.spans import NAME_LABELS

LONGEST_SET_NAME = 80


class DataPlan:
    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.root = f"results/{experiment.experiment}"
        self.work, self.logs = f"{self.root}/work", f"{self.root}/logs"
        self.source, self.target = self.languages = experiment.languages.source, experiment.languages.target
        self.sources = {
            (group, name): resolve(f"{group}.{name}", corpus, experiment.languages)
            for group in ("corpora", "test_sets")
            for name, corpus in getattr(experiment, group).items()
        }
        sources = chain.from_iterable(self.sources.values())
        files = (file for source in sources for file in source.files().values())
        side_files = (file for test_set in experiment.test_sets.values() for file in test_set.side_files())
        self.downloads = {_download_key(file): file.whole() for file in (*files, *side_files)}
        missing = {
            name: missing_files(self.sources["test_sets", name], experiment) for name in experiment.test_sets
        }
        self.skipped = {name: paths[0] for name, paths in missing.items() if paths}
        self.given_sets = [name for name in experiment.test_sets if name not in self.skipped]
        self.drawn_sets = [name for name in HELD_OUT_SETS if name not in self.given_sets]
        self.extra_sets = [name for name in self.given_sets if name not in HELD_OUT_SETS]
        labels = experiment.synthetic.labels if experiment.synthetic else []
        labels = known_labels(experiment) if labels is None else labels
        self.synthetic_sets = {f"synthetic-{label.lower()}": label for label in labels}
        self.test_sets = ["test", *self.extra_sets, *self.synthetic_sets]
        self.tagged = [language for language in self.languages if language in experiment.taggers]
        self.shared_corpora = list(experiment.shared_corpora())
        self.frozen = FrozenFolder(self.root, experiment, self.given_sets, self._training_recipe())
        self.barred_sets = self.frozen.barred_sets()

    def _training_recipe(self) -> str:
        """If this changes, `clean` runs again, whatever the test sets are."""
        extractions = [self.extraction("corpora", name) for name in self.shared_corpora]
        sources = (source for name in self.shared_corpora for source in self.sources["corpora", name])
        paths = (file.path for source in sources for file in source.files().values() if file.path)
        sizes = [self.experiment.locate(path).stat().st_size for path in paths]
        spelt = to_json([extractions, sizes, self.cleaning_recipes(), self.settings("held_out")]).decode()
        return f"{digest(spelt):016x}"

    def training_set(self, corpora: list[str] | None) -> str:
        """The name of the training pairs that come from these corpora, or from the shared ones."""
        name = "+".join(["train", *(corpora or ())])
        return name if len(name) <= LONGEST_SET_NAME else f"train+{digest(name):016x}"

    def learnt_from(self, training: str) -> str:
        """The folder of a training set's aligner, name links and entity table."""
        return self.work if training == "train" else f"{self.work}/{training}"

    def settings(self, *keys: str) -> dict[str, Any]:
        """Top-level settings as plain values, in which Snakemake can see a change."""
        released = [key for key in RELEASED_FIELDS["experiment"].split() if key in keys]
        return {key: stable_dump(getattr(self.experiment, key), key) for key in (*released, *keys)}

    def description(self) -> dict[str, Any]:
        """The whole config with its presets filled in, less the folders of this machine."""
        return self.experiment.model_dump(exclude={"download_folder", "data_folder"})

    def pair(self, stem: str) -> list[str]:
        return [f"{stem}.{language}" for language in self.languages]

    def data(self, name: str) -> list[str]:
        return self.pair(f"{self.root}/data/{name}")

    def fetched(self, group: str, name: str) -> list[str]:
        """What `extract` reads: the files of each source, in order."""
        files: list[str] = []
        for source in self.sources[group, name]:
            files += map(self.downloaded, source.files().values())
            files += [f"{self.work}/mtdata/{source.mtdata}.jsonl"] if source.mtdata else []
        return files

    def downloaded(self, file: File) -> str:
        return f"{self.work}/downloads/{_download_key(file)}"

    def local_file(self, download: str) -> list[str]:
        path = self.downloads[download].path
        return [str(self.experiment.locate(path))] if path else []

    def extraction(self, group: str, name: str) -> dict[str, Any]:
        own: DataSet = getattr(self.experiment, group)[name]
        steps = self.experiment.preprocessing if own.preprocessing is None else own.preprocessing
        return {
            "sources": [stable_dump(one, "origin", defaults=False) for one in self.sources[group, name]],
            "preprocessing": steps,
            "cleaning": stable_dump(own.cleaning, "cleaning") if group == "test_sets" else None,
            **self.settings("languages"),
        }

    def corpus_files(self, stage: str, name: str) -> list[str]:
        return [f"{self.work}/{stage}/{name}.{part}" for part in (*self.languages, "groups")]

    def cleaning_recipes(self, corpora: Iterable[str] = ()) -> dict[str, dict[str, Any]]:
        """For each of these corpora, or of the shared ones, its files and what `clean` does to them."""
        wanted = list(corpora) or self.shared_corpora
        return {
            name: {
                "files": self.corpus_files("selected" if corpus.only_with else "extracted", name),
                "selection": f"{self.work}/selected/{name}.json" if corpus.only_with else None,
                "cleaning": stable_dump(corpus.cleaning or self.experiment.cleaning, "cleaning"),
                "fill_to": corpus.fill_to,
            }
            for name, corpus in self.experiment.corpora.items()
            if name in wanted
        }

    def cleaning_inputs(self, corpora: Iterable[str] = ()) -> list[str]:
        recipes = self.cleaning_recipes(corpora).values()
        return [file for recipe in recipes for file in (*recipe["files"], recipe["selection"]) if file]

    def selection_inputs(self, name: str) -> dict[str, str]:
        """The experiment's dictionary comes from `train`, so a corpus is selected by one of its own."""
        wants_names = not set(self.experiment.corpora[name].only_with or ()).isdisjoint(NAME_LABELS)
        return {"dictionary": f"{self.work}/selection/{name}/dictionary.jsonl"} if wants_names else {}

    def name_shards(self, dataset: str, language: str) -> list[str]:
        """What `ner` joins; nothing if it tags the text itself. Only training data is worth several jobs."""
        return self._shards(f"name-shards/train.{language}.", language) if dataset == "train" else []

    def selection_shards(self, name: str) -> list[str]:
        return self._shards(f"selection/{name}/", self.tagged[-1])

    def _shards(self, stem: str, language: str) -> list[str]:
        count = self.experiment.taggers[language].shards
        return [f"{self.work}/{stem}{index}-of-{count}.jsonl" for index in range(count) if count > 1]

    def names(self, language: str, name: str = "train", part: str = "") -> str:
        """The names in one side of a data set, or in a part of it."""
        return f"{self.work}/names/{name}.{language}{part}.jsonl"

    def span_sources(self, *, dictionary: bool, glossary: bool = False) -> dict[str, str]:
        """The files that a `Finder` needs, among those that the experiment has."""
        files = {}
        if dictionary and self.experiment.dictionary:
            files["dictionary"] = f"{self.work}/dictionary.jsonl"
        if glossary and self.experiment.glossary:
            files["glossary"] = str(self.experiment.locate(self.experiment.glossary))
        return files

    def synthetic_inputs(self, name: str) -> dict[str, str]:
        return self.span_sources(dictionary=self.synthetic_sets[name] in NAME_LABELS)

    def synthetic_recipe(self, name: str) -> dict[str, Any]:
        label, synthetic = self.synthetic_sets[name], self.experiment.synthetic or Synthetic()
        origin = "generated" if label in synthetic.generated else "training"
        sizes = {"contexts": synthetic.contexts, "values": synthetic.values}
        return {"label": label, "origin": origin, "seed": self.experiment.seed, **sizes}

    def values(self, testset: str) -> str:
        return f"{self.root}/data/{testset}.values.jsonl"

    def named_sets(self, *more: str) -> list[str]:
        """The real test sets whose names are scored, and any of `more` that allow it."""
        unnamed = [name for name, test_set in self.experiment.test_sets.items() if not test_set.entity_f1]
        return [name for name in ("test", *self.extra_sets, *more) if name not in unnamed]


def _download_key(file: File) -> str:
    """Corpora that read one archive share its download."""
    name = re.sub(r"[^\w.-]", "_", file.wheel or file.whole().name())[-60:]
    spelt = to_json(stable_dump(file.whole(), "file", for_key=True)).decode()
    return f"{digest(spelt):016x}-{name}"
