"""Read fairseq's checkpoints without running any code that is in them."""

import argparse
from collections import OrderedDict, defaultdict
from typing import Any

import torch
from fairseq.logging import meters


def allow_plain_classes() -> None:
    """Settings and statistics. torch then refuses every other class or function that a file names."""
    statistics = [meters.AverageMeter, meters.TimeMeter, meters.StopwatchMeter]
    under_old_names = [(meter, f"fairseq.meters.{meter.__name__}") for meter in statistics]
    allowed: list[Any] = [argparse.Namespace, OrderedDict, defaultdict, *statistics, *under_old_names]
    torch.serialization.add_safe_globals(allowed)


def read_checkpoint(path: str) -> Any:
    allow_plain_classes()
    return torch.load(path, map_location="cpu", weights_only=True)
