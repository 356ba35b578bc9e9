"""From a corpus as the config gives it to plain sources, each with its format and its files.

For a named set, sacreBLEU or mtdata says where it is, and Namesake fetches and reads it.
"""

from collections.abc import Iterator
from difflib import get_close_matches
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from typing import Any

from namesake.config.corpus import Column, DataSet, File, Languages, Layout, Source
from namesake.config.loading import check_choice, validate
from namesake.corpus.download import obtain
from namesake.errors import NamesakeError
from namesake.formats.archives import InputFile, is_archive
from namesake.formats.directions import is_forward, other_languages
from namesake.formats.registry import BOTH_IN_ONE, FORMATS, corpus_format
from namesake.formats.tables import refuse_workbook
from namesake.formats.units import LanguagePair, Unit
from namesake.progress import log, track
from namesake.text.files import write_records
from namesake.text.languages import same_language

LANGUAGE = "{language}"
ID_PARTS = 5


def resolve(key: str, corpus: DataSet, languages: Languages) -> list[Source]:
    """Nothing is read or fetched. `key` names the corpus in messages."""
    if not corpus.parts:
        return [_plain(key, Source(**corpus.model_dump(include=set(Source.model_fields))), languages)]
    if corpus.files() or corpus.sacrebleu or corpus.mtdata:
        raise NamesakeError(f"`{key}` has `parts` and a source of its own. Make that one of the parts.")
    parts = [validate(Source, corpus.layout() | part.model_dump(exclude_none=True)) for part in corpus.parts]
    return [_plain(f"{key}.parts.{index}", part, languages) for index, part in enumerate(parts)]


def _plain(key: str, source: Source, languages: Languages) -> Source:
    if sum(map(bool, (source.files(), source.sacrebleu, source.mtdata))) != 1:
        raise NamesakeError(
            f"`{key}`: give one of `file`, `source` with `target`, `sacrebleu`, `mtdata` and `parts`."
        )
    if not source.files() and (option := next(iter(source.layout()), None)):
        raise NamesakeError(f"`{key}`: a named set has its own layout. Remove `{option}`.")
    if source.sacrebleu:
        return sacrebleu_source(f"{key}.sacrebleu", source.sacrebleu, languages)
    if source.mtdata:
        check_mtdata_id(f"{key}.mtdata", source.mtdata)
        return source
    if source.file and tuple(source.files()) == BOTH_IN_ONE and LANGUAGE in source.file.model_dump_json():
        sides = {side: _in_language(source.file, code) for side, code in languages.model_dump().items()}
        source = source.model_copy(update={"file": None, **sides})
    source = source.model_copy(update={"format": source.format or _implied_format(key, source)})
    _check_layout(key, source, languages)
    return source


def _in_language(file: File, language: str) -> File:
    given = file.model_dump(exclude_none=True)
    return File(**{key: text.replace(LANGUAGE, language) for key, text in given.items()})


def _implied_format(key: str, source: Source) -> str:
    keys, name = tuple(source.files()), next(iter(source.files().values())).name()
    if keys not in {format.files for format in FORMATS.values()}:
        raise NamesakeError(f"`{key}`: give either `file`, or both `source` and `target`.")
    if implied := corpus_format(name, keys):
        return implied
    refuse_workbook(name)
    if is_archive(name):
        raise NamesakeError(f"`{key}`: {name} is an archive. Name the file to read in it with `member`.")
    known = ", ".join(choice for choice, format in FORMATS.items() if format.files == keys)
    raise NamesakeError(
        f"`{key}`: the name {name} does not tell its format. Set `format` to one of {known}. "
        "If it holds one language, give `source` and `target` in place of `file`."
    )


def _check_layout(key: str, source: Source, languages: Languages) -> None:
    check_choice(f"{key}.format", source.format, FORMATS)
    format = FORMATS[str(source.format)]
    if tuple(source.files()) != format.files:
        wanted = " and ".join(f"`{part}`" for part in format.files)
        raise NamesakeError(f"`{key}`: the format `{source.format}` takes {wanted}, and no other file.")
    for option in source.layout():
        if option not in ("format", *format.options):
            raise NamesakeError(f"`{key}`: the format `{source.format}` takes no `{option}`. Remove it.")
    if source.columns is not None and not source.sides(languages.both()):
        example = f"{{{languages.source}: ..., {languages.target}: ...}}"
        raise NamesakeError(f"`{key}`: say where each language is, as in `columns: {example}`.")


