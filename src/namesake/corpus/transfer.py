"""One file over HTTP. A transfer that breaks off goes on from its last byte, in this run or a later one."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import sleep
from typing import IO, Any

import requests
import urllib3

from namesake.backends.endpoint.client import LONGEST_PAUSE, retry_after
from namesake.formats.archives import MEGABYTE
from namesake.progress import log, track
from namesake.runtime.locks import lock
from namesake.text.files import read_json, write_json

TIMEOUT_SECONDS = 60
# In a row, and not counting those that bring more of the file.
ATTEMPTS = 4
PASSING_STATUSES = (408, 429, 500, 502, 503, 504)
PASSING_ERRORS = (requests.ConnectionError, requests.Timeout, urllib3.exceptions.HTTPError)
CONTENT_RANGE = re.compile(r"bytes (\d+)-\d+/(\d+)")


class _Setback(OSError):
    """A fault that may pass, and the pause that the server asked for."""

    def __init__(self, reason: str, pause: float | None = None) -> None:
        super().__init__(reason)
        self.pause = pause


class Transfer:
    """The part of a file that has come so far, at `path`. Beside it lies a note of the version it is of."""

    def __init__(self, url: str, path: Path, stream: IO[bytes], has_checksum: bool) -> None:
        self.path, self._url, self._stream = path, url, stream
        self._note = path.with_name(f"{path.name}.json")
        self._version: dict[str, Any] = {}
        with suppress(OSError, ValueError):
            self._version = read_json(self._note)
        # Since an earlier run, the file may have changed. Only a validator or a checksum would show that.
        if not (self._version and (self._version["validator"] or has_checksum)):
            self.discard()

    @property
    def size(self) -> int:
        return os.fstat(self._stream.fileno()).st_size

    def discard(self) -> None:
        self._stream.truncate(0)
        self._note.unlink(missing_ok=True)

    def complete(self) -> None:
        """Fetch what is missing. Raises OSError."""
        failures, most = 0, self.size
        while True:
            try:
                return self._request()
            except (_Setback, *PASSING_ERRORS) as error:
                failures, most = 1 if self.size > most else failures + 1, max(most, self.size)
                pause = max(getattr(error, "pause", None) or 0, 2 ** (failures - 1))
                if pause > LONGEST_PAUSE:
                    raise OSError(f"{error}, and the server asks to wait {pause / 60:,.0f} minutes") from None
                if failures == ATTEMPTS:
                    raise OSError(str(error)) from None
                log.info(f"Stopped at {self.size / MEGABYTE:,.1f} MB. Trying again in {pause:.0f} seconds.")
                sleep(pause)

    def _request(self) -> None:
        headers = {"Accept-Encoding": "identity"}
        if self.size:
            headers |= {"Range": f"bytes={self.size}-", "If-Range": self._version["validator"]}
        # requests leaves out a header that is None.
        with requests.get(self._url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
            if response.status_code in PASSING_STATUSES:
                raise _Setback(f"status {response.status_code}", retry_after(response.headers))
            if response.status_code in (206, 416):
                self._require_next_part(response)
            else:
                response.raise_for_status()
                self._start(response)
            # The bytes as they are sent, which a checksum covers. Servers label a .gz file as gzip-encoded.
            chunks = response.raw.stream(MEGABYTE, decode_content=False)
            for chunk in track(chunks, f"Downloading {self._url}", "MB"):
                self._stream.write(chunk)
                self._stream.flush()
        if not self.size:
            raise _Setback("the server sent an empty file")
        if self.size < (self._version["size"] or 0):
            raise _Setback("the file was cut short")

    def _start(self, response: requests.Response) -> None:
        self.discard()
        length = response.headers.get("Content-Length", "")
        self._version = {
            "validator": _validator(response),
            "size": int(length) if length.isdecimal() else None,
        }
        write_json(self._note, self._version)

    def _require_next_part(self, response: requests.Response) -> None:
        """Not every server that knows Range heeds If-Range."""
        sent = CONTENT_RANGE.fullmatch(response.headers.get("Content-Range", ""))
        if not (
            sent
            and self.size
            and int(sent[1]) == self.size
            and self._version["size"] in (None, int(sent[2]))
            and _validator(response) in (None, self._version["validator"])
        ):
            self.discard()
            raise _Setback("the server sent a part that does not fit")
        self._version["size"] = int(sent[2])

    def clear_away(self) -> None:
        """Leave only a part that is worth going on from."""
        if not (self.size and _is_at(self._stream, self.path)):
            self._note.unlink(missing_ok=True)
        if not self.size and _is_at(self._stream, self.path):
            self.path.unlink()


@contextmanager
def transferring(url: str, path: Path, has_checksum: bool) -> Iterator[Transfer]:
    """Runs that want the same file take turns. The caller moves `path` away once it is whole."""
    while True:
        with path.open("ab") as stream:
            lock(stream, wait=True)
            if _is_at(stream, path):
                transfer = Transfer(url, path, stream, has_checksum)
                try:
                    yield transfer
                finally:
                    transfer.clear_away()
                return


def _is_at(stream: IO[bytes], path: Path) -> bool:
    with suppress(FileNotFoundError):
        return os.path.samestat(os.fstat(stream.fileno()), path.stat())
    return False


def _validator(response: requests.Response) -> str | None:
    """If-Range takes no weak ETag."""
    tag = response.headers.get("ETag", "W/")
    return response.headers.get("Last-Modified") if tag.startswith("W/") else tag
