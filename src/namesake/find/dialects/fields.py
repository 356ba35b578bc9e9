"""Fields in braces: Python's `str.format`, C++'s `std::format`, .NET's composite format, and i18next."""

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
_CPP = re.compile(r"\{\{|\}\}|\{(?P<name>0|[1-9][0-9]{0,5}|)(?P<spec>:(?:[^{}]|\{[0-9]*+\})*+)?\}|[{}]")
# What any type of argument may have: an alignment and a width.
_CPP_LAYOUT = re.compile(r"^:(?:[^{}]?[<>^])?(?:[1-9][0-9]*+)?|(?<=\{)[0-9]++")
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


def _read_cpp(text: str) -> Reading:
    """A width or a precision may be an argument too, as in `{:{}}`."""
    directives, flaws = [], []
    turn, numbered = 0, False
    for match in _CPP.finditer(text):
        if match["name"] is None:
            directives += [Directive(*match.span())] if len(match[0]) == 2 else []
            flaws += [flaw_at(text, match.start())] if len(match[0]) == 1 else []
            continue
        spec = match["spec"] or ""
        uses: list[tuple[Key, str]] = []
        for name in (match["name"], *re.findall(r"\{([0-9]{0,6})", spec)):
            uses.append((int(name) if name else turn, "width" if uses else _CPP_LAYOUT.sub("", spec)))
            turn, numbered = turn + (not name), numbered or bool(name)
        directives.append(
            Directive(*match.span(), uses, not match["name"], layout=re.sub(r"\{[0-9]+", "{", spec))
        )
        if turn and numbered:
            flaws.append(directives[-1].span)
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
    "c++": Dialect("{", _read_cpp, _escape),
    "i18next": Dialect("{{", _read_i18next, needs_arguments=True),
}
