"""Fluent's messages and terms. A value and each attribute are a unit each."""

import re

from fluent.syntax import FluentParser, ast

from namesake.formats.entries import Entry, FileText, line_group
from namesake.formats.keyed import KeyedDocument
from namesake.formats.slots import Slot
from namesake.formats.units import Rejected

# These attributes are for the program. So are all of a term's, such as its gender.
_NO_TEXT = re.compile(r"(?i)(?:.*access|command)?-?key(?:code)?|style")
_INDENTATION = re.compile(r"\n( *+)(?=\S)")


class FluentDocument(KeyedDocument):
    def parse(self, file: FileText) -> Entry:
        if "\r" in file.text and "\n" not in file.text:
            raise file.mistake(0, "Fluent does not take CR for the end of a line. Save the file with LF.")
        try:
            body = FluentParser().parse(file.text).body
        except RecursionError:
            raise file.too_deep(_deepest(file.text)) from None
        entries = []
        for node in body:
            if isinstance(node, ast.Junk):
                note = node.annotations[0]
                raise file.mistake(_span(note)[0], f"not valid Fluent ({note.message}). Mend this entry.")
            if isinstance(node, ast.Message | ast.Term):
                entries.append(_message(node, file.text))
        return line_group(entries, file)

    def spell(self, translation: str, slot: Slot) -> str:
        # At the start of a line, a full stop would begin an attribute.
        text = re.sub(r"(?m)^( *)\.", r'\1{ "." }', translation.strip(" \n"))
        spelt = re.sub(r"\n(?=.)", slot.source.spellings["\n"], text)
        lead = self.source.text[self.source.text.rindex("=", 0, slot.source.value[0]) : slot.source.value[0]]
        body = FluentParser(with_spans=False).parse(f"key {lead}{spelt}\n").body
        if len(body) != 1 or not isinstance(body[0], ast.Message) or body[0].attributes:
            raise Rejected("the translation is no valid Fluent")
        return spelt


def _message(node: ast.Message | ast.Term, text: str) -> Entry:
    is_term = isinstance(node, ast.Term)
    start, after_name = _span(node.id)
    children = [_pattern("", None, node.value, text)] if node.value else []
    for attribute in node.attributes:
        children.append(entry := _pattern(attribute.id.name, _span(attribute)[0], attribute.value, text))
        if is_term or _NO_TEXT.fullmatch(entry.name):
            entry.text = None
    stop = children[-1].stop
    inside = text.index("=", after_name) + 1, stop
    return Entry(
        "-" * is_term + node.id.name, start - is_term, inside, stop, stop, None, children, is_whole=True
    )


def _pattern(name: str, start: int | None, pattern: ast.Pattern, text: str) -> Entry:
    """Its text is as the file spells it, less the indentation that its lines share."""
    first, stop = _span(pattern)
    spelt = text[text.rindex("=", 0, first) + 1 : stop].rstrip(" \r\n")
    first = text.rindex("=", 0, first) + 1
    value = first + len(spelt) - len(spelt.lstrip(" \r\n")), first + len(spelt)
    margin = min(_INDENTATION.findall(spelt), default="")
    plain = spelt.replace("\r\n", "\n").replace("\n" + margin, "\n").strip(" \n")
    entry = Entry(name, value[0] if start is None else start, value, value[1], value[1], plain)
    entry.dialects, entry.spellings = ("fluent",), {"\n": "\n" + (margin or " " * (8 if name else 4))}
    return entry


def _span(node: ast.SyntaxNode) -> tuple[int, int]:
    assert node.span
    return node.span.start, node.span.end


def _deepest(text: str) -> int:
    depth, deepest = 0, (0, 0)
    for brace in re.finditer("[{(})]", text):
        depth += 1 if brace[0] in "{(" else -1
        deepest = max(deepest, (depth, brace.start()))
    return deepest[1]
