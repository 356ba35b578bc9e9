"""Reads a unit as a message in its own syntax, and writes its translation in the same."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from namesake.check.syntax import SURELY_JAVA
from namesake.find.dialects import DIALECTS, only, readings
from namesake.find.messages import (
    MessageError,
    Part,
    Selection,
    Text,
    find_selections,
    has_selection,
    parse,
    serialise,
)
from namesake.protect.messages.branching import selections
from namesake.protect.messages.expansion import Line, Setting

_NAMES = {DIALECTS[name]: name for name in ("icu", "java", "fluent")}
_FLUENT_HEAD = re.compile(r'(?:"(?:[^"\\]|\\.)*"|[^"])*?->')


class Message(NamedTuple):
    """With the syntax `mixed`, the selections are ICU's, and the text outside them is of another format."""

    text: str
    syntax: str
    parts: Sequence[Part]
    dialects: tuple[str, ...]  # Those that still hold for its sentences, such as `c-format`.
    is_declared: bool = False

    def written(self, parts: Sequence[Part]) -> str:
        if self.syntax == "fluent":
            return self._in_fluent(parts, "")
        if self.syntax == "mixed":
            return "".join(part.value if isinstance(part, Text) else serialise([part]) for part in parts)
        return serialise(parts, "java" if self.syntax == "java" else "icu")

    def _in_fluent(self, parts: Sequence[Part], indent: str) -> str:
        pieces = []
        for part in parts:
            if isinstance(part, Selection):
                pieces.append(self._fluent_selection(part, indent))
            elif isinstance(part, Text) and not self.is_literal(part):
                text = DIALECTS["fluent"].escape(part.value)
                pieces.append(re.sub(r"\n(?=\S)", f"\n{indent}", text))
            else:
                pieces.append(self.text[part.start : part.end])
        return "".join(pieces)

    def is_literal(self, part: Part) -> bool:
        """As Fluent's `{ "…" }` is."""
        return self.syntax == "fluent" and part.start < part.end and self.text[part.start] == "{"

    def _fluent_selection(self, selection: Selection, indent: str) -> str:
        head = _FLUENT_HEAD.match(self.text, selection.start)
        assert head
        original = next(one for one in selections(self.parts) if one.start == selection.start)
        # The reader gives a selection whose default has another name a branch `other` too.
        *named, last = original.branches
        default = next((one.selector for one in named if one.start == last.start), None)
        is_renamed = default is not None and selection.kind == "select"
        lines = [head[0]]
        for branch in selection.branches:
            if not (is_renamed and branch.selector == "other"):
                star = "*" if branch.selector == (default if is_renamed else "other") else " "
                text = self._in_fluent(branch.parts, indent + " " * 8) or '{ "" }'
                lines.append(f"{indent}   {star}[{branch.selector.removeprefix('=')}] {text}")
        return "\n".join([*lines, indent + "}"])


def read_message(line: Line, setting: Setting) -> Message | None:
    """None for a line that has neither branches nor a message format's quoting."""
    text = line.text
    if "{" not in text and not (line.dialects and "'" in text):
        return None
    held = readings(text, line.dialects)
    flat = tuple(only(line.dialects, [dialect for dialect, reading in held if not reading.parts]))
    for dialect, reading in held:
        if reading.parts:
            is_plain = not selections(reading.parts) and ("'" not in text or _NAMES[dialect] == "fluent")
            return None if is_plain else Message(text, _NAMES[dialect], reading.parts, flat, True)
    if not held and SURELY_JAVA.search(text) and (parts := _parsed(text, "java")):
        return Message(text, "java", parts, flat, True)
    if not has_selection(text) or any(dialect.sign == "{" for dialect, _ in held):
        return None
    # One that lies inside code or a tag is no message of this line.
    free = {(span.start, span.end) for span in setting.spans(line) if span.label == "PLACEHOLDER"}
    found = [one for one in find_selections(text) if (one.start, one.end) in free]
    if not found:
        return None
    for syntax in ("java", "icu"):
        parts = _parsed(text, syntax)
        if [part.start for part in parts if isinstance(part, Selection)] == [one.start for one in found]:
            return Message(text, syntax, parts, flat)
    parts, position = [], 0
    for one in found:
        parts += [Text(text[position : one.start], start=position, end=one.start), one]
        position = one.end
    return Message(text, "mixed", [*parts, Text(text[position:], start=position, end=len(text))], flat)


def _parsed(text: str, syntax: str) -> list[Part]:
    try:
        return parse(text, "java" if syntax == "java" else "icu")
    except MessageError:
        return []
