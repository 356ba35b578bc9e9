"""The checks of a config that need more than its schema: files, registries and names that refer to others."""

import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from namesake.annotate.taggers import TAGGERS
from namesake.config.corpus import HELD_OUT_SETS, Corpus, DataSet, Source, TestSet
from namesake.config.experiment import Experiment
from namesake.config.kinds import (
    CommandSystem,
    EndpointSystem,
    FinishedSystem,
    RunningSystem,
    TrainedSystem,
    WithPretrainedModel,
)
from namesake.config.loading import check_choice
from namesake.corpus.sources import resolve
from namesake.errors import NamesakeError
from namesake.evaluation.metrics import METRICS
from namesake.evaluation.metrics.tokenisers import check_tokeniser
from namesake.find.glossary_files import read_glossary
from namesake.find.patterns import Patterns
from namesake.network.subwords import SPLITTERS
from namesake.pipeline.pretrained import check_model_name
from namesake.protect.names import NAME_TREATMENTS
from namesake.text.spans import GLOSSARY_LABEL, NAME_LABELS, PATTERN_LABELS


def check_experiment(experiment: Experiment) -> None:
    _check_names(experiment)
    check_corpora(experiment)
    _check_metrics(experiment)
    Patterns(experiment.patterns)
    languages = experiment.languages
    check_tokeniser(languages.target, experiment.scoring.bleu.tokenize)
    if experiment.scoring.choose_by == "entity_f1" and languages.target not in experiment.taggers:
        raise NamesakeError(
            f"`scoring.choose_by`: entity F1 needs a tagger. Add `taggers.{languages.target}`."
        )
    if experiment.glossary:
        check_file("glossary", experiment.locate(experiment.glossary))
        read_glossary(experiment.locate(experiment.glossary), languages.source, languages.target)
    for language, tagger in experiment.taggers.items():
        check_choice("taggers", language, (languages.source, languages.target))
        check_choice(f"taggers.{language}.type", tagger.type, TAGGERS)
    if second := experiment.scoring.second_tagger:
        check_choice("scoring.second_tagger.type", second.type, TAGGERS)
    for system_name, rival in experiment.scoring.compare:
        check_choice("scoring.compare", system_name, experiment.systems)
        check_choice(
            "scoring.compare", rival, [other for other in experiment.systems if other != system_name]
        )
    trained = experiment.systems_of(TrainedSystem)
    for name, system in trained.items():
        for corpus in system.corpora or ():
            check_choice(f"systems.{name}.corpora", corpus, experiment.corpora)
        if system.names:
            check_choice(f"systems.{name}.names", system.names, NAME_TREATMENTS)
            if languages.source not in experiment.taggers:
                raise NamesakeError(
                    f"`systems.{name}` tags its input, so it needs a tagger for the source language. "
                    f"Add one as `taggers.{languages.source}`."
                )
    tagger_users = [f"systems.{key}" for key, it in trained.items() if it.entities or it.swaps or it.hints]
    tagger_users += ["dictionary"] if experiment.dictionary else []
    if tagger_users and not experiment.taggers:
        raise NamesakeError(f"`{tagger_users[0]}` needs a tagger. For English, add `taggers: {{en: {{}}}}`.")
    for key, label in _labels_used(experiment):
        if label in NAME_LABELS and not experiment.dictionary:
            raise NamesakeError(f"`{key}`: {label} comes from the dictionary. Add `dictionary: {{}}`.")
        check_choice(key, label, [*known_labels(experiment), GLOSSARY_LABEL])


def check_outside_systems(experiment: Experiment, test_sets: list[str]) -> None:
    for name, finished in experiment.systems_of(FinishedSystem).items():
        for testset in finished.translations:
            check_choice(f"systems.{name}.translations", testset, [*test_sets, *experiment.test_sets])
    for name, pretrained in experiment.systems_of(WithPretrainedModel).items():
        check_model_name(f"systems.{name}.pretrained", pretrained, experiment)
    for name, system in experiment.systems_of(CommandSystem).items():
        _check_program(f"systems.{name}.command", system.command[0])
    for name, served in experiment.systems_of(EndpointSystem).items():
        if not served.endpoint.url.startswith(("http://", "https://")):
            raise NamesakeError(
                f"`systems.{name}.endpoint.url` is no URL. Begin it with http:// or https://."
            )


def known_labels(experiment: Experiment) -> list[str]:
    names = NAME_LABELS if experiment.dictionary else ()
    return list(dict.fromkeys([*PATTERN_LABELS, *names, *experiment.patterns]))


def _check_names(experiment: Experiment) -> None:
    taken = ["systems.reference"] if "reference" in experiment.systems else []
    taken += [f"systems.{name}" for name in experiment.systems if ".seed" in name]
    taken += ["experiment"] if experiment.experiment == "published" else []
    if taken:
        raise NamesakeError(f"`{taken[0]}`: Namesake uses that name itself. Choose another.")


