"""The data sets of sacreBLEU and mtdata. Those say where a set is; Namesake fetches and reads it."""

from collections.abc import Iterator
from difflib import get_close_matches
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from typing import Any

from namesake.config.corpus import Column, File, Languages, Layout, Source
from namesake.config.loading import check_choice
from namesake.corpus.download import obtain
from namesake.errors import NamesakeError
from namesake.formats.archives import InputFile, is_archive
from namesake.formats.directions import is_forward, other_languages
from namesake.formats.registry import FORMATS
from namesake.formats.units import LanguagePair, Unit
from namesake.progress import log, track
from namesake.text.files import write_records
from namesake.text.languages import same_language

ID_PARTS = 5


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
