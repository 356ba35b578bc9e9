"""ICU's and Java's MessageFormat: a parser that keeps offsets, and a serialiser.

The two differ in their apostrophes. In Java, every lone `'` starts or ends quoted text. In ICU, it starts
quoted text only before a character that is syntax there. In both, `''` is one apostrophe.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

Syntax = Literal["icu", "java"]
COUNTED_KINDS = ("plural", "selectordinal")
MAX_DEPTH = 20

_SELECTION_START = re.compile(r"\{\s*+[\w.-]++\s*+,\s*+(?:plural|selectordinal|select|choice)\s*+,")
_HEAD = {
    "icu": re.compile(r"\{\s*+([\w.-]++)\s*+(?:,\s*+([A-Za-z]++)\s*+)?([,}])"),
    "java": re.compile(r"\{([0-9]++)(?:,\s*+([A-Za-z]++)\s*+)?([,}])"),
}
_OFFSET = re.compile(r"\s*+offset:\s*+([0-9]{1,9})")
_SELECTOR = re.compile(r"\s*+(?:(=-?[0-9]++(?:\.[0-9]++)?|[\w-]++)\s*+\{|\})")
_LIMIT = re.compile(r"\s*+([-+]?(?:[0-9.]++(?:[eE][-+]?[0-9]++)?|∞|\\u221[eE])\s*+(?:[#<≤]|\\u2264))")
_PLAIN = re.compile(r"[^'{}#|]++")
_ICU_QUOTED = re.compile(r"'((?:[^']|'')*+)'?")
_STYLE_TOKEN = re.compile(r"'[^']*+'|[{}']")


class MessageError(ValueError):
    """Why a text is no valid message. `position` is where the parser stopped."""

    def __init__(self, reason: str, position: int) -> None:
        super().__init__(reason)
        self.position = position


@dataclass(frozen=True)
class _Placed:
    """Characters `start` up to `end` of the parsed text. Parts made by hand need none; `==` ignores them."""

    start: int = field(default=0, kw_only=True, compare=False)
    end: int = field(default=0, kw_only=True, compare=False)


@dataclass(frozen=True)
class Text(_Placed):
    """`value` is what a user sees: its quoting is undone."""

    value: str


@dataclass(frozen=True)
class Count(_Placed):
    """The `#` directly inside a branch of a `plural` or `selectordinal`."""


@dataclass(frozen=True)
class Argument(_Placed):
    """`{name}`, `{name, kind}` or `{name, kind, style}`, as in `{0,number,#.##}`."""

    name: str
    kind: str = ""
    style: str = ""


@dataclass(frozen=True)
class Branch(_Placed):
    """`selector` is as in `one`, `=0`, `female`, or a choice's `1<`. The offsets are those of `parts`."""

    selector: str
    parts: Sequence["Part"]


@dataclass(frozen=True)
class Selection(_Placed):
    """`kind` is `plural`, `selectordinal`, `select` or `choice`. `offset` is a plural's `offset:1`."""

    name: str
    kind: str
    branches: Sequence[Branch]
    offset: int = 0


Part = Text | Count | Argument | Selection


def parse(text: str, syntax: Syntax = "icu") -> list[Part]:
    """The parts of a whole message, in order. Raises MessageError."""
    return _Parser(text, syntax).parts()


def find_selections(line: str) -> list[Selection]:
    """The outermost valid plural, select and choice messages in a line of no declared format."""
    found = []
    position = 0
    while head := _SELECTION_START.search(line, position):
        try:
            part = _Parser(line, "icu", head.start()).argument()
        except MessageError as error:
            position = max(error.position, head.end())
        else:
            assert isinstance(part, Selection)
            found.append(part)
            position = part.end
    return found


def has_selection(line: str) -> bool:
    """Whether a plural, select or choice message, valid or not, starts in the line."""
    return "{" in line and bool(_SELECTION_START.search(line))


def walk(parts: Iterable[Part]) -> Iterator[Part]:
    """Every part, each selection being followed by what its branches hold."""
    for part in parts:
        yield part
        if isinstance(part, Selection):
            for branch in part.branches:
                yield from walk(branch.parts)


