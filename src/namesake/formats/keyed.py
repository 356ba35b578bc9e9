"""The formats with one file for each language, whose messages are matched by key."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import groupby
from pathlib import Path

from namesake.errors import NamesakeError
from namesake.formats.archives import InputFile
from namesake.formats.entries import Entry, FileText, edited
from namesake.formats.locale_paths import language_in_path
from namesake.formats.slots import Slot, paired
from namesake.formats.splicing import Splicer
from namesake.formats.units import (
    DeclaredLanguages,
    Gap,
    Held,
    LanguagePair,
    PluralForm,
    Rejected,
    Unit,
    one_line,
)

Named = tuple[tuple[str, ...], Slot]


class PairedFiles(ABC):
    """A source file and its translation, which may not exist yet."""

    @staticmethod
    def encoding_of(raw: bytes) -> str:
        """UTF-8, or UTF-16 as older tools save it. The call serves any text that begins in ASCII."""
        return json.detect_encoding(raw)

    def __init__(self, source: InputFile, target: InputFile | None = None) -> None:
        self.file, self.source = source, FileText(source, self.encoding_of)
        self.target = FileText(target, self.encoding_of) if target else None
        if self.target and not self.target.text.strip():
            self.target = None
        self._paths = source.path / (source.member or ""), target and target.path / (target.member or "")

    @classmethod
    def read(
        cls, source: InputFile, target: InputFile, languages: LanguagePair, layout: object
    ) -> Iterator[Unit]:
        return training_pairs(cls(source, target).units(languages))

    def declared_languages(self) -> list[DeclaredLanguages]:
        return []

    def look_beside(self, target: Path) -> None:  # noqa: B027
        """Set aside what other files translate, in a format whose keys hold for a whole folder."""

    def languages(self, given: LanguagePair | None) -> LanguagePair:
        """A source whose path names no language, as `values/strings.xml`, is taken for English."""
        if given:
            return given
        source, target = (path and language_in_path(path) for path in self._paths)
        for declared in self.declared_languages():
            source, target = declared.source or source, declared.target or target
        if not target:
            raise NamesakeError(f"{self._paths[1]} names no language. Give both, as in --languages en-de.")
        return source or "en", target

    @abstractmethod
    def units(self, languages: LanguagePair) -> Iterable[Unit]: ...


class KeyedDocument(PairedFiles):
    """A format provides `parse` and `spell`. Each plural form is a unit of its own."""

    separator = "\n"

    def __init__(self, source: InputFile, target: InputFile | None = None) -> None:
        super().__init__(source, target)
        self.source_root = self.parse(self.source)
        self.target_root = self.parse(self.target) if self.target else None
        self.root = Slot("", self.source_root, self.target_root)

    @abstractmethod
    def parse(self, file: FileText) -> Entry:
        """The group that holds the file's entries."""

    @abstractmethod
    def spell(self, translation: str, slot: Slot) -> str:
        """What takes the place of the `value` of the slot's target, or else of its source. May reject."""

    def units(self, languages: LanguagePair) -> Iterator[Unit]:
        for path, slot in paired("", self.source_root, self.target_root, languages[1]).walk():
            if slot.is_message and (slot.is_missing or (slot.target and slot.target.text)):
                yield self._unit(path, slot)

    def gaps(self, target_language: str) -> Iterator[Gap]:
        self.language = target_language
        self.root = paired("", self.source_root, self.target_root, target_language)
        for path, members in _filled_together(self.root, ()):
            if missing := [slot for _, slot in members if slot.is_missing]:
                first = missing[0].source
                texts = [slot.source.text or "" for slot in missing]
                unit = Unit(texts[0], "", "untranslated", _key(path), self.source.line(first.start))
                clashes = any(slot.clashes for _, slot in members)
                fill = partial(self._fill, missing, clashes)
                yield Gap(unit._replace(dialects=first.dialects), texts, fill)

    def content(self) -> bytes:
        splicer = Splicer(self.source, self.separator)
        if not self.target:
            return self.source.encoded(self.finished(splicer.new_file(self.root)))
        text = edited(self.target.text, splicer.insertions(self.root, self.target))
        if text == self.target.text:
            return self.target.raw
        self._check_kept(text := self.finished(text))
        return self.target.encoded(text)

    def finished(self, text: str) -> str:
        """The filled file, with whatever else its new entries need."""
        return text

    def _check_kept(self, text: str) -> None:
        """An odd end, such as a last backslash, could make an entry run on into a new one."""
        assert self.target and self.target_root
        filled = self.target.changed(text)
        found = {path: entry.text for path, entry in self.parse(filled).messages()}
        for path, entry in dict(self.target_root.messages()).items():
            if entry.text and found.get(path) != entry.text:
                raise self.target.mistake(entry.start, "nothing can be added after this entry. Mend its end.")

    def _fill(self, slots: list[Slot], clashes: bool, translations: list[str]) -> None:
        if clashes:
            raise Rejected("only one of the two files has a group under this key")
        newlines = (self.target or self.source).with_newlines
        spellings = [self.spell(text, slot) for text, slot in zip(translations, slots, strict=True)]
        for slot, spelt in zip(slots, spellings, strict=True):
            slot.spelt = newlines(spelt).join((slot.target or slot.source).shell)

    def _unit(self, path: tuple[str, ...], slot: Slot) -> Unit:
        source, target = slot.source, slot.target
        text = (target.text if target else None) or ""
        line = self.target.line(target.start) if self.target and target else None
        unit = Unit(
            source.text or "",
            text,
            "translated" if text else "untranslated",
            _key(path),
            line,
            source.dialects,
            source_tags=source.tags,
            target_tags=target.tags if target else {},
        )
        if not slot.category:
            return unit
        other = slot.forms.get("other", source)
        singular = source if source is not other else slot.forms.get("one", other)
        form = PluralForm(text, slot.counts, line, category=slot.category)
        return unit._replace(source=singular.text or "", plural_source=other.text, forms=(form,))


def training_pairs(units: Iterable[Unit]) -> Iterator[Unit]:
    """Of a plural, the forms that every language with a singular has."""
    for unit in units:
        category = unit.forms[0].category if unit.forms else "one"
        if unit.state == "translated" and category in ("one", "other"):
            source = unit.source if category == "one" else unit.plural_source
            sides = (source or "", unit.source_tags), (unit.target, unit.target_tags)
            old, new = (one_line(_with_held_text(*side)) for side in sides)
            yield Unit(old, new)


def _with_held_text(text: str, tags: Mapping[str, Held]) -> str:
    for tag, held in tags.items():
        text = text.replace(tag, held.text)
    return text


def _filled_together(group: Slot, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], list[Named]]]:
    """Each message by itself, but a list or a plural's forms as one, since a part of them is of no use."""
    if group.source.is_whole or group.clashes or not group.children:
        yield path, list(group.walk(path))
        return
    for _, run in groupby(group.children, lambda slot: id(slot.forms if slot.category else slot)):
        first, *others = run
        if form := first.source.form:
            yield (*path, form.stem.rstrip("_")), [(path, slot) for slot in (first, *others)]
        else:
            yield from _filled_together(first, (*path, first.name))


def _key(path: tuple[str, ...]) -> str:
    return f'key "{".".join(filter(None, path))}"'
