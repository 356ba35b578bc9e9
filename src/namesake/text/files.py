"""Line files: ended by line feeds alone, and written as UTF-8, whole or not at all."""

import hashlib
import json
import os
import shutil
import sys
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice, zip_longest
from pathlib import Path
from select import select
from typing import IO, Any, BinaryIO, NamedTuple, TypeVar

from xopen import xopen

from namesake.errors import NamesakeError
from namesake.text.encodings import decoded
from namesake.text.spans import Span

T = TypeVar("T")

BLOCK_BYTES = 1 << 17
SECONDS_OF_PAUSE = 0.5
LONGEST_CHARACTER = 4


class Block(NamedTuple):
    first_number: int
    lines: list[str]
    ends: list[str]


def refuse_nul(text: str, name: object) -> None:
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise NamesakeError(
            f"{name}, line {line}: holds NUL bytes, as UTF-16 with no BOM does. Save the file as UTF-8."
        )


def decode_lines(stream: Iterable[bytes], name: str) -> Iterator[str]:
    """The lines that a program writes, which must be UTF-8, without their LF or CRLF."""
    for number, raw in enumerate(stream, 1):
        try:
            line = raw.decode("utf-8-sig" if number == 1 else "utf-8")
        except UnicodeDecodeError:
            raise NamesakeError(f"{name}, line {number}: not UTF-8. Make the program write UTF-8.") from None
        yield line[:-2] if line.endswith("\r\n") else line.removesuffix("\n")


def arriving_lines(
    stream: BinaryIO, name: str, max_length: int, scale: int = 1, languages: Sequence[str] = ()
) -> Iterator[Block]:
    """Lines in blocks, each as soon as it is there, so that a pipe gets answers before it is closed.

    With a `scale` above 1, a block grows to that many times the usual size, unless the pipe pauses.
    """
    has_ended = False

    def pieces() -> Iterator[bytes]:
        nonlocal has_ended
        rest = yield from _arrivals(stream, scale)
        has_ended = True
        yield rest

    numbered = _numbered(pieces(), name, languages, max_length)
    for number, lines in numbered:
        if has_ended:  # A last line with no line feed needs no block of its own.
            lines += [line for _, more in numbered for line in more]
        ends = ["\r\n" if line.endswith("\r") else "\n" for line in lines]
        yield Block(number, [line.removesuffix("\r") for line in lines], ends)


def _arrivals(stream: BinaryIO, scale: int) -> Generator[bytes, None, bytes]:
    """Returns what is left when the stream ends."""
    gathered = bytearray()
    while arrived := os.read(stream.fileno(), BLOCK_BYTES):
        gathered += arrived
        if len(gathered) > (scale - 1) * BLOCK_BYTES or not select([stream], [], [], SECONDS_OF_PAUSE)[0]:
            end = gathered.rfind(b"\n") + 1 or (len(gathered) if len(gathered) > BLOCK_BYTES else 0)
            yield bytes(gathered[:end])
            del gathered[:end]
    return bytes(gathered)


def lines_of(
    stream: IO[bytes], name: str, languages: Sequence[str] = (), max_length: int = sys.maxsize
) -> Iterator[str]:
    """The lines, without their LF or CRLF. The languages tell the code page of a file that is not Unicode."""
    longest = min(LONGEST_CHARACTER * max_length, sys.maxsize)
    pieces = iter(lambda: stream.read(BLOCK_BYTES) + stream.readline(longest), b"")
    for _, lines in _numbered(pieces, name, languages, max_length):
        yield from [line.removesuffix("\r") for line in lines]


def _numbered(
    pieces: Iterable[bytes], name: str, languages: Sequence[str], max_length: int
) -> Iterator[tuple[int, list[str]]]:
    """The lines that each piece completes, after the number of the first."""
    number, unfinished = 1, ""
    for text in decoded(pieces, name, languages):
        if number == 1:
            refuse_nul(text.partition("\n")[0], name)
        *lines, unfinished = (unfinished + text).split("\n")
        if lines:
            yield number, lines
            number += len(lines)
        if len(unfinished) - 1 > max_length:
            raise NamesakeError(
                f"{name}, line {number}: The line is longer than the limit of {max_length:,} characters. "
                "Split it into shorter lines, ended by LF or CRLF."
            )
    if unfinished:
        yield number, [unfinished]


def read_lines(
    path: str | Path, languages: Sequence[str] = (), max_length: int = sys.maxsize
) -> Iterator[str]:
    """Stream a plain or compressed text file."""
    try:
        with xopen(path, "rb", threads=0) as stream:
            yield from lines_of(stream, str(path), languages, max_length)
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
    return side_by_side(paths, map(read_lines, paths))


def side_by_side(names: Sequence[object], files: Iterable[Iterable[str]]) -> Iterator[tuple[str, ...]]:
    """Line N of every file. Files of unequal length are an error, unless the surplus lines are blank."""
    rows, blank = enumerate(zip_longest(*files)), []
    for number, lines in rows:
        if None in lines:
            _refuse_surplus(names, number, chain([lines], (row for _, row in rows)))
            return
        # Blank lines wait, as they may be the start of such a surplus.
        if not any(map(str.strip, lines)):
            blank.append(lines)
            continue
        if blank:
            yield from blank
            blank.clear()
        yield lines
    yield from blank


def _refuse_surplus(names: Sequence[object], shared: int, rows: Iterable[tuple[str | None, ...]]) -> None:
    counts, has_text = [shared] * len(names), False
    for lines in rows:
        counts = [count + (line is not None) for count, line in zip(counts, lines, strict=True)]
        has_text = has_text or any(line and line.strip() for line in lines)
    if has_text:
        listed = ", ".join(f"{name} has {count} lines" for name, count in zip(names, counts, strict=True))
        raise NamesakeError(f"Files of unequal length: {listed}. Line N of each must be the same sentence.")


def read_records(path: str | Path) -> Iterator[Any]:
    for number, line in enumerate(read_lines(path), 1):
        try:
            yield json.loads(line)
        except json.JSONDecodeError:
            raise NamesakeError(
                f"{path}, line {number}: damaged or cut short. Copy the file whole, or make it again."
            ) from None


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
def open_output(path: str | Path, compressed: bool = False) -> Iterator[IO[str]]:
    """`read_lines` knows a compressed file by its first bytes."""
    opened: Any = partial(xopen, compresslevel=3, threads=0, format="zst") if compressed else open
    with whole_file(path) as scratch, opened(scratch, "wt", encoding="utf-8", newline="\n") as stream:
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
