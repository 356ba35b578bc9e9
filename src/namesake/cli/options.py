"""The options, streams and exit statuses that the commands share."""

import os
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, BinaryIO

import typer

from namesake.errors import NamesakeError
from namesake.text.files import whole_file

EXIT_MISTAKE, EXIT_UNTRANSLATED = 1, 3
_MOST_LINKS = 8


def takes(value: str, help: str, *flags: str) -> Any:
    """An option with a value. Without `flags` it is named after its parameter."""
    return typer.Option(*flags, metavar=value, help=help)


Input = Annotated[Path | None, takes("FILE", "Read this, not stdin.", "--input", "-i")]
Output = Annotated[Path | None, takes("FILE", "Write this, not stdout.", "--output", "-o")]
GlossaryFiles = Annotated[
    list[Path] | None, takes("FILE", "Terms, as CSV, xlsx, TBX and more. Repeatable.", "--glossary")
]
GlossaryColumns = Annotated[
    str | None, takes("TERM,TRANSLATION", "A glossary's columns, by heading or number.", "--glossary-columns")
]
PatternOptions = Annotated[
    list[str] | None, takes("LABEL=REGEX", "Protect more text. Repeatable.", "--pattern")
]


@contextmanager
def reading(path: Path | None) -> Iterator[tuple[BinaryIO, str]]:
    if path is None or str(path) == "-":
        yield sys.stdin.buffer, "stdin"
    else:
        with path.open("rb") as stream:
            yield stream, str(path)


@contextmanager
def writing(path: Path | None) -> Iterator[BinaryIO]:
    """A file is replaced once all has gone well, and only if nothing else has written to it meanwhile."""
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
    elif is_stream(path):
        descriptor = _descriptor(path)
        with path.open("ab") if descriptor is None else os.fdopen(os.dup(descriptor), "wb") as stream:
            yield stream
    else:
        if (before := _version(path)) and not os.access(path, os.W_OK):
            raise NamesakeError(f"{path} is read-only. Make it writable, or give -o another file.")
        with _cleaning_up_on_signals(), whole_file(path) as scratch:
            with scratch.open("wb") as stream:
                yield stream
            if _version(path) != before:
                raise NamesakeError(f"{path} was changed during the run, and is left as it is. Run again.")


def is_stream(path: Path) -> bool:
    """Whether it is stdout, a pipe or a device, which cannot be replaced."""
    return str(path) == "-" or _descriptor(path) is not None or (path.exists() and not path.is_file())


def _descriptor(path: Path) -> int | None:
    """1 for `/dev/stdout`, `/dev/fd/1`, and a link to either."""
    for _ in range(_MOST_LINKS):
        if re.fullmatch(r"/(?:dev|proc/.+)/fd", str(path.parent.resolve())) and path.name.isdecimal():
            return int(path.name)
        if path.is_symlink():
            path = path.parent / path.readlink()
    return None


def _version(path: Path) -> tuple[int, ...] | None:
    if not path.exists():
        return None
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns


@contextmanager
def _cleaning_up_on_signals() -> Iterator[None]:
    """By default these end the process on the spot. One that `nohup` has turned off stays off."""
    fatal = [one for one in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(one) == signal.SIG_DFL]
    for one in fatal:
        signal.signal(one, lambda number, frame: sys.exit(128 + number))
    try:
        yield
    finally:
        for one in fatal:
            signal.signal(one, signal.SIG_DFL)
