"""Fields in braces: Python's `str.format`, .NET's composite format, and i18next."""

import re

from namesake.find.dialects.directives import Dialect, Directive, Key, Reading, flaw_at

_PYTHON = re.compile(
    r"\{\{|\}\}|\{(?P<name>\w*+)(?P<path>(?:\.\w++|\[[^\[\]{}]++\])*+)"
    r"(?P<spec>(?:![rsa])?(?::(?:[^{}]|\{[\w.\[\]]*+\})*+)?)\}|[{}]"
)
_NAME = "[A-Za-z_][A-Za-z0-9_]*+"
_PATH = rf"(?:{_NAME}|[0-9]++)(?:\.{_NAME}|\[(?:{_NAME}|[0-9]++)\])*+"
# The part of Python's syntax that every version of gettext knows.
_KNOWN_TO_GETTEXT = re.compile(
    rf"\{{{_PATH}(?::(?:\{{{_PATH}\}}|(?:[ -~]?[<>=^])?[-+ ]?#?[0-9]*+(?:\.[0-9]++)?[bcdoxXneEfFgG%]?))?\}}"
)
_CSHARP = re.compile(r"\{\{|\}\}|\{(?P<name>[0-9]{1,6})(?P<width>,-?[0-9]++)?(?P<spec>:[^{}]*+)?\}|[{}]")
_I18NEXT = re.compile(r"\{\{\s*+(?P<raw>-?)\s*+(?P<name>[^{},\s]++)\s*+(?P<spec>,[^{}]*+)?\}\}|\{\{|\}\}")


def _read_python(text: str) -> Reading:
    directives, flaws = [], []
    turn, numbered = 0, False
    for match in _PYTHON.finditer(text):
        name, path, spec = match.group("name", "path", "spec")
        if name is None:
            if len(match[0]) == 2:
                directives.append(Directive(*match.span()))
            else:
                flaws.append(flaw_at(text, match.start()))
            continue
        position = name or str(turn)
        key: Key = int(position) if re.fullmatch("0|[1-9][0-9]{0,5}", position + path) else position + path
        turn, numbered = turn + (not name), numbered or name.isdecimal()
        known = _KNOWN_TO_GETTEXT.fullmatch("{" + position + path + spec + "}")
        extension = "syntax" if not known else "" if name else "unnumbered"
        uses = [(key, spec if known else "other")]
        directives.append(Directive(*match.span(), uses, not name, layout=spec, extension=extension))
        if turn and numbered:
            flaws.append(directives[-1].span)
    return Reading(directives, min(flaws, default=None))


def _read_csharp(text: str) -> Reading:
    directives, flaws = [], []
    for match in _CSHARP.finditer(text):
        if match["name"]:
            layout = (match["width"] or "") + (match["spec"] or "")
            directives.append(Directive(*match.span(), [(int(match["name"]), "")], layout=layout))
        elif len(match[0]) == 2:
            directives.append(Directive(*match.span()))
        else:
            flaws.append(flaw_at(text, match.start()))
    return Reading(directives, min(flaws, default=None))


def _read_i18next(text: str) -> Reading:
    directives, flaws = [], []
    for match in _I18NEXT.finditer(text):
        if match["name"]:
            layout = "".join((match["spec"] or "").split())
            directives.append(Directive(*match.span(), [(match["name"], match["raw"])], layout=layout))
        else:
            flaws.append(flaw_at(text, match.start()))
    return Reading(directives, min(flaws, default=None))


def _escape(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


DIALECTS = {
    "python-brace": Dialect("{", _read_python, _escape),
    "csharp": Dialect("{", _read_csharp, _escape),
    "i18next": Dialect("{{", _read_i18next, needs_arguments=True),
}
