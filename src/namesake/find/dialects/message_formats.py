"""The formats whose messages have branches: Java's MessageFormat, ICU's, and Fluent."""

import re
from collections.abc import Callable
from functools import partial

from namesake.find import messages
from namesake.find.dialects import fluent
from namesake.find.dialects.directives import ANY_TYPE, Dialect, Directive, Reading, flaw_at, unit_of_style
from namesake.find.messages import Argument, MessageError, Part, Selection, Text

_JAVA_TYPES = {"": ANY_TYPE, "number": "number", "choice": "number", "date": "date", "time": "date"}
# Java itself allows spaces here, and a number pattern with no digit. gettext does not.
_KNOWN_TO_GETTEXT = re.compile(
    r"\{[0-9]++(?:\}|,(?:date|time)[,}]|,choice,|,number(?:\}|,(?:currency|percent|integer)\}|,[^'{}]*?[#0]))"
)
_JAVA_QUOTED = re.compile(r"''|'(?:[^']|'')*+'?|\}")
_ICU_QUOTED = re.compile(r"''|'[{}](?:[^']|'')*+'?|\}")


def _read(parse: Callable[[str], list[Part]], quoted: re.Pattern[str] | None, text: str) -> Reading:
    try:
        parts = parse(text)
    except MessageError as error:
        return Reading([], flaw_at(text, error.position))
    directives = []
    for part in parts:
        if not isinstance(part, Text):
            directives.append(_directive(part, text, is_java=quoted is _JAVA_QUOTED))
        elif quoted:
            for match in quoted.finditer(text, part.start, part.end):
                if re.search("[{}]", match[0]):
                    directives.append(Directive(*match.span(), extension="}" if match[0] == "}" else ""))
        elif text.startswith("{", part.start):
            directives.append(Directive(part.start, part.end))
    return Reading(directives, None, parts)


def _directive(whole: Part, text: str, is_java: bool) -> Directive:
    """A selection is one directive, which uses every argument inside it."""
    inside = [part for part in messages.walk([whole]) if isinstance(part, Argument | Selection)]
    layout = whole.kind + whole.style if isinstance(whole, Argument) else ""
    if not is_java:
        uses = [(part.name, "date" if part.kind in ("date", "time") else ANY_TYPE) for part in inside]
        return Directive(whole.start, whole.end, uses, rendering=unit_of_style(layout), layout=layout)
    known = all(_KNOWN_TO_GETTEXT.match(text, part.start, part.end) for part in inside)
    uses = [(part.name.lstrip("0") or "0", _JAVA_TYPES.get(part.kind, part.kind)) for part in inside]
    return Directive(
        whole.start,
        whole.end,
        uses,
        rendering=unit_of_style(layout),
        layout=layout,
        extension="" if known else "syntax",
    )


def _java_text(text: str) -> str:
    return re.sub("'('?)", r"\1", text)


DIALECTS = {
    "java": Dialect(
        "{",
        partial(_read, partial(messages.parse, syntax="java"), _JAVA_QUOTED),
        partial(messages.escape, syntax="java"),
        _java_text,
    ),
    "icu": Dialect(
        "{",
        partial(_read, messages.parse, _ICU_QUOTED),
        messages.escape,
        lambda text: text.replace("''", "'"),
    ),
    "fluent": Dialect("{", partial(_read, fluent.parse, None), fluent.escape),
}