def serialise(parts: Iterable[Part], syntax: Syntax = "icu", within: str = "") -> str:
    """A message that parses to these parts. `within` is the kind of selection whose branch they are."""
    pieces: list[str] = []
    text = ""
    for part in parts:
        if isinstance(part, Text):
            text += part.value
        else:
            pieces += [escape(text, syntax, within), _written(part, syntax)]
            text = ""
    return "".join(pieces) + escape(text, syntax, within)


def escape(text: str, syntax: Syntax = "icu", within: str = "") -> str:
    """Plain text as it is written in a message, whatever syntax stands before and after it."""
    special = _special(within if syntax == "icu" else "")
    if syntax == "java":
        return _quoted(text, special)
    # ICU needs no second apostrophe before an ordinary character, and people write none.
    pieces = re.split(rf"((?<![{special}'])'(?=[^{special}']))", text)
    return "".join(piece if index % 2 else _quoted(piece, special) for index, piece in enumerate(pieces))


def _special(within: str) -> str:
    return "{}" + ("#" if within in COUNTED_KINDS else "|" if within == "choice" else "")


def _quoted(text: str, special: str) -> str:
    return re.sub(rf"[{special}][{special}']*", r"'\g<0>'", text.replace("'", "''"))


def _written(part: Count | Argument | Selection, syntax: Syntax) -> str:
    if isinstance(part, Count):
        return "#"
    comma = ", " if syntax == "icu" else ","
    if isinstance(part, Argument):
        return "{" + comma.join(filter(None, (part.name, part.kind, part.style))) + "}"
    if part.kind == "choice":
        body = "|".join(branch.selector + _choice_text(branch.parts, syntax) for branch in part.branches)
    else:
        branches = [f"{b.selector} {{{serialise(b.parts, syntax, part.kind)}}}" for b in part.branches]
        body = " ".join([f"offset:{part.offset}", *branches] if part.offset else branches)
    return "{" + comma.join((part.name, part.kind, body)) + "}"


def _choice_text(parts: Sequence[Part], syntax: Syntax) -> str:
    if syntax == "icu":
        return serialise(parts, syntax, "choice")
    plain = "".join(part.value if isinstance(part, Text) else "{" for part in parts)
    if "{" not in plain:
        return _quoted(plain, "}|#<≤")
    # Java reads a branch with a brace twice: as a choice, and then as a message.
    has_quoted_braces = any(isinstance(p, Text) and re.search("[{}]", p.value) for p in walk(parts))
    return _quoted(serialise(parts, syntax), "{}|#<≤" if has_quoted_braces else "|#<≤")


