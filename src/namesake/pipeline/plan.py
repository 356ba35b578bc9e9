"""An experiment's systems as files: what exists, where it goes, and what each job reads."""

import math
import re
from collections.abc import Iterable, Mapping
from os.path import isfile
from typing import Any

from namesake.backends.folder import ENTITY_TABLE, WEIGHTS
from namesake.config.kinds import (
    CommandSystem,
    FineTunedSystem,
    FinishedSystem,
    OutsideSystem,
    PretrainedSystem,
    TrainedSystem,
)
from namesake.config.loading import load_experiment
from namesake.config.parts import Treatment, name_labels, network_of
from namesake.config.released import stable_dump
from namesake.config.system import Training
from namesake.pipeline.checks import check_experiment, check_outside_systems
from namesake.pipeline.data_plan import DataPlan
from namesake.pipeline.fine_tuning import borrowed_subwords, start_folder, with_size_of_start
from namesake.pipeline.pretrained import local_files

REFERENCE = "reference"
LINES_PER_SHARD = 20_000


def one_of(names: Iterable[str]) -> str:
    """A wildcard constraint. With no names it matches nothing."""
    return "|".join(map(re.escape, names)) or r"[^\s\S]"


class Plan(DataPlan):
    def __init__(self, config: Mapping[str, Any]) -> None:
        experiment = load_experiment(config)
        check_experiment(experiment)
        super().__init__(experiment)
        trained = experiment.systems_of(TrainedSystem)
        seeds = {name: system.seeds for name, system in trained.items()}
        # A run is a system with one of its seeds. The first keeps the system's name.
        self._runs = {
            f"{name}.seed{seed}" if index else name: (name, seed)
            for name in experiment.systems
            for index, seed in enumerate(dict.fromkeys(seeds.get(name) or [experiment.seed]))
        }
        self.outside = {name: system for name, system in experiment.systems.items() if name not in trained}
        self.engines, self.finished = (
            experiment.systems_of(OutsideSystem),
            experiment.systems_of(FinishedSystem),
        )
        self.pretrained = experiment.systems_of(PretrainedSystem)
        # The runs that are trained here.
        self.systems = {
            run: with_size_of_start(name, trained[name], experiment)
            for run, (name, _) in self._runs.items()
            if name in trained
        }
        self.network_of = {
            run: network_of(system, experiment, self._runs[run][1]) for run, system in self.systems.items()
        }
        self.borrowed_subwords = borrowed_subwords(experiment)
        check_outside_systems(experiment, self.test_sets)
        self.name_labels = name_labels(experiment)
        self.networks = {network.key(): network for network in self.network_of.values()}
        self.treatments = {network.treatment.key(): network.treatment for network in self.networks.values()}
        self.fine_tuned = {run: one for run, one in self.systems.items() if isinstance(one, FineTunedSystem)}
        self.starts = {one.start.key(): one.start for one in self.treatments.values() if one.start}
        own = (treatment.corpora for treatment in self.treatments.values() if treatment.corpora)
        self.own_training = {self.training_set(corpora): corpora for corpora in own}

    def mask_inputs(self, key: str, split: str) -> dict[str, Any]:
        treatment = self.treatments[key]
        training = self.training_set(treatment.corpora)
        learnt = self.learnt_from(training)
        files: dict[str, Any] = {
            "texts": self.data(training if split == "train" else split),
            **self.span_sources(dictionary=treatment.dictionary),
        }
        if split == "train" and (treatment.entities or treatment.swaps):
            files["entities"] = [self.names(language, training) for language in self.languages]
        if split == "train" and (treatment.inject or treatment.swaps or treatment.copies or treatment.hints):
            files["aligner"] = f"{learnt}/aligner"
        if treatment.names or (treatment.hints and split == "train"):
            files["name_links"] = f"{learnt if split == 'train' else self.work}/name_links/{split}.jsonl"
        if treatment.names or treatment.hints:
            files["entity_table"] = f"{learnt}/entity_table.jsonl"
        return files

    def trained_on(self, run: str) -> str:
        """For a run that is not trained here, the shared training set."""
        return self.training_set(self.network_of[run].treatment.corpora if run in self.systems else None)

    def treated(self, treatment: Treatment) -> str:
        return f"{self.work}/treated/{treatment.key()}"

    def subwords(self, treatment: Treatment) -> str:
        """A pretrained model brings its own."""
        return f"{self.work}/starts/{treatment.start.key()}" if treatment.start else f"{self.work}/subwords"

    def trained(self, system: str) -> str:
        return f"{self.work}/trained/{self.network_of[system].key()}"

    def users_of(self, network: str) -> str:
        return "+".join(name for name, other in self.network_of.items() if other.key() == network)

    def training_of(self, network: str) -> Training:
        """With the settings that say how it is computed, which the network's own lack."""
        return self.systems[self.users_of(network).partition("+")[0]].training

    def train_inputs(self, network: str) -> dict[str, str]:
        treated = self.treated(self.networks[network].treatment)
        files = {"pairs": f"{treated}/train.safetensors", "valid": f"{treated}/valid.safetensors"}
        if start := self.networks[network].training.start_from:
            files["start"] = str(self.experiment.locate(start) / WEIGHTS)
        if self.networks[network].fairseq:
            files["binarised"] = f"{treated}/binarised"
        return files | {"subwords": self.subwords(self.networks[network].treatment)}

    def checkpoint(self, network: str) -> str:
        """No rule declares it, or Snakemake would delete it with the outputs of a failed job."""
        return f"{self.work}/checkpoints/{network}.pt"

    def decoded_shards(self, system: str, testset: str) -> list[str]:
        if testset in self.experiment.test_sets:
            count = self.experiment.test_sets[testset].shards
        elif (synthetic := self.experiment.synthetic) and testset in self.synthetic_sets:
            count = math.ceil(synthetic.contexts * synthetic.values / LINES_PER_SHARD)
        else:
            count = math.ceil(getattr(self.experiment.held_out, testset) / LINES_PER_SHARD)
        return [f"{self.work}/decoded/{system}/{testset}.{index}-of-{count}.jsonl" for index in range(count)]

    def engine_inputs(self, system: str) -> dict[str, Any]:
        """A file that a command names, such as its script, makes it run again when it changes."""
        outside = self.engines[system]
        command = outside.command if isinstance(outside, CommandSystem) else []
        files = {"named": [argument for argument in command if isfile(argument)]}  # noqa: PTH113
        return files | self.span_sources(dictionary=False, glossary=outside.masks is not None)

    def finished_file(self, system: str, testset: str) -> str:
        return str(self.experiment.locate(self.finished[system].translations[testset]))

    def with_models(self) -> list[str]:
        """The runs that have a model folder, and so decode as ordinary jobs."""
        return [*self.systems, *self.pretrained]

    def pin_inputs(self, name: str) -> dict[str, Any]:
        system = self.pretrained[name]
        files = {"local": local_files(system.pretrained, self.experiment)}
        return files | self.span_sources(dictionary=False, glossary=system.is_protected)

    def network_files(self, system: str) -> dict[str, str]:
        return {
            "weights": f"{self.trained(system)}/weights.safetensors",
            "metadata": f"{self.trained(system)}/facts.json",
            "subwords": self.subwords(self.network_of[system].treatment),
        }

    def source_tagger(self, system: str) -> dict[str, Any] | None:
        """The tagger that a system runs on its input."""
        return (
            stable_dump(self.experiment.taggers[self.source], "tagger")
            if self.systems[system].names
            else None
        )

    def export_inputs(self, system: str) -> dict[str, str]:
        treatment = self.network_of[system].treatment
        files = self.network_files(system)
        takes_terms = treatment.masked or self.systems[system].decoding.guarantee
        files |= self.span_sources(dictionary=treatment.dictionary, glossary=takes_terms)
        if treatment.names or treatment.hints:
            files["entity_table"] = f"{self.learnt_from(self.trained_on(system))}/entity_table.jsonl"
        start = start_folder(self.systems[system], self.experiment)
        if treatment.hints and start and (start / ENTITY_TABLE).is_file():
            files["earlier_table"] = str(start / ENTITY_TABLE)
        if self.systems[system].decoding.demask == "aligner":
            files["aligner"] = f"{self.treated(treatment)}/aligner"
        return files

    def translation(self, system: str, testset: str) -> str:
        if system == REFERENCE:
            return self.data(testset)[1]
        return f"{self.root}/translations/{system}/{testset}.txt"

    def score_inputs(self, system: str, testset: str) -> dict[str, str]:
        source, reference = self.data(testset)
        files = {"source": source, "reference": reference, "hypothesis": self.translation(system, testset)}
        if testset in self.synthetic_sets:
            files["values"] = self.values(testset)
        if system in (*self.with_models(), *self.engines):
            files["record"] = f"{self.root}/translations/{system}/{testset}.jsonl"
        if system in self.systems and testset not in self.synthetic_sets:
            files["overlap"] = f"{self.work}/overlap/{self.trained_on(system)}/{testset}.json"
        if system != REFERENCE and testset in self.named_sets("valid") and self.target in self.tagged:
            files["training_target"] = self.data(self.trained_on(system))[1]
            folders = {"": "names"} | (
                {"second_": "names-second"} if self.experiment.scoring.second_tagger else {}
            )
            for prefix, folder in folders.items():
                files[f"{prefix}reference_entities"] = f"{self.work}/{folder}/{REFERENCE}/{testset}.jsonl"
                files[f"{prefix}hypothesis_entities"] = f"{self.work}/{folder}/{system}/{testset}.jsonl"
        return files

    def scored(self) -> list[tuple[str, str]]:
        given = {name: system.translations for name, system in self.finished.items()}
        # A sweep's best point is chosen on `valid`.
        swept = [run for run, (name, _) in self._runs.items() if self.experiment.systems[name].swept]
        return [
            (system, testset)
            for system in (*self._runs, REFERENCE)
            for testset in (*self.test_sets, *(["valid"] if system in swept else []))
            if system not in given or testset in given[system]
        ]

    def scores(self) -> dict[tuple[str, str], str]:
        return {(run, testset): f"{self.work}/scores/{run}/{testset}.json" for run, testset in self.scored()}

    def histories(self) -> dict[str, str]:
        return {run: f"{self.trained(run)}/history.json" for run in self.systems}

    def run_descriptions(self) -> dict[str, dict[str, Any]]:
        systems = self.systems | self.outside
        return {
            run: {
                "system": name,
                "seed": seed,
                "sweep": systems[run].sweep or name,
                "swept": systems[run].swept,
                "choose_by": self.experiment.scoring.choose_by,
                "network": self.network_of[run].key() if run in self.network_of else None,
                "settings": systems[run].model_dump(),
            }
            for run, (name, seed) in self._runs.items()
        }

    def latencies(self) -> dict[str, str]:
        timed = self.experiment.systems if self.experiment.scoring.latency_lines else ()
        return {name: f"{self.work}/latency/{name}.json" for name in timed if name in self.with_models()}

    def encoder_tags(self) -> dict[str, str]:
        """For the runs whose encoder tags plain text, where a tagger can say what is right."""
        return {
            run: f"{self.work}/encoder_tags/{run}.jsonl"
            for run, system in self.systems.items()
            if self.source in self.tagged
            and run not in self.fine_tuned
            and system.entities
            and system.entities.source_tags
            and not (system.masks or system.names or system.factors or system.hints)
        }

    def entity_files(self) -> dict[str, dict[str, str]]:
        """The span files of the data sets, without tagging a large corpus only to count its names."""
        files: dict[str, dict[str, str]] = {}
        if any(treatment.entities and not treatment.corpora for treatment in self.treatments.values()):
            files["train"] = {language: self.names(language) for language in self.languages}
        if len(self.tagged) == len(self.languages):
            for name in ("valid", *self.named_sets()):
                files[name] = {language: self.names(language, name) for language in self.languages}
        elif self.target in self.tagged:
            for name in self.named_sets():
                files[name] = {self.target: f"{self.work}/names/{REFERENCE}/{name}.jsonl"}
        return files
