"""gettext's compiled catalogs, which have neither lines nor flags."""

import struct
from collections.abc import Iterator

import polib

from namesake.errors import NamesakeError
from namesake.formats.archives import InputFile
from namesake.formats.directions import agreed_languages
from namesake.formats.po import header_languages, plural_counts_of, unit_of
from namesake.formats.po_syntax import Entry, Part
from namesake.formats.units import DeclaredLanguages, LanguagePair, Unit


class MoDocument:
    def __init__(self, file: InputFile) -> None:
        self.file = file
        try:
            catalog = polib.mofile(file.content())
        except (OSError, ValueError, LookupError, struct.error) as error:
            raise NamesakeError(f"{file} is not a valid catalog: {error}.") from None
        self.header: dict[str, str] = catalog.metadata
        self.entries = [_entry(entry) for entry in catalog if entry.msgid]

    def declared_languages(self) -> list[DeclaredLanguages]:
        return [DeclaredLanguages(None, *header_languages(self.header))]

    def languages(self, given: LanguagePair | None) -> LanguagePair:
        return agreed_languages(self.file, self.declared_languages(), given, usual_source="en")

    def units(self, languages: LanguagePair) -> Iterator[Unit]:
        counts = plural_counts_of(self.header, languages[1])
        return (unit_of(entry, counts) for entry in self.entries)


def _entry(compiled: polib.MOEntry) -> Entry:
    texts = {"msgctxt": compiled.msgctxt, "msgid": compiled.msgid, "msgid_plural": compiled.msgid_plural}
    keywords = {keyword: Part(text, 0, 0, 0) for keyword, text in texts.items() if text}
    translations = compiled.msgstr_plural.values() or [compiled.msgstr]
    return Entry([], keywords, [Part(text, 0, 0, 0) for text in translations])
