"""From ids to the arrays that the trainer reads: a value for each id, and for each end of a sentence.

Each has the smallest type that holds its values. Those of tags and factors are left out if there is no span.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from tempfile import TemporaryFile
from typing import NamedTuple

import msgspec
import numpy as np
from safetensors import safe_open
from safetensors.numpy import load, save_file

from namesake.errors import NamesakeError
from namesake.network.subwords.tags import OUTSIDE, factor_numbers, tag_numbers
from namesake.prepare.records import Cut, narrowed
from namesake.text.blocks import ALONE, Division, Rows, row_blocks
from namesake.text.files import json_line, whole_file

SIDE_OF = {"source_tags": "source", "factors": "source", "target_tags": "target", "copies": "target"}


class Part(NamedTuple):
    """Some pairs' arrays, and the tags that their numbers stand for."""

    arrays: dict[str, np.ndarray]
    tags: list[str]


def align_tags(encoded: str, factor_labels: Sequence[str], output: str, division: Division = ALONE) -> None:
    def part(_: int, rows: Rows) -> Part:
        try:
            return _tagged(msgspec.json.decode(rows[0][0], type=Cut), factor_labels)
        except msgspec.DecodeError:
            raise NamesakeError(
                f"{encoded} is damaged, or from another version. Delete it, and run again."
            ) from None

    _save(division.map(part, lambda: row_blocks(encoded, size=1), "align tags", "blocks"), output)


def join_arrays(shards: Iterable[str], output: str) -> None:
    def parts() -> Iterator[Part]:
        for shard in shards:
            with safe_open(shard, "np") as file:
                names = file.keys()
                yield Part(
                    {name: file.get_tensor(name) for name in names}, json.loads(file.metadata()["tags"])
                )

    _save(parts(), output)


def _tagged(cut: Cut, factor_labels: Sequence[str]) -> Part:
    arrays, tag_ids = load(cut["arrays"]), {OUTSIDE: 0}
    for name, labels in cut["labels"].items():
        size = len(arrays[SIDE_OF[name]])
        if name == "factors":
            arrays[name] = narrowed(factor_numbers(size, arrays[name], labels, factor_labels))
        else:
            numbers, tags = tag_numbers(size, arrays[name], labels)
            arrays[name] = _renumbered(numbers, tags, tag_ids)
    return Part(arrays, list(tag_ids))


def _renumbered(numbers: np.ndarray, tags: list[str], tag_ids: dict[str, int]) -> np.ndarray:
    """New tags are added to `tag_ids`."""
    return narrowed(np.array([tag_ids.setdefault(tag, len(tag_ids)) for tag in tags], np.uint16)[numbers])


def _save(parts: Iterable[Part], output: str) -> None:
    """The pieces wait on disk, so that the corpus is in memory only once."""
    tag_ids = {OUTSIDE: 0}
    # For each piece: the place where it starts, and the place on disk.
    pieces: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
    sizes: defaultdict[str, int] = defaultdict(int)
    types: dict[str, np.dtype] = {}
    with whole_file(output) as scratch, TemporaryFile(dir=scratch.parent) as waiting:
        for arrays, tags in parts:
            for name, values in arrays.items():
                piece = _renumbered(values, tags, tag_ids) if name.endswith("_tags") else values
                pieces[name].append((sizes[SIDE_OF.get(name, name)], waiting.tell()))
                types[name] = np.promote_types(types.get(name, np.uint8), piece.dtype)
                np.save(waiting, piece)
            for name in arrays.keys() - SIDE_OF.keys():
                sizes[name] += len(arrays[name])
        joined = {name: np.zeros(sizes[SIDE_OF.get(name, name)], kind) for name, kind in types.items()}
        for name, whole in joined.items():
            for start, place in pieces[name]:
                waiting.seek(place)
                piece = np.load(waiting)
                whole[start : start + len(piece)] = piece
        scratch.touch()
        mode = scratch.stat().st_mode
        save_file(joined, scratch, metadata={"tags": json_line(list(tag_ids))})
        scratch.chmod(mode)  # safetensors lets only the owner read it.
