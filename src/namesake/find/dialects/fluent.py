"""The value of a Fluent message, read into the parts of an ICU message."""

import re

from namesake.find.messages import MAX_DEPTH, Argument, Branch, MessageError, Part, Selection, Text
from namesake.text.plurals import CATEGORIES

_IDENTIFIER = r"[A-Za-z][\w-]*+"
_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_PLACEABLE = re.compile(
    rf"\{{\s*+(?:(?P<literal>{_STRING}|-?[0-9][0-9.]*+)|(?P<name>[$-]?{_IDENTIFIER}(?:\.{_IDENTIFIER})?)"
    rf"(?P<call>\s*+\((?:{_STRING}|[^(){{}}\"])*+\))?)\s*+(?P<end>\}}|->)"
)
_VARIABLE = re.compile(rf"\${_IDENTIFIER}")
_KEY = re.compile(r"\s*+(\*?)\[\s*+([\w.-]++)\s*+\] *+")
_CLOSE = re.compile(r"\s*+\}")
_TEXT = re.compile(r"[^{}]++")
_BRANCH_TEXT = re.compile(r"(?:[^{}\s]|\s++(?!\}|(?<=[\n ])\*?\[[\w. -]++\]))++")


def parse(text: str) -> list[Part]:
    """A variable is named `$count`, a term `-brand`. Raises MessageError."""
    parts, end = _parts(text, 0, 0)
    if end < len(text):
        raise MessageError("a brace closes nothing", end)
    return parts


def escape(text: str) -> str:
    return re.sub("[{}]", r'{ "\g<0>" }', text)


def _parts(text: str, position: int, depth: int) -> tuple[list[Part], int]:
    parts: list[Part] = []
    while True:
        if plain := (_BRANCH_TEXT if depth else _TEXT).match(text, position):
            parts.append(Text(plain[0], start=position, end=plain.end()))
        elif text.startswith("{", position):
            parts.append(_placeable(text, position, depth))
        else:
            return parts, position
        position = parts[-1].end


def _placeable(text: str, start: int, depth: int) -> Part:
    head = _PLACEABLE.match(text, start)
    if not head or depth == MAX_DEPTH:
        raise MessageError("a brace starts no valid expression", start)
    name = head["name"] or head["literal"]
    if head["call"] and not name.startswith("-") and (variable := _VARIABLE.search(head["call"])):
        name = variable[0]
    if head["end"] == "}":
        if head["literal"]:
            return Text(name.strip('"'), start=start, end=head.end())
        return Argument(name, start=start, end=head.end())
    branches, defaults, position = [], [], head.end()
    while key := _KEY.match(text, position):
        parts, position = _parts(text, key.end(), depth + 1)
        selector = f"={key[2]}" if key[2].isdecimal() else key[2]
        branches.append(Branch(selector, parts, start=key.end(), end=position))
        defaults += branches[-1:] if key[1] else []
    if len(defaults) != 1 or not (close := _CLOSE.match(text, position)):
        raise MessageError("a selection needs one default variant and a closing brace", position)
    counts = all(branch.selector in CATEGORIES or branch.selector[0] == "=" for branch in branches)
    if all(branch.selector != "other" for branch in branches):
        branches.append(Branch("other", defaults[0].parts, start=defaults[0].start, end=defaults[0].end))
    kind = "select" if not counts else "selectordinal" if "ordinal" in (head["call"] or "") else "plural"
    return Selection(name, kind, branches, start=start, end=close.end())
