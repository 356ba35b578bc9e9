"""The processes that train one network together: NCCL between GPUs, gloo between CPUs."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import torch
from torch import Tensor, distributed


@dataclass(frozen=True)
class World:
    device: torch.device
    rank: int = 0
    size: int = 1

    @property
    def leads(self) -> bool:
        return self.rank == 0

    def total(self, values: Tensor) -> Tensor:
        """The sum over all processes, in place."""
        if self.size > 1:
            distributed.all_reduce(values)
        return values

    def any(self, flag: bool) -> bool:
        """Agreed between the hosts, so that nobody waits for a GPU."""
        return flag if self.size == 1 else bool(self.total(torch.tensor(int(flag))))


@contextmanager
def join_world(rendezvous_file: str, rank: int, size: int) -> Iterator[World]:
    device = torch.device("cuda", rank) if torch.cuda.is_available() else torch.device("cpu")
    if device.type == "cuda":
        torch.cuda.set_device(device)
    backend = "cpu:gloo,cuda:nccl" if device.type == "cuda" else "gloo"
    store = distributed.FileStore(rendezvous_file, size)
    distributed.init_process_group(backend, store=store, rank=rank, world_size=size)
    yield World(device, rank, size)
    # Not after a failure: it would wait for processes that are waiting for this one.
    distributed.destroy_process_group()
