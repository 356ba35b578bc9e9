"""Formats that put a text in the place of a name or a number: Qt, KDE, the shell, and others."""

import re
from collections.abc import Callable, Sequence
from xml.parsers import expat

from namesake.find.dialects.directives import Dialect, Directive, Key, Reading, flaw_at

_NAME = "[A-Za-z_][A-Za-z0-9_]*+"
_QT = re.compile("%(L?)([0-9]{1,2})")
_KDE = re.compile("%([1-9][0-9]{0,5})")
_EXTENSION = re.compile(r"\$(?:([A-Za-z0-9_@]++)\$|([1-9])|\$)")
_SHELL = re.compile(rf"\$(?:({_NAME})|\{{({_NAME})\}})?")


def _read_qt(text: str) -> Reading:
    # Qt's `arg` for several arguments at once knows only single digits without `L`.
    return Reading(
        [
            Directive(*match.span(), [(int(match[2]), "")], extension="long" if len(match[0]) > 2 else "")
            for match in _QT.finditer(text)
        ]
    )


def _read_kde(text: str) -> Reading:
    return Reading([Directive(*match.span(), [(int(match[1]), "")]) for match in _KDE.finditer(text)])


def _read_kuit(text: str) -> Reading:
    """KDE's markup is XML, but for an `&` that starts no reference."""
    reading = _read_kde(text)
    content = re.sub(r"&(?!#[0-9]+;|#x[0-9a-fA-F]+;|[\w:.-]+;)", " ", text).encode(errors="replace")
    parser = expat.ParserCreate()
    try:
        parser.Parse(b"<a>" + content + b"</a>", True)
    except expat.ExpatError:
        before = content[: max(parser.ErrorByteIndex - len("<a>"), 0)].decode(errors="ignore")
        return reading._replace(flaw=flaw_at(text, len(before)))
    return reading


def _spare_in_kde(keys: Sequence[Key]) -> int:
    return int(len(keys) == max(map(int, keys), default=0))


def _read_shell(text: str) -> Reading:
    directives, flaws = [], []
    for match in _SHELL.finditer(text):
        if name := match[1] or match[2]:
            directives.append(Directive(*match.span(), [(name, "")]))
        else:
            flaws.append(flaw_at(text, match.start()))
    return Reading(directives, min(flaws, default=None))


def _read_extension(text: str) -> Reading:
    """A browser extension's `$name$` ignores case, and its `$$` is a dollar sign."""
    directives = []
    for match in _EXTENSION.finditer(text):
        name = match[1] or match[2]
        directives.append(Directive(*match.span(), [(name.lower(), "")] if name else []))
    return Reading(directives)


def _reader(pattern: str) -> Callable[[str], Reading]:
    """For a format in which any text is valid. The pattern's group is the argument's name."""
    compiled = re.compile(pattern)
    return lambda text: Reading([Directive(*m.span(), [(m[1], "")]) for m in compiled.finditer(text)])


DIALECTS = {
    "qt": Dialect("%", _read_qt, spare=lambda keys: 0),
    "qt-plural": Dialect("%n", _reader("%L?(n)")),
    "kde": Dialect("%", _read_kde, spare=_spare_in_kde),
    "kde-kuit": Dialect("%", _read_kuit, spare=_spare_in_kde),
    "sh": Dialect("$", _read_shell),
    "webextension": Dialect("$", _read_extension, needs_arguments=True),
    "perl-brace": Dialect("{", _reader(rf"\{{({_NAME})\}}")),
}
