"""The formats that a file or an option may declare for a message.

A dialect is named as gettext's flag is, with or without `-format`. `no-c-format` denies one. `gettext` says
that the message is a PO entry. Other names are ignored, and the patterns guess.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from namesake.errors import NamesakeError
from namesake.find.dialects import fields, message_formats, printf, variables
from namesake.find.dialects.directives import Dialect, Reading

DIALECTS: dict[str, Dialect] = (
    printf.DIALECTS | fields.DIALECTS | variables.DIALECTS | message_formats.DIALECTS
)
GETTEXT = "gettext"


class Named(NamedTuple):
    declared: tuple[Dialect, ...]
    denied: tuple[Dialect, ...]


@lru_cache(256)
def named(dialects: tuple[str, ...]) -> Named:
    names = dict.fromkeys(map(_short, dialects))
    return Named(
        tuple(DIALECTS[name] for name in names if name in DIALECTS),
        tuple(DIALECTS[name[3:]] for name in names if name.startswith("no-") and name[3:] in DIALECTS),
    )


def readings(source: str, dialects: Sequence[str]) -> list[tuple[Dialect, Reading]]:
    """The declared dialects that hold for a source, each with what it reads there.

    As in `msgfmt`, a dialect does not hold for a source that is not valid in it.
    """
    declared = named(tuple(dialects)).declared
    if not declared:
        return []
    found = [(dialect, dialect.read(source)) for dialect in declared]
    return [
        (dialect, reading)
        for dialect, reading in found
        if not reading.flaw and (not dialect.needs_arguments or _takes_arguments(reading, source))
    ]


def only(dialects: Sequence[str], kept: Sequence[Dialect]) -> list[str]:
    """The names, without those that declare any other dialect than these."""
    return [name for name in dialects if _short(name) not in DIALECTS or DIALECTS[_short(name)] in kept]


def escape(text: str, source: str, dialects: Sequence[str]) -> str:
    """Plain text that a model wrote between directives, as a translation of the source must spell it."""
    for dialect in {dialect.escape: dialect for dialect, _ in readings(source, dialects)}.values():
        text = dialect.escape(text)
    return text


def unescape(text: str, source: str, dialects: Sequence[str]) -> str:
    """Text between the source's directives, as a model should read it: Java's `can''t` is `can't`."""
    for dialect, _ in readings(source, dialects):
        text = dialect.unescape(text)
    return text


def parse_dialect_options(options: Sequence[str]) -> tuple[str, ...]:
    for option in options:
        if option != GETTEXT and _short(option).removeprefix("no-") not in DIALECTS:
            raise NamesakeError(
                f"There is no dialect {option!r}. Choose from {', '.join(sorted([*DIALECTS, GETTEXT]))}."
            )
    return tuple(options)


@lru_cache(256)
def _short(name: str) -> str:
    return name.removesuffix("-format").removeprefix("possible-")


def _takes_arguments(reading: Reading, source: str) -> bool:
    """The `% d` of `50% done` does not count."""
    return any(d.uses and not source.startswith("% ", d.start) for d in reading.directives)
