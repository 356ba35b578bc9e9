"""gettext catalogs and templates. Filling one changes only the empty strings, their flags and the header."""

import codecs
import gettext
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache, partial
from typing import Self

from namesake.errors import NamesakeError
from namesake.formats.archives import InputFile, decode, is_utf8
from namesake.formats.directions import agreed_languages
from namesake.formats.entries import Edit, edited
from namesake.formats.po_merging import merging_edits
from namesake.formats.po_syntax import Entry, parse, statement
from namesake.formats.units import (
    DeclaredLanguages,
    Gap,
    LanguagePair,
    PluralForm,
    Rejected,
    State,
    Unit,
    shortened,
)
from namesake.text.languages import base_language, language_named

_CHARSET = re.compile(r"charset= *([\w.:-]+)")
_DEFAULT_TEXT = re.compile(r'#\. ?Default: "(.*)"\s*')
_UNSET_LANGUAGES = ("", "LANGUAGE", "LL", "ll_CC")
Counts = list[frozenset[int]]

TWO_FORMS = "nplurals=2; plural=(n != 1);"
_RULE = re.compile(r"nplurals\s*=\s*([1-9]\d?)\s*;\s*plural\s*=([^;]+)")
# A rule repeats itself within this many counts, but for exact millions.
_COUNTS = range(202)
# Catalogs in these languages have two forms, where the locale data adds one for millions or for two.
_CUSTOMARY = {
    **dict.fromkeys(("ca", "es", "he", "it"), TWO_FORMS),
    **dict.fromkeys(("fr", "oc", "pt"), "nplurals=2; plural=(n > 1);"),
}


