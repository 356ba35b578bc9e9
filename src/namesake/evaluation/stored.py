"""Typed values as JSON files."""

from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter

from namesake.text.files import write_lines

T = TypeVar("T")


def save(path: str | Path, kind: type[T], value: T) -> None:
    write_lines(path, [TypeAdapter(kind).dump_json(value).decode()])


def load(path: str | Path, kind: type[T]) -> T:
    return TypeAdapter(kind).validate_json(Path(path).read_bytes())
