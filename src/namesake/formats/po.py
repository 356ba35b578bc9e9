"""gettext catalogs and templates. Only the entries that change are written anew."""

import codecs
import gettext
import re
from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from babel import UnknownLocaleError
from babel.messages.plurals import get_plural
from translate.lang.factory import getlanguage
from translate.storage.poparser import PoParseError
from translate.storage.pypo import pofile, pounit

from namesake.errors import NamesakeError
from namesake.formats.po_formats import directives, format_names, may_stand_for, with_quotes_escaped
from namesake.formats.reading import decode, read_bytes
from namesake.formats.units import DeclaredLanguages, Rejected, Unit
from namesake.text.languages import base_language, language_named

_CHARSET = re.compile(rb'(?:^|(?<=\r))[ \t]*"Content-Type:[^"\r\n]*charset= *([\w.:-]+)', re.MULTILINE)
_VALID_LINE = re.compile(r'|#.*|(?:msgctxt|msgid|msgid_plural|msgstr(?:\[\d+\])?)?\s*"(?:[^"\\]|\\.)*"')
_MSGID = re.compile(r'msgid\s*"')
_PLURAL_FORMS = re.compile(r"nplurals\s*=\s*([1-9]\d?)\s*;\s*plural\s*=([^;]+)")
_UNSET_LANGUAGES = ("", "LANGUAGE", "LL", "ll_CC")


class Plurals(NamedTuple):
    forms: int
    form_for: Callable[[int], int]


class PoDocument:
    def __init__(self, path: str | Path, content: bytes | None = None) -> None:
        self.path = path
        raw = read_bytes(path) if content is None else content
        self.newline = "\r\n" if b"\r\n" in raw else "\n"
        self.lines = re.split(r"\r*\n|\r", decode(raw, path, self._charset(raw)))
        self.catalog = self._parse()
        self.header: dict[str, str] = self.catalog.parseheader()
        self.header_line = header.line_number if (header := self.catalog.header()) else 1
        self.header_changes: dict[str, str] = {}
        if not ((charset := _CHARSET.search(raw)) and charset[1].upper() == b"UTF-8"):
            self.header_changes["Content-Type"] = "text/plain; charset=UTF-8"
        if not self.catalog.header():
            self.header_changes["Content-Transfer-Encoding"] = "8bit"
        self.changed: list[pounit] = []

    def languages(self) -> list[DeclaredLanguages]:
        source, target = self._language("X-Source-Language"), self._language("Language")
        return [DeclaredLanguages(self.header_line, source, target)]

    def untranslated(self, target_language: str) -> Iterator[Unit]:
        entries = [entry for entry in self.catalog.unit_iter() if str(entry.source)]
        plurals = self._complete_header(entries, target_language)
        for entry in entries:
            targets = strings_of(entry.target)
            sources = _sources_by_form(entry, plurals) if entry.hasplural() else [entry.source]
            empty = [form for form in range(len(sources)) if not any(targets[form : form + 1])]
            if empty:
                texts = [sources[form] for form in empty]
                name = f'"{shortened(str(entry.source))}"'
                yield Unit(entry.line_number or 1, name, texts, partial(self._fill, entry, empty, sources))

    def content(self) -> bytes:
        changed = {entry.line_number: str(entry) for entry in self.changed}
        blocks = list(self._blocks(self.catalog))
        new_header = ""
        if self.header_changes:
            header = self.catalog.updateheader(add=True, **self.header_changes)
            if header.line_number:
                changed[self.header_line] = str(header)
            else:
                new_header = f"{header}\n"
        lines: list[str] = []
        for start, block in blocks:
            if start in changed:
                last = max(index for index, line in enumerate(block) if line.strip())
                block = [changed[start].removesuffix("\n"), *block[last + 1 :]]
            lines += block
        return (new_header + "\n".join(lines)).replace("\n", self.newline).encode()

    def _fill(self, entry: pounit, forms: list[int], sources: list[str], translations: list[str]) -> None:
        # translate-toolkit reads `\a` as `a` and `\033` as `033`.
        if rare := set(re.findall(r"\\(.)", "".join(entry.msgid + entry.msgid_plural))) - set('nrt"\\'):
            raise Rejected(f"the escape \\{min(rare)} is not supported")
        formats = _formats(entry)
        filled = {}
        for form, translation in zip(forms, translations, strict=True):
            if directives(translation, formats) != directives(sources[form], formats):
                raise Rejected("the translation changed its format directives")
            filled[form] = entry.quote(with_quotes_escaped(translation, sources[form], formats))
        if isinstance(entry.msgstr, dict):
            kept = {form: lines for form, lines in entry.msgstr.items() if set(lines) != {'""'}}
            entry.msgstr = kept | filled
        else:
            entry.msgstr = filled[0]
        entry.markfuzzy()
        self.changed.append(entry)

    def _complete_header(self, entries: list[pounit], target_language: str) -> Plurals:
        """Note what the header lacks, as a template's does, and return the plural rule that will hold."""
        language = self._language("Language")
        if not language:
            self.header_changes["Language"] = target_language.replace("-", "_")
        rule = self.header.get("Plural-Forms", "")
        has_plurals = any(entry.hasplural() for entry in entries)
        is_template = not language and not any(any(strings_of(entry.target)) for entry in entries)
        if not rule or "INTEGER" in rule or is_template:
            usual = usual_plural_forms(language or target_language) if rule or has_plurals else None
            if usual:
                rule = self.header_changes["Plural-Forms"] = usual
        if not has_plurals:
            return Plurals(1, lambda count: 0)
        try:
            if parts := _PLURAL_FORMS.search(rule):
                return Plurals(int(parts[1]), gettext.c2py(parts[2]))
        except ValueError:
            pass
        raise NamesakeError(
            f"{self.path}, line {self.header_line}: the header has no valid Plural-Forms. "
            'Write one such as "Plural-Forms: nplurals=2; plural=(n != 1);\\n".'
        )

    def _language(self, field: str) -> str | None:
        return header_language(self.header, field)

    def _charset(self, raw: bytes) -> str:
        declared = _CHARSET.search(raw)
        if not declared or declared[1] == b"CHARSET" or raw.startswith(codecs.BOM_UTF8):
            return "UTF-8"
        charset = declared[1].decode()
        try:
            "".encode(charset)
        except LookupError:
            line = raw.count(b"\n", 0, declared.start()) + 1
            raise NamesakeError(
                f"{self.path}, line {line}: unknown charset {charset}. Declare UTF-8, and save it so."
            ) from None
        return charset

    def _parse(self) -> pofile:
        """The catalog, after the checks that translate-toolkit leaves out."""
        lines = [line.strip(" \t") for line in self.lines]
        for number, line in enumerate(lines, 1):
            if not _VALID_LINE.fullmatch(line):
                raise self._malformed(number)
        catalog = pofile(noheader=True)
        # The text is UTF-8 by now, whatever the header says.
        text = _CHARSET.sub(
            lambda found: found[0].removesuffix(found[1]) + b"UTF-8", "\n".join(lines).encode(), count=1
        )
        try:
            catalog.parse(BytesIO(text))
        except PoParseError as error:
            raise self._malformed(error.parse_state.lineno) from None
        complete = {entry.line_number for entry in catalog.units if entry.msgstr}
        for start, block in self._blocks(catalog):
            msgids = [number for number, line in enumerate(block, start) if _MSGID.match(line.lstrip())]
            if len(msgids) > (start in complete):
                raise NamesakeError(f'{self.path}, line {msgids[-1]}: no msgstr follows. Add msgstr "".')
        return catalog

    def _blocks(self, catalog: pofile) -> Iterator[tuple[int, list[str]]]:
        """The file's lines, cut where each entry starts."""
        starts = sorted({1, *(entry.line_number or 1 for entry in catalog.units)})
        for start, end in zip(starts, [*starts[1:], len(self.lines) + 1], strict=True):
            yield start, self.lines[start - 1 : end - 1]

    def _malformed(self, line: int) -> NamesakeError:
        return NamesakeError(
            f"{self.path}, line {line}: not valid PO. Check the keywords and quotation marks of this entry."
        )


