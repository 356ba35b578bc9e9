"""The options, streams and exit statuses that the commands share."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, BinaryIO

import typer

from namesake.text.files import whole_file

EXIT_MISTAKE, EXIT_UNTRANSLATED = 1, 3


def takes(value: str, help: str, *flags: str) -> Any:
    """An option with a value. Without `flags` it is named after its parameter."""
    return typer.Option(*flags, metavar=value, help=help)


Input = Annotated[Path | None, takes("FILE", "Read this, not stdin.", "--input", "-i")]
Output = Annotated[Path | None, takes("FILE", "Write this, not stdout.", "--output", "-o")]
GlossaryFiles = Annotated[
    list[Path] | None, takes("FILE", "Terms, as CSV, TSV or TBX. Repeatable.", "--glossary")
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
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
    elif path.exists() and not path.is_file():
        with path.open("wb") as stream:  # A pipe or a device cannot be replaced.
            yield stream
    else:
        with whole_file(path) as scratch, scratch.open("wb") as stream:
            yield stream
