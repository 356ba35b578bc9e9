"""Read fairseq's checkpoints without running any code that is in them.

Usage: checkpoints.py OUTPUT CHECKPOINTS. Saves their mean weights as arrays, and prints their updates.
"""

import argparse
import json
import sys
from collections import OrderedDict, defaultdict
from typing import Any

import numpy as np
import torch
from fairseq.logging import meters


def allow_plain_classes() -> None:
    """Settings and statistics. torch then refuses every other class or function that a file names."""
    statistics = [meters.AverageMeter, meters.TimeMeter, meters.StopwatchMeter]
    under_old_names = [(meter, f"fairseq.meters.{meter.__name__}") for meter in statistics]
    allowed: list[Any] = [argparse.Namespace, OrderedDict, defaultdict, *statistics, *under_old_names]
    # With --eval-bleu the statistics hold arrays of numbers. One of objects would still be refused.
    arrays: list[Any] = [np.ndarray, np.dtype, *(type(np.dtype(kind)) for kind in ("i4", "i8", "f4", "f8"))]
    for value in (np.zeros(1), np.float64(0)):
        build = value.__reduce__()[0]
        arrays += [(build, f"numpy.{core}.multiarray.{build.__name__}") for core in ("core", "_core")]  # type: ignore[union-attr]
    torch.serialization.add_safe_globals(allowed + arrays)


def read_checkpoint(path: str) -> Any:
    allow_plain_classes()
    return torch.load(path, map_location="cpu", weights_only=True)


if __name__ == "__main__":
    states = [read_checkpoint(path) for path in sys.argv[2:]]
    names = states[0]["model"]
    means = {name: torch.stack([state["model"][name].float() for state in states]).mean(0) for name in names}
    np.savez(sys.argv[1], **{name: mean.numpy() for name, mean in means.items()})  # type: ignore[arg-type]
    print(json.dumps(sorted(state["optimizer_history"][-1]["num_updates"] for state in states)))