def sacrebleu_source(key: str, name: str, languages: Languages) -> Source:
    """The source side and the first reference."""
    from sacrebleu import dataset as registry  # Slow to import, and most configs never need it.

    check_choice(key, name, registry.DATASETS)
    dataset = registry.DATASETS[name]
    pairs = (pair for pair in dataset.langpairs if all(map(same_language, pair.split("-"), languages.both())))
    pair = next(pairs, None)
    if pair is None:
        raise NamesakeError(
            f"`{key}`: {name} has no {'-'.join(languages.both())}, only {', '.join(dataset.langpairs)}. "
            "Choose another set."
        )
    entry = dataset.langpairs[pair]
    if isinstance(dataset, registry.WMTXMLDataset):
        entry = entry if isinstance(entry, dict) else {"path": entry[0]}
        translators = entry.get("refs", dataset.kwargs.get("refs"))
        translator = translators[0] if translators and all(translators) else None
        return Source(format="wmt-xml", file=_file(dataset, entry["path"]), translator=translator)
    if isinstance(dataset, registry.TSVDataset):
        (source, path), (target, _) = (place.split(":") for place in entry)
        columns: dict[str, int | str] = {languages.source: int(source) + 1, languages.target: int(target) + 1}
        return Source(format="tsv", file=_file(dataset, path), columns=columns, quoted=False, ragged=True)
    source, target = (_file(dataset, path) for path in entry[:2])
    if isinstance(dataset, registry.PlainTextDataset):
        return Source(format="parallel", source=source, target=target)
    if isinstance(dataset, registry.WMTAdditionDataset):
        raise NamesakeError(
            f"`{key}`: {name} mixes SGML and plain text. Write each side with "
            f"`sacrebleu -t {name} -l {pair} --echo src` and `--echo ref`, "
            "and give them as `source` and `target`."
        )
    return Source(format="sgml", source=source, target=target, unescape=False)


def _file(dataset: Any, path: str) -> File:
    """sacreBLEU unpacks a set's downloads into one folder, so only their names tell which has the path."""
    files = [File(url=url, md5=md5) for url, md5 in zip(dataset.data, dataset.md5, strict=True)]
    for file in files:
        if path.endswith(f".{file.download_name()}") and not is_archive(file.download_name()):
            return file
    folder = PurePosixPath(path).parts[0]
    archive = next((file for file in files if file.download_name().startswith(f"{folder}.")), files[0])
    return archive.model_copy(update={"member": path})


def check_mtdata_id(key: str, name: str) -> None:
    """The index takes too long to load for a check before every job."""
    if len(name.split("-")) != ID_PARTS:
        raise NamesakeError(
            f"`{key}`: write the id as Group-name-version-language-language. `mtdata list -id` has them."
        )
    if not find_spec("mtdata"):
        raise NamesakeError(f"`{key}` needs mtdata. Run: pip install mtdata")


def find_entry(name: str) -> Any:
    log.info("Loading mtdata's index")
    from mtdata.index import INDEX

    entries = {str(entry.did): entry for entry in INDEX.get_entries()}
    if name not in entries:
        group = [other for other in entries if other.lower().startswith(name[:8].lower())]
        nearest = ", ".join(get_close_matches(name, group, cutoff=0)) or "none"
        raise NamesakeError(f"mtdata has no data set {name}. Mend the id; the nearest are: {nearest}.")
    return entries[name]


def write_entry(entry: Any, languages: Languages, cache: Path, output: str | Path) -> None:
    """Write a JSON `[source, target]` for each pair."""
    units = track(_units(entry, languages.both(), cache), str(entry.did), "pairs")
    write_records(output, ((unit.source, unit.target) for unit in units))


def _units(entry: Any, languages: LanguagePair, cache: Path) -> Iterator[Unit]:
    first, second = map(str, entry.did.langs)
    if (forward := is_forward(first, second, languages)) is None:
        raise other_languages(entry.did, [first, second], languages)
    urls = [entry.url] if isinstance(entry.url, str) else list(entry.url)
    members = entry.in_paths or [None]
    layout = _layout(entry, languages if forward else languages[::-1], len(urls) * len(members))
    files = [InputFile(obtain(File(url=url), cache), member) for url in urls for member in members]
    format = FORMATS[str(layout.format)]
    if len(format.files) == 2:
        yield from format.read(files if forward else files[::-1], languages, layout)
    else:
        for file in files:
            yield from format.read([file], languages, layout)


def _layout(entry: Any, order: tuple[str, str], files: int) -> Layout:
    kind = (entry.in_ext or entry.ext).partition(".")[0]
    if kind in ("txt", "raw") and files == 2:
        return Layout(format="parallel")
    if kind == "sgm" and files == 2:
        return Layout(format="sgml", unescape=True)
    if kind == "tsv" and files == 1:
        places = zip(order, entry.cols or (0, 1), strict=True)
        columns: dict[str, Column] = {code: place + 1 for code, place in places}
        return Layout(format="tsv", columns=columns, quoted=False, ragged=True)
    if kind in ("tmx", "wmt21xml"):
        return Layout(format="tmx" if kind == "tmx" else "wmt-xml")
    raise NamesakeError(
        f"{entry.did} is stored in a way that only mtdata reads ({kind}). "
        "Fetch it with `mtdata get`, and give the two files as `source` and `target`."
    )
