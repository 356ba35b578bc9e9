"""Messages in JSON: i18next's and the like, FormatJS's, Flutter's ARB, and a browser extension's."""

import json
import re
from functools import cached_property

from namesake.formats.entries import Entry, FileText, Form
from namesake.formats.json_syntax import member, parse_json
from namesake.formats.keyed import KeyedDocument
from namesake.formats.slots import Slot
from namesake.formats.units import DeclaredLanguages
from namesake.text.languages import is_language_code
from namesake.text.plurals import CATEGORIES

# A message may be an object, with its text under one of the first keys and notes under the others.
_TEXT_KEYS = ("defaultMessage", "message", "string", "translation")
_NOTE_KEYS = {"description", "placeholders", "id", "developer_comment", "context", "notes", "meaning"}
_NOTE_KEYS |= {"file", "start", "end", "line", "col", "origin", "comments", "character_limit", "hash"}
_METADATA = re.compile(r"@.*|\$schema|//.*|_+comment.*", re.DOTALL)
_LANGUAGE_KEY = re.compile(r'"([a-z]{2}(?:[-_]\w+)?)"')
# Codes of languages that more often name a group of messages.
_WORDS = ("to", "no", "id", "in", "as", "os", "my", "or", "is", "be")
_FORM = re.compile(rf"(.*_|)({'|'.join(CATEGORIES)})", re.DOTALL)
_ICU = re.compile(r"(?<!\{)\{\s*+\w++\s*+,\s*+(?:plural|select|selectordinal|number|date|time)\s*+[,}]")


class JsonDocument(KeyedDocument):
    separator = ","

    def parse(self, file: FileText) -> Entry:
        root = parse_json(file)
        if root.children is None:
            raise file.mistake(root.start, "no messages are here. Give an object of keys and texts.")
        if file is self.source:
            self._text_key = _text_key(root)
            # Flutter takes an apostrophe for itself, unless the project has turned ICU's quoting on.
            self._has_plain_apostrophes = _is_arb(file) and not re.search(r"''|'[{}]'", file.text)
        for entry in root.children:
            if self._text_key and (text := member(entry, self._text_key)):
                name = member(entry, "id") if root.is_whole else None
                entry.name = (name and name.text) or entry.name
                entry.text, entry.value, entry.children = text.text, text.value, None
        root.is_whole &= not self._text_key
        _mark(root, file, _dialects(root, file, self._text_key))
        if _language_key(root, file):
            root.children[0].name = ""
        for _, entry in root.messages() if self._has_plain_apostrophes else ():
            entry.text = re.sub(r"'(?=[{}#'])|(?<=')'", "''", entry.text or "")
        return root

    def spell(self, translation: str, slot: Slot) -> str:
        entry = slot.source
        if self._is_compiled and not slot.target and self.source.text[entry.stop - 1] == "}":
            entry.value = self.source.text.index("{", entry.start + len(entry.name)), entry.stop
        text = translation.replace("''", "'") if self._has_plain_apostrophes else translation
        return json.dumps(text, ensure_ascii=self._escapes_letters)

    def declared_languages(self) -> list[DeclaredLanguages]:
        target = _locale(self.target_root, self.target) if self.target and self.target_root else None
        return [DeclaredLanguages(None, _locale(self.source_root, self.source), target)]

    def finished(self, text: str) -> str:
        if self.target or not (old := _locale(self.source_root, self.source)):
            return text
        if _language_key(self.source_root, self.source):
            return text.replace(f'"{old}"', json.dumps(self.language), 1)
        new = json.dumps(self.language.replace("-", "_"))
        return re.sub(r'("@@locale"\s*:\s*)"[^"]*"', lambda found: found[1] + new, text, count=1)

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


def _is_arb(file: FileText) -> bool:
    return (file.file.member or file.file.path.name).lower().endswith(".arb") or '"@@locale"' in file.text


def _locale(root: Entry, file: FileText) -> str | None:
    entry = member(root, "@@locale")
    return file.text[slice(*entry.value)].strip('"') if entry else _language_key(root, file)


def _language_key(root: Entry, file: FileText) -> str | None:
    """The `de` of a file that is `{"de": {...}}`, as Rails and its relatives write it."""
    only = root.children[0] if root.children and len(root.children) == 1 else None
    key = only and only.children is not None and _LANGUAGE_KEY.match(file.text, only.start)
    return key[1] if key and is_language_code(key[1]) and key[1] not in _WORDS else None


def _text_key(root: Entry) -> str | None:
    """The key under which every message of the file has its text, if they are objects."""
    entries = [entry for entry in root.children or () if not _METADATA.fullmatch(entry.name)]
    shapes = {frozenset(child.name for child in entry.children or ()) - _NOTE_KEYS for entry in entries}
    key = next((key for key in _TEXT_KEYS if shapes and all(key in shape for shape in shapes)), None)
    if not key or any((text := member(entry, key)) and text.text is None for entry in entries):
        return None
    is_bare = all(len(shape) == 1 for shape in shapes)
    return key if is_bare or key == "defaultMessage" or (key == "message" and _is_extension(root)) else None


def _is_extension(root: Entry) -> bool:
    return any(member(entry, "placeholders") for entry in root.children or ())


def _dialects(root: Entry, file: FileText, text_key: str | None) -> tuple[str, ...]:
    texts = "\n".join(entry.text or "" for _, entry in root.messages())
    if _is_arb(file) or text_key == "defaultMessage" or _ICU.search(texts):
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