def _labels_used(experiment: Experiment) -> Iterator[tuple[str, str]]:
    lists = {}
    if synthetic := experiment.synthetic:
        lists = {"synthetic.labels": synthetic.labels, "synthetic.generated": synthetic.generated}
    for name, system in experiment.systems_of(RunningSystem).items():
        lists[f"systems.{name}.masks.labels"] = system.masks.labels if system.masks else None
    for name, system in experiment.systems_of(TrainedSystem).items():
        lists[f"systems.{name}.factors.labels"] = system.factors.labels if system.factors else None
    return ((key, label) for key, labels in lists.items() for label in labels or ())


def check_corpora(experiment: Experiment) -> None:
    for name, test_set in experiment.test_sets.items():
        if name in HELD_OUT_SETS and test_set.optional:
            raise NamesakeError(f"`test_sets.{name}`: every experiment needs this set. Remove `optional`.")
        if name == "valid" and experiment.held_out.valid_every:
            raise NamesakeError(
                "`test_sets.valid` and `held_out.valid_every` both give that set. Remove one."
            )
        if name == "train" or name.startswith("synthetic-"):
            raise NamesakeError(f"`test_sets.{name}`: Namesake uses that name itself. Choose another.")
    for group in ("corpora", "test_sets"):
        for name, corpus in getattr(experiment, group).items():
            _check_corpus(f"{group}.{name}", corpus, experiment)
    if not experiment.shared_corpora():
        raise NamesakeError(
            "`corpora`: subwords are learnt from the shared ones. Remove one `shared: false`."
        )
    for name in experiment.held_out.corpora or ():
        check_choice("held_out.corpora", name, experiment.corpora)
        if not experiment.corpora[name].shared:
            raise NamesakeError(f"`held_out.corpora`: nothing is drawn from {name}, which is not shared.")
    check_choice("subwords.type", experiment.subwords.type, SPLITTERS)


def missing_files(sources: Iterable[Source], experiment: Experiment) -> list[Path]:
    files = (file for source in sources for file in source.files().values())
    paths = (experiment.locate(file.path) for file in files if file.path)
    return [path for path in paths if not path.is_file()]


def _check_corpus(key: str, corpus: DataSet, experiment: Experiment) -> None:
    sources = resolve(key, corpus, experiment.languages)
    has_groups = any(source.group for source in sources)
    if isinstance(corpus, TestSet):
        _check_annotations(key, corpus, sources, experiment)
    if isinstance(corpus, Corpus) and experiment.held_out.valid_every and (has_groups or corpus.fill_to):
        raise NamesakeError(
            f"`{key}`: `held_out.valid_every` counts all pairs. Remove `group` and `fill_to`."
        )
    for label in getattr(corpus, "only_with", None) or ():
        check_choice(f"{key}.only_with", label, [*PATTERN_LABELS, *NAME_LABELS, *experiment.patterns])
        if label in NAME_LABELS and not experiment.dictionary:
            raise NamesakeError(
                f"`{key}.only_with`: {label} comes from a dictionary. Add `dictionary: {{}}`."
            )
    if not getattr(corpus, "optional", False):
        for source in sources:
            for part, file in source.files().items():
                if file.path:
                    where = key if corpus.parts else f"{key}.{'file' if corpus.file else part}"
                    check_file(where, experiment.locate(file.path))


def _check_annotations(key: str, test_set: TestSet, sources: list[Source], experiment: Experiment) -> None:
    if test_set.annotations and not test_set.annotations.file and any(s.format != "jsonl" for s in sources):
        raise NamesakeError(f"`{key}.annotations`: the set is not JSON lines. Give them as `file`.")
    if not missing_files(sources, experiment):
        for file in test_set.side_files():
            if file.path:
                check_file(key, experiment.locate(file.path))


def _check_metrics(experiment: Experiment) -> None:
    for name, scorer in experiment.scoring.metrics.items():
        if name in (*METRICS, "system", "testset", "seeds"):
            raise NamesakeError(f"`scoring.metrics.{name}`: Namesake uses that name itself. Choose another.")
        if scorer.command:
            _check_program(f"scoring.metrics.{name}.command", scorer.command[0])


def _check_program(key: str, program: str) -> None:
    if not shutil.which(program):
        raise NamesakeError(
            f"`{key}`: there is no program {program}. "
            "Give the program and each of its arguments as one item of a list."
        )


def check_file(key: str, path: Path) -> None:
    if not path.is_file():
        raise NamesakeError(
            f"`{key}`: there is no file {path.absolute()}. Mend the path, or set `data_folder`."
        )
