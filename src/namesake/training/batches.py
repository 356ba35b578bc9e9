"""Batches of about the same number of tokens, with little padding."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
import torch

from namesake.network.loss import Batch, Tokens
from namesake.network.transformer import EOS, PAD

T = TypeVar("T")
SIDE_OF = dict.fromkeys(("source", "factors", "source_tags"), "source")
SIDE_OF |= dict.fromkeys(("target", "target_tags", "copies"), "target")


class Share(NamedTuple):
    """One process's part of an update, in pieces that fit its device, and the size of the whole update."""

    batches: list[Batch]
    whole: Tokens

    def pinned(self, device: torch.device) -> "Share":
        """In memory that a GPU can copy from while the host goes on."""
        if device.type != "cuda":
            return self
        with torch.cuda.device(device):  # A new thread would otherwise use the first GPU.
            return Share([Batch(*map(torch.Tensor.pin_memory, batch)) for batch in self.batches], self.whole)


class Dataset:
    """Sentence pairs as the flat arrays that `align_tags` writes."""

    def __init__(self, arrays: Mapping[str, np.ndarray], tags: Sequence[str] = ("O",)) -> None:
        self.arrays = arrays
        self.tags = list(tags)
        self._lengths = {side: arrays[f"{side}_lengths"] for side in ("source", "target")}
        self._starts = {side: lengths.cumsum() - lengths for side, lengths in self._lengths.items()}
        self.longer_side = np.maximum(*self._lengths.values())

    @classmethod
    def load(cls, path: str | Path) -> "Dataset":
        from safetensors import safe_open  # Training on arrays in memory needs only torch and numpy.

        # As torch tensors the arrays are mapped, not read, so all processes share one copy.
        with safe_open(path, "pt") as file:
            names = file.keys()
            arrays = {name: file.get_tensor(name).numpy() for name in names}
            return cls(arrays, json.loads(file.metadata()["tags"]))

    def checksum(self) -> str:
        digest = hashlib.sha256()
        for _, array in sorted(self.arrays.items()):
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()

    def in_order(self, batch_tokens: int, rank: int = 0, processes: int = 1) -> Iterator[Batch]:
        groups = self._group(np.arange(len(self.longer_side)), batch_tokens)
        return map(self.batch, groups[rank::processes])

    def shuffled_forever(
        self, batch_tokens: int, max_length: int, seed: int, skip: int = 0
    ) -> Iterator[np.ndarray]:
        """The pairs of each update, from the one after the first `skip`."""
        usable = np.flatnonzero(self.longer_side <= max_length)
        # The lengths alone decide how many updates an epoch has.
        first_epoch, skip = divmod(skip, len(self._group(usable, batch_tokens))) if skip else (0, 0)
        for epoch in count(first_epoch):
            chance = np.random.default_rng([seed, epoch])
            groups = self._group(chance.permutation(usable), batch_tokens)
            yield from (groups[index] for index in chance.permutation(len(groups))[skip:])
            skip = 0

    def share(self, pairs: np.ndarray, device_tokens: int, rank: int = 0, processes: int = 1) -> Share:
        whole = Tokens(*(int(lengths[pairs].sum()) for lengths in self._lengths.values()))
        return Share(list(map(self.batch, self._group(pairs[rank::processes], device_tokens))), whole)

    def batch(self, pairs: np.ndarray) -> Batch:
        def padded(name: str, side: str) -> torch.Tensor:
            lengths = self._lengths[side][pairs, None]
            steps = np.arange(lengths.max())
            values = self.arrays[name][self._starts[side][pairs, None] + np.minimum(steps, lengths - 1)]
            return torch.from_numpy(np.where(steps < lengths, values, PAD).astype(np.int64))

        columns = {name: padded(name, side) for name, side in SIDE_OF.items() if name in self.arrays}
        previous = columns["target"].roll(1, 1)
        previous[:, 0] = EOS  # As in fairseq, the end of sentence also starts one.
        return Batch.of(previous=previous, **columns)

    def _group(self, pairs: np.ndarray, batch_tokens: int) -> list[np.ndarray]:
        pairs = pairs[np.argsort(-self.longer_side[pairs], kind="stable")]
        groups, start = [], 0
        while start < len(pairs):
            size = max(1, batch_tokens // int(self.longer_side[pairs[start]]))
            groups.append(pairs[start : start + size])
            start += size
        return groups


def prefetched(items: Iterator[T]) -> Iterator[T]:
    """The items of an endless iterator, each made by a thread while the one before it is in use."""
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(next, items)
        while True:
            item, coming = coming.result(), thread.submit(next, items)
            yield item
