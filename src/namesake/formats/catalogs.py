"""gettext catalogs as a corpus: one PO or MO file, or all those in a wheel or another zip archive."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import PurePosixPath
from zipfile import BadZipFile, ZipFile

from babel.core import get_global

from namesake.config.corpus import Layout
from namesake.errors import NamesakeError
from namesake.formats.archives import InputFile
from namesake.formats.directions import is_forward
from namesake.formats.mo import MoDocument
from namesake.formats.po import PoDocument, counts_by_form, default_text, header_languages, unit_of
from namesake.formats.units import LanguagePair, Unit
from namesake.text.languages import base_language, same_language

SYMBOLIC_ID = re.compile(r"[\w.-]*_[\w.-]*")

Catalog = tuple[Mapping[str, str], Iterable[Unit]]


def read(file: InputFile, languages: LanguagePair, layout: Layout) -> Iterator[Unit]:
    header, units = _catalog(file, layout.format == "mo")
    ids, translations = header_languages(header)
    ids = ids or "en"
    if (forward := is_forward(ids, translations, languages)) is None:
        raise NamesakeError(
            f"{file} translates {ids} to {translations or 'an unnamed language'}, but the experiment has "
            f"{languages[0]} and {languages[1]}. Mend `languages`, or the header's `Language`. "
            "If the ids are not English, name their language in the header as `X-Source-Language`."
        )
    return _sentences(units, forward)


def read_archive(file: InputFile, languages: LanguagePair, layout: Layout) -> Iterator[Unit]:
    if file.member:
        raise NamesakeError(f"{file}: the format `gettext` finds the catalogs itself. Remove `member`.")
    from_english = same_language(languages[0], "en")
    if not from_english and not same_language(languages[1], "en"):
        raise NamesakeError(f"{file}: gettext catalogs pair a language with English. Make one side `en`.")
    try:
        with ZipFile(file.path) as archive:
            members = _catalogs(archive.namelist(), languages[1] if from_english else languages[0])
            for member in members:
                _, units = _catalog(InputFile(file.path, member), member.endswith(".mo"))
                yield from _sentences(units, from_english)
    except BadZipFile as error:
        raise NamesakeError(f"{file} is not a wheel or zip archive: {error}.") from None


def _catalogs(names: list[str], language: str) -> list[str]:
    """Each catalog once: from the best locale folder, and as PO where there is also an MO."""
    code, base = language.replace("-", "_"), base_language(language)
    likely = get_global("likely_subtags")
    _, script, region = (likely.get(code) or likely.get(base) or "__").split("_")
    locales = [code, f"{base}_{region}", f"{base}_{script}", base]
    versions = defaultdict(list)
    for path in map(PurePosixPath, names):
        if path.suffix in (".po", ".mo") and path.parent.name == "LC_MESSAGES":
            locale = path.parent.parent
            if locale.name in locales:
                rank = (locales.index(locale.name), path.suffix == ".mo")
                versions[locale.parent, path.stem].append((rank, str(path)))
    return sorted(min(found)[1] for found in versions.values())


def _catalog(file: InputFile, is_compiled: bool) -> Catalog:
    document = MoDocument(file) if is_compiled else PoDocument(file)
    units = []
    counts = counts_by_form(document.header.get("Plural-Forms")) or []
    for entry in document.entries:
        unit = unit_of(entry, counts[: len(entry.msgstrs)])
        if (default := default_text(entry)) is not None:
            unit = unit._replace(source=default, plural_source=None)
        units.append(unit)
    return document.header, units


def _sentences(units: Iterable[Unit], forward: bool) -> Iterator[Unit]:
    for unit in units:
        if unit.state != "translated" or not unit.target:
            continue
        # With one form only, a translation stands for the plural.
        singular = next((form.target for form in unit.forms if 1 in form.counts), unit.target)
        texts = [(unit.source, singular)] if unit.plural_source and len(unit.forms) > 1 else []
        last_form = unit.forms[-1].target if unit.forms else unit.target
        texts.append((unit.plural_source or unit.source, last_form))
        for source, target in texts:
            if not SYMBOLIC_ID.fullmatch(source):
                yield Unit(source.replace("\n", " "), target.replace("\n", " ")).directed(forward)
