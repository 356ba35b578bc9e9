"""An input file as a stream: plain, compressed, or a member of an archive that is never unpacked."""

import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from fnmatch import fnmatchcase
from io import BufferedReader, RawIOBase
from pathlib import Path, PurePosixPath
from typing import IO, Any

from xopen import xopen

from namesake.errors import NamesakeError
from namesake.text.files import lines_of

ARCHIVE_SUFFIXES = {".zip", ".whl", ".tar", ".tgz"}
COMPRESSION_SUFFIXES = {".gz", ".bz2", ".xz", ".zst"}
DAMAGE = (OSError, EOFError, zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError)
MEMBERS_SHOWN = 3
MEGABYTE = 1_000_000
# Text shrinks to a third or so, and wordy XML to a thirtieth.
MAX_EXPANSION = 200
ALWAYS_ALLOWED_BYTES = 20 * MEGABYTE
MAX_LINE_CHARACTERS = 1_000_000
MAX_WHOLE_BYTES = 50 * MEGABYTE


def is_archive(name: str) -> bool:
    return PurePosixPath(uncompressed_name(name)).suffix.lower() in ARCHIVE_SUFFIXES


def uncompressed_name(name: str) -> str:
    path = PurePosixPath(name)
    return path.stem if path.suffix.lower() in COMPRESSION_SUFFIXES else path.name


@dataclass(frozen=True)
class InputFile:
    path: Path
    member: str | None = None
    is_limited: bool = True  # A corpus, which may be a download, has a lower limit than a file that is named.

    def __str__(self) -> str:
        return f"{self.path}: {self.member}" if self.member else str(self.path)

    def lines(self, languages: Sequence[str] = ()) -> Iterator[str]:
        with self.open() as stream:
            yield from lines_of(stream, str(self), languages, MAX_LINE_CHARACTERS)

    def content(self) -> bytes:
        """For the formats that cannot be streamed."""
        limit = MAX_WHOLE_BYTES * (1 if self.is_limited else 10)
        with self.open() as stream:
            is_over = not self.member and self.path.stat().st_size > limit
            content = b"" if is_over else stream.read(limit + 1)
        if is_over or len(content) > limit:
            raise NamesakeError(
                f"{self} is larger than this format's limit of {limit // MEGABYTE} MB. "
                "Split it. A corpus lists its files under `parts`."
            )
        return content

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with ExitStack() as stack:
                stream = stack.enter_context(self._stream())
                if self.member and PurePosixPath(self.member).suffix in COMPRESSION_SUFFIXES:
                    stream = stack.enter_context(xopen(stream, "rb", threads=0))
                yield BufferedReader(_Bounded(stream, str(self), self.path.stat().st_size), 1 << 16)
        except DAMAGE as error:
            raise NamesakeError(f"Cannot read {self}: {getattr(error, 'strerror', None) or error}.") from None

    def _stream(self) -> AbstractContextManager[IO[bytes]]:
        if self.member:
            open_member = _zip_member if zipfile.is_zipfile(self.path) else _tar_member
            return open_member(self.path, self.member.removeprefix("./"))
        if is_archive(self.path.name):
            raise NamesakeError(f"{self.path} is an archive. Name the file to read in it with `member`.")
        return xopen(self.path, "rb", threads=0)


def decode(content: bytes, path: object, encoding: str = "UTF-8") -> str:
    """The text without its byte-order mark."""
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise NamesakeError(f"{path}, line {line}: not {encoding}. Save the file as UTF-8.") from None
    # UTF-16 without a byte-order mark can pass for UTF-8 that is full of these.
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise NamesakeError(f"{path}, line {line}: not {encoding} text. Save the file as UTF-8.")
    return text.removeprefix("\ufeff")


def is_utf8(content: bytes) -> bool:
    return content.decode(errors="replace").encode() == content


class _Bounded(RawIOBase):
    """A compressed file declares no size, so its bytes are counted as they come."""

    def __init__(self, stream: IO[bytes], name: str, packed: int) -> None:
        self._stream, self._name, self._packed = stream, name, packed
        self._count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(min(len(buffer), MEGABYTE))
        buffer[: len(data)] = data
        self._count += len(data)
        if self._packed:  # A pipe has no size.
            check_expansion(self._name, self._count, self._packed)
        return len(data)


def check_expansion(name: str, unpacked: int, packed: int) -> None:
    if unpacked > max(ALWAYS_ALLOWED_BYTES, MAX_EXPANSION * packed):
        raise NamesakeError(
            f"{name} unpacks to more than {MAX_EXPANSION} times its packed size of {packed:,} bytes, "
            "which no real text does. If you trust it, unpack it yourself and give the `path`."
        )


@contextmanager
def _zip_member(path: Path, member: str) -> Iterator[IO[bytes]]:
    with zipfile.ZipFile(path) as archive:
        names = [entry.filename for entry in archive.infolist() if not entry.is_dir()]
        entry = archive.getinfo(_only_match(path, member, names))
        check_expansion(f"{path}: {entry.filename}", entry.file_size, entry.compress_size)
        try:
            stream = archive.open(entry)
        except RuntimeError as error:  # Encrypted, or compressed in a way that Python lacks.
            raise NamesakeError(f"Cannot read {path}: {error}. Unpack it, and give the `path`.") from None
        with stream:
            yield stream


@contextmanager
def _tar_member(path: Path, member: str) -> Iterator[IO[bytes]]:
    if not tarfile.is_tarfile(path):
        raise NamesakeError(f"{path} is not a zip or tar archive. Mend the file, or remove `member`.")
    entries, packed = {}, path.stat().st_size
    with tarfile.open(path) as archive:
        for entry in archive:
            name = entry.name.removeprefix("./")
            # To pass over a member is to unpack it.
            check_expansion(f"{path}: {name}", entry.offset_data + entry.size, packed)
            if entry.isfile():
                entries[name] = entry
                if name == member:
                    break
        stream = archive.extractfile(entries[_only_match(path, member, list(entries))])
        assert stream
        yield stream


def _only_match(path: Path, member: str, names: list[str]) -> str:
    if member in names:
        return member
    # macOS packs a file of attributes, `._name`, beside each file.
    found = [name for name in names if fnmatchcase(name, member) and not Path(name).name.startswith("._")]
    if len(found) == 1:
        return found[0]
    if found:
        shown = ", ".join(found[:MEMBERS_SHOWN])
        raise NamesakeError(
            f"{path} holds {len(found)} files that match {member}, such as {shown}. Name one."
        )
    nearest = ", ".join(get_close_matches(member, names, n=MEMBERS_SHOWN, cutoff=0)) or "none"
    raise NamesakeError(f"{path} holds no file {member}. Mend `member`; the nearest names are: {nearest}.")
