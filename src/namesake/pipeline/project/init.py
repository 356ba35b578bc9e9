"""Write a new folder's config: a shipped one, or one that is made for the user's files."""

import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined

from namesake.backends.pretrained.hub import find_checkpoint
from namesake.config.corpus import Layout
from namesake.config.experiment import Experiment
from namesake.config.loading import check_choice, load_experiment, with_types
from namesake.config.schema import schema_text
from namesake.config.tagger import Tagger
from namesake.corpus.extract import read_sources
from namesake.corpus.filters import Sieve
from namesake.corpus.pairs import Pair
from namesake.corpus.sources import resolve
from namesake.errors import NamesakeError
from namesake.pipeline.checks import check_experiment
from namesake.pipeline.project import CONFIG_FILE, SCHEMA_FILE, sizing
from namesake.progress import log
from namesake.runtime.workflow_files import shipped_configs
from namesake.text.languages import base_language, parse_languages

FEWEST_PAIRS = 20
PAIRS_FOR_A_USEFUL_MODEL = 10_000
PAIRS_TO_RIVAL_PRETRAINED = 200_000
OPTIONS = (*Layout.model_fields, "member")


class OwnData(NamedTuple):
    languages: str | None
    bilingual: Sequence[Path]
    sources: Sequence[Path]
    targets: Sequence[Path]
    options: Sequence[str]
    glossary: Path | None


def refuse_to_overwrite(folder: Path) -> None:
    if (config := folder / CONFIG_FILE).exists():
        raise NamesakeError(f"{config} is already there. Edit it, delete it, or choose another folder.")
    if folder.exists() and not folder.is_dir():
        raise NamesakeError(f"{folder} is a file. Name a folder first, and give your files with --corpus.")


def write_project(folder: Path, config: str) -> Path:
    """Writes both files or, as on a full disk, leaves nothing behind."""
    texts = {
        folder / CONFIG_FILE: f"# yaml-language-server: $schema={SCHEMA_FILE}\n{config}",
        **({} if (folder / SCHEMA_FILE).exists() else {folder / SCHEMA_FILE: schema_text()}),
    }
    with ExitStack() as undo:
        try:
            for path in [*reversed(folder.parents), folder]:
                if not path.exists():
                    path.mkdir()
                    undo.callback(path.rmdir)
            for path, text in texts.items():
                with path.open("x", encoding="utf-8") as stream:
                    undo.callback(path.unlink)
                    stream.write(text)
        except OSError as error:
            raise NamesakeError(f"Cannot write {path}: {error.strerror}. Nothing was left behind.") from None
        undo.pop_all()
    return folder / CONFIG_FILE


def shipped_config(name: str) -> str:
    configs = shipped_configs()
    check_choice("--config", name, configs)
    text = configs[name].read_text(encoding="utf-8")
    return re.sub(rf"snakemake(.*) --configfile configs/{re.escape(name)}\.yaml", r"namesake run\1", text)


