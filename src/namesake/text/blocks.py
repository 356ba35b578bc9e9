"""Line-by-line work on a large corpus, in blocks that processes and cluster jobs share out.

A block's result depends on its lines and its number alone, so the bytes are the same however they are shared.
"""

import multiprocessing
import os
import shutil
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ProcessPoolExecutor
from io import BytesIO
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec
from xopen import xopen

from namesake.errors import NamesakeError
from namesake.progress import Tally
from namesake.text.files import read_lines, whole_file
from namesake.text.spans import Span

B = TypeVar("B", bound=Sized)
R = TypeVar("R")
Rows = list[tuple[str, ...]]

# Added pairs are drawn within a block, so a change here changes training text.
BLOCK_LINES = 20_000

parse_spans: Callable[[str], list[Span]] = msgspec.json.Decoder(list[Span]).decode
# One JSON line for each item.
json_lines: Callable[[Iterable[Any]], bytes] = msgspec.json.Encoder().encode_lines


def row_blocks(*paths: str | Path, size: int | None = None) -> Iterator[Rows]:
    """Line N of every file, a block at a time."""
    files = [read_lines(path) for path in paths]
    while any(columns := [list(islice(lines, size or BLOCK_LINES)) for lines in files]):
        if len(set(map(len, columns))) > 1:
            raise NamesakeError(f"Files of unequal length: {', '.join(map(str, paths))}. Make them again.")
        yield list(zip(*columns, strict=True))


class Division(NamedTuple):
    """The blocks that one job takes, and the processes that it runs. Shards count from 0."""

    processes: int = 1
    shard: int = 0
    shards: int = 1

    def whole(self) -> "Division":
        """For what every shard must know of all the blocks."""
        return Division(self.processes)

    def map(
        self, work: Callable[[int, B], R], blocks: Callable[[], Iterable[B]], task: str, unit: str = "pairs"
    ) -> Iterator[R]:
        """The result of `work(number, block)` for each of this job's blocks, in order."""
        numbered: Iterator[tuple[int, B]] = enumerate(blocks())
        if self.shards > 1:
            total = sum(1 for _ in blocks())
            numbered = islice(numbered, *(total * (self.shard + end) // self.shards for end in (0, 1)))
        first = list(islice(numbered, self.processes))
        counted = _counted(chain(first, numbered), Tally(task, unit))
        return _forked(work, counted, len(first)) if len(first) > 1 else (work(*one) for one in counted)

    def map_rows(self, work: Callable[[Rows], R], paths: Iterable[str | Path], task: str) -> Iterator[R]:
        paths = list(paths)
        return self.map(lambda _, rows: work(rows), lambda: row_blocks(*paths), task)


ALONE = Division()


def _counted(blocks: Iterable[tuple[int, B]], tally: Tally) -> Iterator[tuple[int, B]]:
    for number, block in blocks:
        yield number, block
        tally.add(len(block))


def _forked(work: Callable[[int, B], R], blocks: Iterable[tuple[int, B]], processes: int) -> Iterator[R]:
    """Forked workers share the tables that `work` holds, which need no pickling."""
    with ProcessPoolExecutor(processes, multiprocessing.get_context("fork"), _start, (work,)) as pool:
        waiting: deque[Future[R]] = deque()
        for block in blocks:
            waiting.append(pool.submit(_work_on, *block))
            if len(waiting) > processes + 1:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


_work: Callable[[int, Any], Any]


def _start(work: Callable[[int, Any], Any]) -> None:
    global _work
    _work = work
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """After a kill, a worker would wait for ever, and keep the next run from starting."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work_on(number: int, block: Any) -> Any:
    return _work(number, block)


def packed(content: bytes) -> bytes:
    """A Zstandard frame. Frames laid end to end are read as one file."""
    frame = BytesIO()
    with xopen(frame, "wb", compresslevel=1, threads=0, format="zst") as stream:
        stream.write(content)
    return frame.getvalue()


def write_blocks(path: str | Path, blocks: Iterable[bytes]) -> None:
    with whole_file(path) as scratch, scratch.open("wb") as stream:
        stream.writelines(blocks)


def join_files(parts: Iterable[str | Path], path: str | Path) -> None:
    with whole_file(path) as scratch, scratch.open("wb") as stream:
        for part in parts:
            with Path(part).open("rb") as content:
                shutil.copyfileobj(content, stream)
