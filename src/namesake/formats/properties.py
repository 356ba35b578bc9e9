"""Java's properties files."""

import re

import javaproperties

from namesake.formats.archives import is_utf8
from namesake.formats.entries import Entry, FileText, line_group
from namesake.formats.keyed import KeyedDocument
from namesake.formats.slots import Slot

_SPACE = r"(?:[ \t\f]|\\\r?\n)*+"
_UP_TO_VALUE = re.compile(
    rf"{_SPACE}(?:\\\r?\n[ \t\f]*+|\\.|[^\\=: \t\f\r\n])*+(?P<gap>{_SPACE}[=:]?{_SPACE})"
)
_ARGUMENT = re.compile(r"\{[0-9]++[,}]")
_LONE_APOSTROPHE, _DOUBLED_APOSTROPHE = re.compile(r"\w'\w"), re.compile(r"\w''\w")
_ESCAPES = {"\\": r"\\", "\n": r"\n", "\r": r"\r", "\t": r"\t", "\f": r"\f"}


class PropertiesDocument(KeyedDocument):
    @staticmethod
    def encoding_of(raw: bytes) -> str:
        """Java's own rule for resource bundles: what is not UTF-8 is ISO-8859-1."""
        encoding = KeyedDocument.encoding_of(raw)
        return "latin-1" if encoding == "utf-8" and not is_utf8(raw) else encoding

    def parse(self, file: FileText) -> Entry:
        entries, position = [], 0
        try:
            for line in javaproperties.parse(file.text):
                if isinstance(line, javaproperties.KeyValue):
                    entries.append(_entry(line, position, file))
                position += len(line.source)
        except javaproperties.InvalidUEscapeError as error:
            raise file.mistake(
                position, f"{error.escape} is no escape. Write four digits after \\u."
            ) from None
        # Most programs pass a text through MessageFormat only if it has arguments.
        texts = [entry.text or "" for entry in entries]
        formats_all = any(_DOUBLED_APOSTROPHE.search(text) and "{" not in text for text in texts)
        for entry, text in zip(entries, texts, strict=True):
            if (formats_all or _ARGUMENT.search(text)) and not _LONE_APOSTROPHE.search(text):
                entry.dialects = ("java",)
        return line_group(entries, file)

    def spell(self, translation: str, slot: Slot) -> str:
        """Letters are escaped, which every Java reads, unless the file shows that it is read as UTF-8."""
        spelt = re.sub(r"[\\\n\r\t\f]|\A[ =:]", lambda c: _ESCAPES.get(c[0], "\\" + c[0]), translation)
        file = self.target or self.source
        if file.encoding != "latin-1" and not file.text.isascii():
            return spelt
        return re.sub(r"[^ -~]+", lambda letters: javaproperties.escape(letters[0]), spelt)


def _entry(line: javaproperties.KeyValue, start: int, file: FileText) -> Entry:
    head = _UP_TO_VALUE.match(line.source)
    assert head
    stop = start + len(line.source.rstrip("\r\n"))
    # After a last backslash, the empty line belongs to the entry.
    if (stop - start - len(line.source.rstrip("\r\n").rstrip("\\"))) % 2:
        stop = start + len(line.source.removesuffix("\n").removesuffix("\r"))
    text = line.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    shell = ("" if head["gap"] else "=", "")
    return Entry(line.key, start, (min(start + head.end(), stop), stop), stop, stop, text, shell=shell)