def own_config(
    folder: Path, data: OwnData, size: str | None, pretrained: str | None, *, tag_names: bool
) -> str:
    """Reads the files, so that a mistake in one shows now, and so that the model suits their size."""
    if size and pretrained:
        raise NamesakeError("A pretrained model has its own size. Leave out --size or --pretrained.")
    if size:
        check_choice("--size", size, sizing.SIZES)
    given = _given(folder, data)
    model = pretrained and _found_model(pretrained)
    # The folder may not exist yet. Paths outside it are absolute.
    experiment = load_experiment(given | {"data_folder": str(folder), "systems": {"baseline": None}})
    try:
        check_experiment(experiment)
        amount = sizing.measure(_usable_pairs(experiment))
    except NamesakeError as error:
        if any(f"`{key}" in str(error) for key in OPTIONS):
            raise NamesakeError(f"{error} Here, give that as --option KEY=VALUE.") from None
        raise
    size = size or sizing.size_for(amount)
    _comment_on(amount, None if pretrained else size, given["languages"])
    settings = sizing.for_fine_tuning(amount) if pretrained else sizing.settings(sizing.SIZES[size], amount)
    english = [code for code in given["languages"].values() if tag_names and base_language(code) == "en"]
    taggers = {code: Tagger().model_dump(include={"type", "model"}) for code in english}
    templates = Environment(
        loader=PackageLoader("namesake.pipeline.project", "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["yaml"] = _inline_yaml
    return templates.get_template("config.yaml.jinja").render(
        **given, **settings, pretrained=model, taggers=taggers, size=size, pairs=amount.pairs
    )


def _given(folder: Path, data: OwnData) -> dict[str, Any]:
    if not (data.bilingual or data.sources or data.targets):
        raise NamesakeError("Give your files too: --corpus FILE, or --source FILE --target FILE.")
    if len(data.sources) != len(data.targets):
        raise NamesakeError("Give one --target for each --source. A file with both languages is a --corpus.")
    if not data.languages:
        raise NamesakeError("Say which language is translated into which, as in --languages de-en.")
    source, target = _language_pair(data.languages)
    files = [{"file": path} for path in data.bilingual]
    files += [{"source": one, "target": other} for one, other in zip(data.sources, data.targets, strict=True)]
    options = dict(map(_option, data.options))
    member = options.pop("member", None)
    corpora: dict[str, dict[str, Any]] = {}
    for parts in files:
        name = _new_name(next(iter(parts.values())).name.partition(".")[0], "corpus", corpora)
        paths = {part: _as_seen_from(folder, path) for part, path in parts.items()}
        members = {part: {"path": path, "member": member} for part, path in paths.items() if member}
        corpora[name] = paths | members | options
    return {
        "experiment": _new_name(folder.resolve().name, "mine", ["published"]),
        "languages": {"source": source, "target": target},
        "corpora": corpora,
        "glossary": data.glossary and _as_seen_from(folder, data.glossary),
    }


def _found_model(name: str) -> str:
    """With its commit or its whole path, so that the experiment always starts from the same weights."""
    checkpoint = find_checkpoint(name)
    if checkpoint.id:
        log.info(f"Starting from {checkpoint.name} (licence: {checkpoint.licence or 'not stated'}).")
    return checkpoint.name


def _language_pair(text: str) -> tuple[str, str]:
    """Two plain codes need not be known ones: a model can learn a language that has no locale data."""
    plain = re.fullmatch(r"([a-z]{2,3})-([a-z]{2,3})", text)
    return (plain[1], plain[2]) if plain else parse_languages(text)


def _option(text: str) -> tuple[str, Any]:
    key, _, value = text.partition("=")
    check_choice("--option", key, OPTIONS)
    try:
        return key, value if key == "member" else with_types(yaml.load(value, yaml.BaseLoader))
    except yaml.YAMLError:
        raise NamesakeError(
            f"Cannot read --option {text}. Write it as in 'columns={{de: 2, en: 1}}'."
        ) from None


def _new_name(wanted: str, fallback: str, taken: Iterable[str]) -> str:
    """Names become file names and wildcards, so they are plain ASCII."""
    plain = unicodedata.normalize("NFKD", wanted).encode("ascii", "ignore").decode()
    name = stem = re.sub(r"[^\w-]+", "-", plain).strip("-_") or fallback
    number = 1
    while name.lower() in map(str.lower, taken):
        number += 1
        name = f"{stem}-{number}"
    return name


def _as_seen_from(folder: Path, file: Path) -> str:
    """Relative for a file in the folder, so that both can move together."""
    if not file.is_file():
        raise NamesakeError(f"There is no file {file}.")
    # The file's own name stays, even if it is a link, because it tells the format.
    path, folder = file.parent.resolve() / file.name, folder.resolve()
    return str(path.relative_to(folder) if path.is_relative_to(folder) else path)


def _usable_pairs(experiment: Experiment) -> Iterator[Pair]:
    sieve = Sieve()
    for name, corpus in experiment.corpora.items():
        sources = resolve(f"corpora.{name}", corpus, experiment.languages)
        paths = (experiment.locate(str(file.path)) for one in sources for file in one.files().values())
        yield from sieve.pairs(name, read_sources(sources, paths, experiment.languages), experiment.cleaning)


def _comment_on(amount: sizing.Amount, size: str | None, languages: Mapping[str, str]) -> None:
    """With no `size`, a pretrained model is fine-tuned."""
    if amount.pairs < FEWEST_PAIRS:
        raise NamesakeError(
            f"The files hold {amount.pairs} distinct, usable pairs. Training needs {FEWEST_PAIRS} to run at "
            f"all, and {PAIRS_FOR_A_USEFUL_MODEL:,} or more to be of use. Add data."
        )
    held = f"The files hold {amount.pairs:,} distinct, usable pairs."
    if not size:
        log.info(f"{held} Fine-tuning takes minutes on a GPU, and may take hours on a CPU.")
        return
    log.info(f"{held} The model gets the size `{size}`.")
    if amount.pairs < PAIRS_FOR_A_USEFUL_MODEL:
        log.info("With so few pairs, it will translate only text that is much like them.")
    if amount.pairs < PAIRS_TO_RIVAL_PRETRAINED:
        pair = "-".join(map(base_language, languages.values()))
        log.info(
            "For a corpus this small, fine-tuning serves far better than training from nothing. Give "
            f"--pretrained MODEL, such as Helsinki-NLP/opus-mt-{pair} or facebook/m2m100_418M."
        )
    if size in sizing.NEED_A_GPU:
        log.info("That size needs a GPU. For a CPU, choose --size small.")


def _inline_yaml(value: Any) -> str:
    """On one line, and quoted where YAML would misread it, as it does Norwegian's code `no`."""
    line = yaml.safe_dump(
        [value], default_flow_style=True, allow_unicode=True, sort_keys=False, width=sys.maxsize
    )
    return line.strip()[1:-1]
