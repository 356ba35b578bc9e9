"""Apple's `.strings` files: `"key" = "text";`."""

import re

from namesake.formats.entries import Entry, FileText, line_group
from namesake.formats.keyed import KeyedDocument
from namesake.formats.slots import Slot

_COMMENT = r"//[^\r\n]*+|/\*(?>.*?\*/)"
_SPACE = rf"(?:\s++|{_COMMENT})*+"
_STRING = r'"(?:[^"\\]++|\\.)*+"|[\w$/:.-]++'
_LEAD = re.compile(_SPACE, re.DOTALL)
_ENTRY = re.compile(
    rf"(?P<key>{_STRING})(?:{_SPACE}={_SPACE}(?P<value>{_STRING}))?{_SPACE}(?P<stop>;++)"
    rf"(?:[ \t]*+(?:{_COMMENT})(?=[ \t]*+(?:\r?\n|\Z)))?",
    re.DOTALL,
)
_ESCAPE = re.compile(r"((?:\\[Uu][0-9a-fA-F]{4})++)|\\([0-7]{1,3})|\\(.)", re.DOTALL)
_LETTERS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_SPELLINGS = str.maketrans({"\\": r"\\", '"': r"\""} | {char: "\\" + name for name, char in _LETTERS.items()})


class StringsDocument(KeyedDocument):
    def parse(self, file: FileText) -> Entry:
        entries, position = [], 0
        while (lead := _LEAD.match(file.text, position)) and lead.end() < len(file.text):
            if not (found := _ENTRY.match(file.text, lead.end())):
                raise file.mistake(lead.end(), 'not a valid entry. Write it as "key" = "text";')
            key, position = _unescaped(found["key"]), found.end()
            entry = Entry(key, found.start(), found.span("value"), found.end("stop"), position)
            entry.text, entry.dialects = _unescaped(found["value"] or found["key"]), ("apple",)
            if not found["value"]:  # `"key";` is its own text.
                entry.value, entry.shell = (found.end("key"), found.end("key")), (" = ", "")
            entries.append(entry)
        return line_group(entries, file)

    def spell(self, translation: str, slot: Slot) -> str:
        return f'"{translation.translate(_SPELLINGS)}"'


def _unescaped(string: str) -> str:
    def character(escape: re.Match[str]) -> str:
        if escape[1]:
            return bytes.fromhex(re.sub(r"\\[Uu]", "", escape[1])).decode("utf-16-be", errors="replace")
        return chr(int(escape[2], 8)) if escape[2] else _LETTERS.get(escape[3], escape[3])

    return _ESCAPE.sub(character, string[1:-1]) if string[0] == '"' else string