class PoDocument:
    def __init__(self, file: InputFile) -> None:
        self.file = file
        self.raw = file.content()
        self._charset = self._declared_charset(self.raw)
        self.text = self._first_text = _with_line_feeds(decode(self.raw, file, self._charset))
        self._index()

    def _index(self) -> None:
        self._all = list(parse(self.text, self.file, self._charset))
        self.entries = [entry for entry in self._all if entry.text("msgid")]
        self.header_entry = next((entry for entry in self._all if entry.is_header), None)
        self.header_line = self.header_entry.line if self.header_entry else 1
        self.header = _fields(self.header_entry)
        self._new_fields: dict[str, str] = {}
        self._edits: list[Edit] = []

    def declared_languages(self) -> list[DeclaredLanguages]:
        return [DeclaredLanguages(self.header_line, *header_languages(self.header))]

    def languages(self, given: LanguagePair | None) -> LanguagePair:
        return agreed_languages(self.file, self.declared_languages(), given, usual_source="en")

    def units(self, languages: LanguagePair) -> Iterator[Unit]:
        rule = self.header.get("Plural-Forms")
        # A rule may also choose a form that it does not declare.
        is_broken = rule is not None and sum(map(len, counts_by_form(rule) or [])) < len(_COUNTS)
        counts = plural_counts_of(self.header, languages[1])
        for entry in self.entries:
            unit = _with_default_text(unit_of(entry, counts), entry)
            if is_broken and unit.forms:
                unit = unit._replace(forms=(unit.forms[0]._replace(misfit="no rule"), *unit.forms[1:]))
            yield unit

    def gaps(self, target_language: str) -> Iterator[Gap]:
        counts = self._complete_header(target_language)
        for entry in self.entries:
            unit = unit_of(entry, counts)
            done = {form for form, part in enumerate(entry.msgstrs) if part.text}
            if empty := [form for form in range(len(counts) if unit.forms else 1) if form not in done]:
                named = unit._replace(key=f'"{shortened(unit.source)}"', line=entry.line)
                texts = [unit.plural_source or unit.source] * len(empty)
                forms = [unit.forms[form] for form in empty] if unit.forms else []
                yield Gap(named, texts, partial(self._fill, entry, empty), forms)

    def merge(self, other: Self) -> None:
        self.text = self._edited(merging_edits(self.text, self._all, other.text, other.entries))
        self._index()

    def content(self) -> bytes:
        if not self._edits and self.text == self._first_text:
            return self.raw
        mark = codecs.BOM_UTF8 if self.raw.startswith(codecs.BOM_UTF8) else b""
        return mark + self._edited([*self._header_edits(), *self._edits]).encode()

    def _edited(self, edits: Iterable[Edit]) -> str:
        newline = "\r\n" if "\r\n" in self.text else "\n"
        return edited(self.text, [(start, end, text.replace("\n", newline)) for start, end, text in edits])

    def _fill(self, entry: Entry, forms: list[int], translations: list[str]) -> None:
        msgid, first, last = entry.keywords["msgid"], entry.msgstrs[0], entry.msgstrs[-1]
        # Nothing would keep a control character from being lost in the model.
        if rare := set(re.findall(r"\\(.)", self.text[msgid.start : first.start])) - set('nrt"\\'):
            raise Rejected(f"the escape \\{min(rare)} is not supported")
        written = {
            form: self.text[part.start : part.end].replace("\r\n", "\n")
            for form, part in enumerate(entry.msgstrs)
            if part.text
        }
        for form, translation in zip(forms, translations, strict=True):
            keyword = f"msgstr[{form}]" if "msgid_plural" in entry.keywords else "msgstr"
            written[form] = statement(keyword, translation)
        self._edits.append((first.start, last.end, "\n".join(written[form] for form in sorted(written))))
        if "fuzzy" not in entry.flags:
            self._edits.append(_fuzzy_flag(entry))

    def _complete_header(self, target_language: str) -> Counts:
        """Note what the header lacks, as a template's does, and return the plural rule that will hold."""
        declared = _CHARSET.search(self.header.get("Content-Type", ""))
        if not (declared and declared[1].upper() == "UTF-8"):
            self._new_fields["Content-Type"] = "text/plain; charset=UTF-8"
        if not self.header_entry:
            self._new_fields["Content-Transfer-Encoding"] = "8bit"
        if not (language := header_languages(self.header)[1]):
            self._new_fields["Language"] = target_language.replace("-", "_")
        rule = self.header.get("Plural-Forms", "")
        has_plurals = any("msgid_plural" in entry.keywords for entry in self.entries)
        is_template = not language and not any(part.text for entry in self.entries for part in entry.msgstrs)
        is_wanting = ("INTEGER" in rule or is_template) if rule else has_plurals
        if is_wanting and (usual := usual_rule(language or target_language)):
            rule = self._new_fields["Plural-Forms"] = usual
        counts = counts_by_form(rule)
        if has_plurals and not counts:
            raise NamesakeError(
                f"{self.file}, line {self.header_line}: the header has no valid Plural-Forms. "
                f'Write one such as "Plural-Forms: {TWO_FORMS}\\n".'
            )
        return counts or []

    def _header_edits(self) -> Iterator[Edit]:
        if not self._new_fields:
            return
        old = self.header_entry.msgstrs[0] if self.header_entry else None
        lines = {
            line.partition(":")[0].strip(): line for line in (old.text if old else "").split("\n") if line
        }
        lines |= {name: f"{name}: {value}" for name, value in self._new_fields.items()}
        msgstr = statement("msgstr", "".join(f"{line}\n" for line in lines.values()), wrap=False)
        yield (old.start, old.end, msgstr) if old else (0, 0, f'msgid ""\n{msgstr}\n\n')

    def _declared_charset(self, raw: bytes) -> str:
        header = None
        if not raw.startswith(codecs.BOM_UTF8):
            # Any byte is Latin-1. What is malformed is reported once the file has been decoded.
            with suppress(NamesakeError):
                entries = parse(_with_line_feeds(raw.decode("latin-1")), self.file, "latin-1")
                header = next((entry for entry in entries if entry.is_header), None)
        declared = _CHARSET.search(_fields(header).get("Content-Type", ""))
        if not (header and declared) or declared[1] == "CHARSET":
            return "UTF-8"
        try:
            "".encode(declared[1])
        except LookupError:
            raise NamesakeError(
                f"{self.file}, line {header.msgstrs[0].line}: unknown charset {declared[1]}. "
                "Declare UTF-8, and save it so."
            ) from None
        if codecs.lookup(declared[1]).name != "utf-8" and not raw.isascii() and is_utf8(raw):
            raise NamesakeError(
                f"{self.file}, line {header.msgstrs[0].line}: the header says {declared[1]}, but the file is "
                "UTF-8. Write charset=UTF-8 there."
            )
        return declared[1]


