"""gettext catalogs: one PO or MO file, or all those in a wheel or another zip archive."""

import re
import struct
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any
from zipfile import BadZipFile, ZipFile

from babel.core import get_global
from translate.storage import mo, po

from namesake.config.corpus import Languages, Layout
from namesake.corpus.archives import CorpusFile
from namesake.corpus.formats.sides import is_forward
from namesake.corpus.pairs import Pair
from namesake.errors import NamesakeError
from namesake.formats.po import PoDocument, header_language
from namesake.text.languages import base_language, same_language

SYMBOLIC_ID = re.compile(r"[\w.-]*_[\w.-]*")
# Catalogs with symbolic ids give the English text in a comment.
DEFAULT_TEXT = re.compile(r'^Default: "(.*)"$', re.MULTILINE)


def read_po(file: CorpusFile, languages: Languages, layout: Layout) -> Iterator[Pair]:
    return _catalog_pairs(PoDocument(str(file), file.content()).catalog, file, languages)


def read_mo(file: CorpusFile, languages: Languages, layout: Layout) -> Iterator[Pair]:
    return _catalog_pairs(_parse(file.content(), str(file), compiled=True), file, languages)


def _catalog_pairs(catalog: Any, file: CorpusFile, languages: Languages) -> Iterator[Pair]:
    header = catalog.parseheader()
    ids, translations = (
        header_language(header, "X-Source-Language") or "en",
        header_language(header, "Language"),
    )
    if (forward := is_forward(ids, translations, languages)) is None:
        raise NamesakeError(
            f"{file} translates {ids} to {translations or 'an unnamed language'}, but the experiment has "
            f"{languages.source} and {languages.target}. Mend `languages`, or the header's `Language`. "
            "If the ids are not English, name their language in the header as `X-Source-Language`."
        )
    for original, translation in _messages(catalog):
        yield Pair(original, translation) if forward else Pair(translation, original)


def read_archive(file: CorpusFile, languages: Languages, layout: Layout) -> Iterator[Pair]:
    if file.member:
        raise NamesakeError(f"{file}: the format `gettext` finds the catalogs itself. Remove `member`.")
    from_english = same_language(languages.source, "en")
    if not from_english and not same_language(languages.target, "en"):
        raise NamesakeError(f"{file}: gettext catalogs pair a language with English. Make one side `en`.")
    try:
        with ZipFile(file.path) as archive:
            members = _catalogs(archive.namelist(), languages.target if from_english else languages.source)
            for member in members:
                inner = CorpusFile(file.path, member)
                for english, other in _messages(
                    _parse(inner.content(), str(inner), compiled=member.endswith(".mo"))
                ):
                    yield Pair(english, other) if from_english else Pair(other, english)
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


def _parse(content: bytes, name: str, *, compiled: bool) -> Any:
    try:
        return (mo.mofile if compiled else po.pofile).parsestring(content)
    except (ValueError, LookupError, struct.error) as error:
        raise NamesakeError(f"{name} is not a valid catalog: {error}.") from None


def _messages(catalog: Any) -> Iterator[tuple[str, str]]:
    for unit in catalog.units:
        if unit.isheader() or not unit.istranslated() or unit.isfuzzy() or unit.isobsolete():
            continue
        ids, translations = _forms(unit.source), _forms(unit.target)
        if default := DEFAULT_TEXT.search(unit.getnotes("developer")):
            ids = [default[1].replace('\\"', '"')]
        # With one form only, a translation stands for the plural.
        pairs = [(ids[0], translations[0])] if len(translations) > 1 and len(ids) > 1 else []
        for english, other in [*pairs, (ids[-1], translations[-1])]:
            if not SYMBOLIC_ID.fullmatch(english):
                yield " ".join(english.split("\n")), " ".join(other.split("\n"))


def _forms(message: Any) -> list[str]:
    return [str(form) for form in getattr(message, "strings", [message])]
