"""The checks of a config's corpora and test sets that need more than its schema."""

from collections.abc import Iterable
from pathlib import Path

from namesake.config.corpus import HELD_OUT_SETS, Corpus, DataSet, Source, TestSet
from namesake.config.experiment import Experiment
from namesake.config.loading import check_choice
from namesake.corpus.sources import resolve
from namesake.errors import NamesakeError
from namesake.network.subwords import SPLITTERS
from namesake.text.spans import NAME_LABELS, PATTERN_LABELS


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
    for name in experiment.held_out.corpora or ():
        check_choice("held_out.corpora", name, experiment.corpora)
    check_choice("subwords.type", experiment.subwords.type, SPLITTERS)


def missing_files(sources: Iterable[Source], experiment: Experiment) -> list[Path]:
    paths = (
        experiment.locate(file.path) for source in sources for file in source.files().values() if file.path
    )
    return [path for path in paths if not path.is_file()]


def _check_corpus(key: str, corpus: DataSet, experiment: Experiment) -> None:
    sources = resolve(key, corpus, experiment.languages)
    has_groups = any(source.group for source in sources)
    if isinstance(corpus, TestSet) and has_groups:
        raise NamesakeError(f"`{key}`: a test set is used whole. Remove `group`.")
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
                    check_file(
                        key if corpus.parts else f"{key}.{'file' if corpus.file else part}",
                        experiment.locate(file.path),
                    )


def check_file(key: str, path: Path) -> None:
    if not path.is_file():
        raise NamesakeError(
            f"`{key}`: there is no file {path.absolute()}. Mend the path, or set `data_folder`."
        )
