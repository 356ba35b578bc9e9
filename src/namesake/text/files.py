"""Line files: UTF-8, ended by line feeds alone, and written whole or not at all."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from itertools import islice, zip_longest
from pathlib import Path
from select import select
from typing import IO, Any, BinaryIO, NamedTuple, TypeVar

from xopen import xopen

from namesake.errors import NamesakeError
from namesake.text.spans import Span

T = TypeVar("T")

BLOCK_BYTES = 1 << 17
SECONDS_OF_PAUSE = 0.5
LONGEST_UTF8_CHARACTER = 4


class Block(NamedTuple):
    first_number: int
    lines: list[str]
    ends: list[str]


def decode_lines(stream: Iterable[bytes], name: str, first_number: int = 1) -> Iterator[str]:
    """The lines of a byte stream, without their LF or CRLF and without a byte-order mark."""
    for number, raw in enumerate(stream, first_number):
        try:
            line = raw.decode("utf-8-sig" if number == 1 else "utf-8")
        except UnicodeDecodeError:
            raise NamesakeError(f"{name}, line {number}: not UTF-8. Save the file as UTF-8.") from None
        if number == 1 and "\0" in line:
            raise NamesakeError(f"{name}, line 1: holds NUL bytes, as UTF-16 does. Save the file as UTF-8.")
        yield line[:-2] if line.endswith("\r\n") else line.removesuffix("\n")


def arriving_lines(stream: BinaryIO, name: str, max_length: int, scale: int = 1) -> Iterator[Block]:
    """Lines in blocks, each as soon as it is there, so that a pipe gets answers before it is closed.

    With a `scale` above 1, a block grows to that many times the usual size, unless the pipe pauses.
    """
    number, unfinished = 1, b""
    for arrived in _arrivals(stream, scale):
        whole, feed, unfinished = (unfinished + arrived).rpartition(b"\n")
        if raw := BytesIO(whole + feed).readlines():
            ends = ["\r\n" if line.endswith(b"\r\n") else "\n" for line in raw]
            yield Block(number, list(decode_lines(raw, name, number)), ends)
            number += len(raw)
        if len(unfinished) > LONGEST_UTF8_CHARACTER * (max_length + 1):
            raise NamesakeError(
                f"{name}, line {number}: The line is longer than the limit of {max_length:,} characters. "
                "Split it into shorter lines."
            )


def _arrivals(stream: BinaryIO, scale: int) -> Iterator[bytes]:
    """The last one ends with a line feed."""
    gathered, last = bytearray(), b"\n"
    while arrived := os.read(stream.fileno(), BLOCK_BYTES):
        gathered += (last := arrived)
        if len(gathered) > (scale - 1) * BLOCK_BYTES or not select([stream], [], [], SECONDS_OF_PAUSE)[0]:
            yield bytes(gathered)
            gathered.clear()
    yield bytes(gathered) + b"\n" * (not last.endswith(b"\n"))


def read_lines(path: str | Path) -> Iterator[str]:
    """Stream a plain or compressed text file."""
    try:
        with xopen(path, "rb", threads=0) as stream:
            yield from decode_lines(stream, str(path))
    except (OSError, EOFError) as error:
        raise NamesakeError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None


class Shard:
    """Part `index`, from 0, of a text cut into `count` runs of lines of nearly equal number."""

    def __init__(self, path: str | Path, index: int = 0, count: int = 1) -> None:
        total = sum(1 for _ in read_lines(path))
        self.path, self.start, self.end = path, total * index // count, total * (index + 1) // count

    def __iter__(self) -> Iterator[str]:
        return islice(read_lines(self.path), self.start, self.end)

    def digest(self) -> str:
        digest = hashlib.sha256()
        for line in self:
            digest.update(line.encode() + b"\n")
        return digest.hexdigest()


def read_parallel(*paths: str | Path) -> Iterator[tuple[str, ...]]:
    return side_by_side(paths, read_lines)


def side_by_side(files: Sequence[T], read: Callable[[T], Iterable[str]]) -> Iterator[tuple[str, ...]]:
    """Line N of every file. Files of unequal length are an error."""
    for lines in zip_longest(*map(read, files)):
        if None in lines:
            counts = ", ".join(f"{file} has {sum(1 for _ in read(file))} lines" for file in files)
            raise NamesakeError(
                f"Files of unequal length: {counts}. Line N of each must be the same sentence."
            )
        yield lines


def read_records(path: str | Path) -> Iterator[Any]:
    return map(json.loads, read_lines(path))


def read_spans(path: str | Path) -> Iterator[list[Span]]:
    """A span file has one JSON list of `[start, end, label]` for each line of its text."""
    return ([Span(*span) for span in record] for record in read_records(path))


def read_json(path: str | Path) -> Any:
    return json.loads(Path(path).read_text(encoding="utf-8"))


@contextmanager
def whole_file(path: str | Path) -> Iterator[Path]:
    """A scratch path that replaces `path` if the block ends well, and is removed if it does not."""
    final = Path(path).resolve()
    final.parent.mkdir(parents=True, exist_ok=True)
    scratch = final.with_name(f".{final.name}.{os.getpid()}.part")
    try:
        yield scratch
        if final.exists():
            shutil.copymode(final, scratch)
        scratch.replace(final)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def open_output(path: str | Path) -> Iterator[IO[str]]:
    with whole_file(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as stream:
        yield stream


def json_line(record: Any) -> str:
    return json.dumps(record, ensure_ascii=False) + "\n"


def write_lines(path: str | Path, lines: Iterable[str]) -> None:
    with open_output(path) as stream:
        stream.writelines(line + "\n" for line in lines)


def write_records(path: str | Path, records: Iterable[Any]) -> None:
    with open_output(path) as stream:
        stream.writelines(map(json_line, records))


def write_json(path: str | Path, value: Any) -> None:
    write_lines(path, [json.dumps(value, ensure_ascii=False, indent=2)])


def chunked(items: Iterable[T], size: int) -> Iterator[list[T]]:
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk


def checksum(path: str | Path, kind: str = "sha256") -> str:
    with Path(path).open("rb") as stream:
        return hashlib.file_digest(stream, lambda: hashlib.new(kind, usedforsecurity=False)).hexdigest()
