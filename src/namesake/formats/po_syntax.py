"""PO's syntax as msgfmt reads it, with the place of each part, so that an edit touches nothing else.

polib and Babel go line by line, keep no such places, and accept files that msgfmt refuses.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from namesake.errors import NamesakeError

_STRING = r'"((?:[^"\\\n]++|\\.)*+)"'
_STATEMENT = re.compile(
    r"\s*+(?P<whole>(?P<comment>#[^\r\n]*)|"
    rf"(?P<keyword>msgctxt|msgid_plural|msgid|msgstr)(?:\s*\[\s*(?P<form>\d{{1,3}})\s*\])?(?:\s*+{_STRING})++)"
)
_STRINGS = re.compile(_STRING)
_ESCAPE = re.compile(r"((?:\\[0-3][0-7]{2}|\\[0-7]{1,2}|\\x[0-9a-fA-F]{1,2})+)|\\(.)")
_ESCAPED = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))


class Part(NamedTuple):
    """A comment, or a keyword with the text of its strings. `start` and `end` are offsets in the file."""

    text: str
    line: int
    start: int
    end: int


@dataclass
class Entry:
    comments: list[Part] = field(default_factory=list)
    keywords: dict[str, Part] = field(default_factory=dict)  # msgctxt, msgid and msgid_plural
    msgstrs: list[Part] = field(default_factory=list)

    def text(self, keyword: str) -> str | None:
        return part.text if (part := self.keywords.get(keyword)) else None

    @property
    def line(self) -> int:
        return next(iter(self.comments or self.keywords.values())).line

    @property
    def is_header(self) -> bool:
        return self.text("msgid") == "" and "msgctxt" not in self.keywords

    @property
    def flags(self) -> list[str]:
        lines = (comment.text[2:] for comment in self.comments if comment.text.startswith("#,"))
        return " ".join(lines).replace(",", " ").split()

    def accepts(self, keyword: str, form: str | None) -> bool:
        if keyword == "msgstr":
            if "msgid_plural" in self.keywords:
                return form is not None and int(form) == len(self.msgstrs)
            return "msgid" in self.keywords and not form and not self.msgstrs
        last = next(reversed(self.keywords), None)
        follows = {"msgctxt": (None,), "msgid": (None, "msgctxt"), "msgid_plural": ("msgid",)}[keyword]
        return last in follows and not form and not self.msgstrs


def parse(text: str, name: object, charset: str) -> Iterator[Entry]:
    """The entries that are not obsolete. `charset` is that of escaped bytes, such as `\\344`."""
    entry, line, counted, position = Entry(), 1, 0, 0
    while found := _STATEMENT.match(text, position):
        start, position = found.span("whole")
        line, counted = line + text.count("\n", counted, start), start
        comment, keyword, form = found.group("comment", "keyword", "form")
        if keyword in (None, "msgctxt", "msgid") and "msgid" in entry.keywords:
            yield _complete(entry, name)
            entry = Entry()
        if comment:
            # The comments above an obsolete entry are its own.
            if comment.startswith("#~"):
                entry.comments.clear()
            else:
                entry.comments.append(Part(comment, line, start, position))
            continue
        if not entry.accepts(keyword, form):
            raise _malformed(name, line)
        part = Part(_unescaped(_STRINGS.findall(text, start, position), charset), line, start, position)
        if keyword == "msgstr":
            entry.msgstrs.append(part)
        else:
            entry.keywords[keyword] = part
    if rest := text[position:].lstrip():
        raise _malformed(name, line + text.count("\n", counted, len(text) - len(rest)))
    if entry.keywords:
        yield _complete(entry, name)


def statement(keyword: str, text: str, *, wrap: bool = True) -> str:
    """The keyword, with a string for each line of the text."""
    from babel.messages.pofile import normalize  # Slow to import, and an audit writes nothing.

    return f"{keyword} {normalize(text, width=79 if wrap else 0)}"


def _unescaped(strings: list[str], charset: str) -> str:
    def character(escape: re.Match[str]) -> str:
        if escape[2]:
            return _ESCAPED.get(escape[2], escape[2])
        codes = escape[1].split("\\")[1:]
        raw = bytes(int(code[1:], 16) if code[0] == "x" else int(code, 8) for code in codes)
        return raw.decode(charset, errors="replace")

    return "".join(_ESCAPE.sub(character, string) if "\\" in string else string for string in strings)


def _complete(entry: Entry, name: object) -> Entry:
    if not entry.msgstrs:
        line = next(iter(entry.keywords.values())).line
        raise NamesakeError(f'{name}, line {line}: no msgstr follows. Add msgstr "".')
    return entry


def _malformed(name: object, line: int) -> NamesakeError:
    return NamesakeError(
        f"{name}, line {line}: not valid PO. Check the keywords and quotation marks of this entry."
    )
