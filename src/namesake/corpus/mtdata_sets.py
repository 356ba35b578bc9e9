"""mtdata's data sets. Its index says where they are; Namesake fetches and reads them."""

from collections.abc import Iterator
from difflib import get_close_matches
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from namesake.config.corpus import Column, File, Languages, Layout
from namesake.corpus.download import obtain
from namesake.errors import NamesakeError
from namesake.formats.archives import InputFile
from namesake.formats.directions import is_forward, other_languages
from namesake.formats.registry import FORMATS
from namesake.formats.units import LanguagePair, Unit
from namesake.progress import log, track
from namesake.text.files import write_records

ID_PARTS = 5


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
