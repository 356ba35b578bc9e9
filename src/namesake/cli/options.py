"""The options, streams and exit statuses that the commands share."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from namesake.text.files import whole_file

EXIT_MISTAKE, EXIT_UNTRANSLATED = 1, 3

Input = Annotated[Path | None, typer.Option("--input", "-i", metavar="FILE", help="Read this, not stdin.")]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write this, not stdout.")
]
GlossaryFiles = Annotated[
    list[Path] | None,
    typer.Option("--glossary", metavar="FILE", help="Terms, as CSV, TSV or TBX. Repeatable."),
]
PatternOptions = Annotated[
    list[str] | None, typer.Option("--pattern", metavar="LABEL=REGEX", help="Protect more text. Repeatable.")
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