def header_languages(header: Mapping[str, str]) -> tuple[str | None, str | None]:
    def code(value: str) -> str | None:
        if value in _UNSET_LANGUAGES:
            return None
        if value == "C":  # The locale of untranslated messages.
            return "en"
        return (language_named(value) or value) if len(value) > 3 else value

    # KDE and Qt call the language of the ids by the name of the default locale.
    source = header.get("X-Source-Language", "")
    return "en" if source.partition(".")[0] in ("C", "POSIX") else code(source), code(
        header.get("Language", "")
    )


def unit_of(entry: Entry, counts: Counts) -> Unit:
    source, context, flags = entry.keywords["msgid"].text, entry.text("msgctxt"), entry.flags
    first, plural = entry.msgstrs[0], entry.text("msgid_plural")
    state: State = "unreviewed" if "fuzzy" in flags else "translated" if first.text else "untranslated"
    key = (f'msgctxt "{shortened(context)}", ' if context else "") + f'msgid "{shortened(source)}"'
    dialects = ("gettext", *(flag for flag in flags if flag.endswith("-format")))
    forms = () if plural is None else tuple(_forms(entry, counts))
    return Unit(source, first.text, state, key, first.line, dialects, plural, forms)


def default_text(entry: Entry) -> str | None:
    """Catalogs with symbolic ids give the English text in a comment."""
    found = (_DEFAULT_TEXT.fullmatch(comment.text) for comment in entry.comments)
    return next((default[1].replace('\\"', '"') for default in found if default), None)


def _with_default_text(unit: Unit, entry: Entry) -> Unit:
    """What gettext asks of a translation, it asks by the id, so that dialect does not hold."""
    if unit.forms or not (text := default_text(entry)):
        return unit
    return unit._replace(source=text, dialects=unit.dialects[1:])


def _forms(entry: Entry, counts: Counts) -> Iterator[PluralForm]:
    for index, part in enumerate(entry.msgstrs):
        if index < len(counts):
            yield PluralForm(part.text, counts[index], part.line)
        else:
            yield PluralForm(part.text, line=part.line, misfit="surplus" if counts else None)
    for its_counts in counts[len(entry.msgstrs) :]:
        yield PluralForm("", its_counts, entry.msgstrs[-1].line, "missing")


def _fuzzy_flag(entry: Entry) -> Edit:
    """The edit that puts it first among the flags, or else above the previous source and the keywords."""
    if flags := [comment for comment in entry.comments if comment.text.startswith("#,")]:
        return flags[-1].start, flags[-1].start + 2, "#, fuzzy,"
    previous = [comment for comment in entry.comments if comment.text.startswith("#|")]
    start = next(iter(previous or entry.keywords.values())).start
    return start, start, "#, fuzzy\n"


def _fields(header: Entry | None) -> dict[str, str]:
    lines = (line.partition(":") for line in (header.msgstrs[0].text if header else "").split("\n"))
    return {name.strip(): value.strip() for name, _, value in lines}


def _with_line_feeds(text: str) -> str:
    return re.sub(r"\r++(\n)?", lambda end: "\r\n" if end[1] else "\n" * len(end[0]), text)


def plural_counts_of(header: Mapping[str, str], language: str) -> Counts:
    """By the header's rule, or else by the language's usual one."""
    return (
        counts_by_form(header.get("Plural-Forms")) or counts_by_form(usual_rule(language) or TWO_FORMS) or []
    )


@lru_cache(256)
def counts_by_form(rule: str | None) -> Counts | None:
    """For the value of `Plural-Forms`; None if it is no valid rule."""
    if not (parts := _RULE.search(rule or "")):
        return None
    try:
        forms = list(map(gettext.c2py(parts[2]), _COUNTS))
    except (ValueError, ArithmeticError):
        return None
    return [frozenset(count for count in _COUNTS if forms[count] == form) for form in range(int(parts[1]))]


def usual_rule(language: str) -> str | None:
    from babel import UnknownLocaleError
    from babel.messages.plurals import get_plural  # Slow to import, and most catalogs have their own rule.

    try:
        return _CUSTOMARY.get(base_language(language)) or str(get_plural(base_language(language)))
    except (UnknownLocaleError, ValueError):
        return None
