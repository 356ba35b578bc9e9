"""Messages in JSON: i18next's and the like, FormatJS's, Flutter's ARB, and a browser extension's."""

import json
import re
from collections.abc import Iterator
from functools import cached_property

from namesake.formats.entries import Entry, FileText, Form
from namesake.formats.json_syntax import member, parse_json
from namesake.formats.keyed import KeyedDocument
from namesake.formats.slots import Slot
from namesake.formats.units import DeclaredLanguages, Gap
from namesake.text.plurals import CATEGORIES

# A message may be an object, with its text under one of the first keys and notes under the others.
_TEXT_KEYS = ("defaultMessage", "message", "string", "translation")
_NOTE_KEYS = {"description", "placeholders", "id", "developer_comment", "context", "notes", "meaning"}
_NOTE_KEYS |= {"file", "start", "end", "line", "col", "origin", "comments", "character_limit", "hash"}
_METADATA = re.compile(r"@.*|\$schema|//.*|_+comment.*", re.DOTALL)
_FORM = re.compile(rf"(.*_|)({'|'.join(CATEGORIES)})", re.DOTALL)
_ICU = re.compile(r"(?<!\{)\{\s*+\w++\s*+,\s*+(?:plural|select|selectordinal|number|date|time)\s*+[,}]")


class JsonDocument(KeyedDocument):
    separator = ","

    def parse(self, file: FileText) -> Entry:
        root = parse_json(file)
        if root.children is None:
            raise file.mistake(root.start, "no messages are here. Give an object of keys and texts.")
        text_key = _text_key(root)
        for entry in root.children:
            if text_key and (text := member(entry, text_key)):
                name = member(entry, "id") if file.text[root.start] == "[" else None
                entry.name = (name and name.text) or entry.name
                entry.text, entry.value, entry.children = text.text, text.value, None
        root.is_whole &= not text_key
        _mark(root, file, _dialects(root, file, text_key))
        return root

    def spell(self, translation: str, slot: Slot) -> str:
        entry = slot.source
        if self._is_compiled and not slot.target and self.source.text[entry.stop - 1] == "}":
            entry.value = self.source.text.index("{", entry.start + len(entry.name)), entry.stop
        return json.dumps(translation, ensure_ascii=self._escapes_letters)

    def declared_languages(self) -> list[DeclaredLanguages]:
        source, target = (member(root, "@@locale") for root in (self.source_root, self.target_root))
        codes = (self._locale(file, entry) for file, entry in ((self.source, source), (self.target, target)))
        return [DeclaredLanguages(None, *codes)]

    def gaps(self, target_language: str) -> Iterator[Gap]:
        gaps = list(super().gaps(target_language))
        for slot in self.root.children:
            if slot.name == "@@locale" and not self.target:
                slot.spelt = json.dumps(target_language.replace("-", "_"))
        return iter(gaps)

    @staticmethod
    def _locale(file: FileText | None, entry: Entry | None) -> str | None:
        return file.text[slice(*entry.value)].strip('"') if file and entry else None

    @cached_property
    def _is_compiled(self) -> bool:
        """Whether the target has bare texts, as FormatJS's translations do, whatever the source has."""
        if not (self.target and self.target_root):
            return False
        ends = {self.target.text[entry.stop - 1] for _, entry in self.target_root.messages()}
        return ends == {'"'} and self.source.text[self.source_root.start] == "{"

    @cached_property
    def _escapes_letters(self) -> bool:
        text = (self.target or self.source).text
        return text.isascii() and bool(re.search(r"\\u(?!00[0-7])", text))


def _text_key(root: Entry) -> str | None:
    """The key under which every message of the file has its text, if they are objects."""
    entries = [entry for entry in root.children or () if not _METADATA.fullmatch(entry.name)]
    shapes = {frozenset(child.name for child in entry.children or ()) - _NOTE_KEYS for entry in entries}
    key = next((key for key in _TEXT_KEYS if shapes and all(key in shape for shape in shapes)), None)
    is_bare = all(len(shape) == 1 for shape in shapes)
    return key if is_bare or key == "defaultMessage" or (key == "message" and _is_extension(root)) else None


def _is_extension(root: Entry) -> bool:
    return any(member(entry, "placeholders") for entry in root.children or ())


def _dialects(root: Entry, file: FileText, text_key: str | None) -> tuple[str, ...]:
    texts = "\n".join(entry.text or "" for _, entry in root.messages())
    if file.file.path.suffix.lower() == ".arb" or text_key == "defaultMessage" or _ICU.search(texts):
        return ("icu",)
    if text_key == "message" and "{{" not in texts:
        return ("webextension",)
    return ("i18next",) if "{{" in texts else ()


def _mark(group: Entry, file: FileText, dialects: tuple[str, ...]) -> None:
    """Set metadata aside, and find the plural forms: `file_one` and `file_other`, or `one` and `other`."""
    entries = {entry.name: entry for entry in group.children or ()}
    for entry in group.children or ():
        entry.dialects = dialects
        if _METADATA.fullmatch(entry.name):
            entry.text = entry.children = None
        elif entry.children:
            _mark(entry, file, dialects)
        elif (
            entry.text is not None
            and (parts := _FORM.fullmatch(entry.name))
            and _is_plural(parts[1], entries)
        ):
            start = file.text.find(f'{parts[2]}"', entry.start, entry.value[0])
            if start >= 0 and file.text[entry.stop - 1] == '"':
                entry.form = Form(parts[1], parts[2], start, parts[1].endswith("_ordinal_"))


def _is_plural(stem: str, entries: dict[str, Entry]) -> bool:
    """`step_one` is no plural form, nor is a lone `category_other`."""
    if not (other := entries.get(stem + "other")) or not other.text:
        return False
    if not stem and not set(entries) <= set(CATEGORIES):
        return False
    # i18next falls back to the key with no suffix.
    return stem + "one" in entries or ("{count" in other.text and stem[:-1] not in entries)