def header_language(header: dict[str, str], field: str) -> str | None:
    value = header.get(field, "")
    if value in _UNSET_LANGUAGES:
        return None
    return (language_named(value) or value) if len(value) > 3 else value


def usual_plural_forms(language: str) -> str | None:
    """gettext's customary rule, or else the one from the locale data."""
    customary = getlanguage(language.replace("-", "_"))
    if customary.nplurals:
        return f"nplurals={customary.nplurals}; plural={customary.pluralequation};"
    try:
        return str(get_plural(base_language(language)))
    except (UnknownLocaleError, ValueError):
        return None


def _sources_by_form(entry: pounit, plurals: Plurals) -> list[str]:
    singular, plural = strings_of(entry.source)
    formats = _formats(entry)
    one = plurals.form_for(1)
    # Russian uses the form for 1 for 21 too, so it cannot do without the number.
    if any(plurals.form_for(count) == one for count in range(2, 102)):
        fits = plurals.forms > 1 and directives(singular, formats) == directives(plural, formats)
    else:
        fits = may_stand_for(singular, plural, formats)
    return [singular if fits and form == one else plural for form in range(plurals.forms)]


def strings_of(text: str) -> list[str]:
    """Every form of translate-toolkit's multistring."""
    return [str(form) for form in getattr(text, "strings", [text])]


def _formats(entry: pounit) -> list[str]:
    return format_names(re.findall(r"[^#,\s]+", " ".join(entry.typecomments)))


def shortened(text: str) -> str:
    words = " ".join(text.split())
    return words if len(words) <= 40 else words[:39] + "…"