class _Parser:
    def __init__(self, text: str, syntax: Syntax, position: int = 0, depth: int = 0) -> None:
        self.text, self.syntax, self.position, self.depth = text, syntax, position, depth

    def parts(self, within: str = "") -> list[Part]:
        """Up to the end of the text, or of the branch."""
        ends = "}|" if within == "choice" else "}" if within else ""
        parts: list[Part] = []
        while self.position < len(self.text) and (character := self.text[self.position]) not in ends:
            start = self.position
            if character == "{":
                parts.append(self.argument())
            elif character == "#" and within in COUNTED_KINDS:
                self.position += 1
                parts.append(Count(start=start, end=self.position))
            else:
                value = self._plain_text(_special(within) if within else "{")
                parts.append(Text(value, start=start, end=self.position))
        if within and self.position == len(self.text):
            raise self._error("a branch is not closed")
        return parts

    def argument(self) -> Argument | Selection:
        start = self.position
        head = _HEAD[self.syntax].match(self.text, start)
        if not head or (head[3] == "," and not head[2]):
            raise self._error("a brace starts no valid argument")
        name, kind, self.position = head[1], head[2] or "", head.end()
        if kind not in (*COUNTED_KINDS, "select", "choice"):
            style = self._style().strip() if head[3] == "," else ""
            return Argument(name, kind, style, start=start, end=self.position)
        if head[3] == "}" or (self.syntax == "java" and kind != "choice"):
            raise self._error(f"this {kind} is not valid")
        if self.depth == MAX_DEPTH:
            raise self._error(f"messages nest more than {MAX_DEPTH} deep")
        self.depth += 1
        offset = self._take(_OFFSET) if kind in COUNTED_KINDS else None
        if kind != "choice":
            branches = self._branches(kind)
        else:
            branches = self._icu_choices() if self.syntax == "icu" else self._java_choices()
        self.depth -= 1
        return Selection(
            name, kind, branches, int(offset[1]) if offset else 0, start=start, end=self.position
        )

    def _plain_text(self, ends: str) -> str:
        pieces = []
        quoting = False
        while self.position < len(self.text) and (quoting or self.text[self.position] not in ends):
            pair = self.text[self.position : self.position + 2]
            if plain := self._take(_PLAIN):
                pieces.append(plain[0])
            elif pair == "''":
                pieces.append("'")
                self.position += 2
            elif pair[0] == "'" and self.syntax == "java":
                quoting = not quoting
                self.position += 1
            elif pair[0] == "'" and pair[-1] in ends + "}" and (quoted := self._take(_ICU_QUOTED)):
                pieces.append(quoted[1].replace("''", "'"))
            else:
                pieces.append(pair[0])
                self.position += 1
        return "".join(pieces)

    def _style(self) -> str:
        """All up to the brace that closes the argument."""
        start, depth = self.position, 1
        for token in _STYLE_TOKEN.finditer(self.text, start):
            if token[0] == "'":
                break
            depth += (token[0] == "{") - (token[0] == "}")
            if not depth:
                self.position = token.end()
                return self.text[start : token.start()]
        self.position = len(self.text)
        raise self._error("an argument is not closed")

    def _branches(self, kind: str) -> list[Branch]:
        branches = []
        while (selector := self._take(_SELECTOR)) and selector[1]:
            parts = self.parts(kind)
            branches.append(Branch(selector[1], parts, start=selector.end(), end=self.position))
            self.position += 1
        if not selector:
            raise self._error("a selector and its branch, or a closing brace, must follow")
        if all(branch.selector != "other" for branch in branches):
            raise self._error(f"the {kind} has no branch called other")
        return branches

    def _icu_choices(self) -> list[Branch]:
        branches = []
        while limit := self._take(_LIMIT):
            parts = self.parts("choice")
            branches.append(Branch(limit[1], parts, start=limit.end(), end=self.position))
            self.position += 1
            if self.text[self.position - 1] == "}":
                return branches
        raise self._error("a choice must start with a limit, such as 1#")

    def _java_choices(self) -> list[Branch]:
        start = self.position
        self._style()
        end, self.position = self.position - 1, start
        branches: list[Branch] = []
        while self.position < end or not branches:
            if not (limit := self._take(_LIMIT)):
                raise self._error("a choice must start with a limit, such as 1#")
            parts = self._java_branch(end)
            branches.append(Branch(limit[1], parts, start=limit.end(), end=self.position))
            self.position += 1
        self.position = end + 1
        return branches

    def _java_branch(self, end: int) -> list[Part]:
        """Java undoes a branch's quoting, and parses the result again if it has a brace."""
        start, quoting = self.position, False
        places = []
        while self.position < end and (quoting or self.text[self.position] != "|"):
            if self.text[self.position] != "'":
                places.append(self.position)
            elif self.text.startswith("''", self.position):
                places.append(self.position)
                self.position += 1
            else:
                quoting = not quoting
            self.position += 1
        value = "".join(self.text[place] for place in places)
        if "{" not in value:
            return [Text(value, start=start, end=self.position)] if value else []
        try:
            parts = _Parser(value, "java", depth=self.depth).parts()
        except MessageError as error:
            raise self._error(str(error)) from None
        return _moved(parts, [start, *places[1:], self.position])

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.position):
            self.position = match.end()
        return match

    def _error(self, reason: str) -> MessageError:
        return MessageError(reason, self.position)


def _moved(parts: Iterable[Part], places: Sequence[int]) -> list[Part]:
    moved = []
    for part in parts:
        if isinstance(part, Selection):
            branches = [
                Branch(b.selector, _moved(b.parts, places), start=places[b.start], end=places[b.end])
                for b in part.branches
            ]
            part = replace(part, branches=branches)
        moved.append(replace(part, start=places[part.start], end=places[part.end]))
    return moved
