"""What to train and how, as plain values."""

import math
from dataclasses import dataclass

PLATEAU_VALIDATIONS, PLATEAU_FACTOR = 8, 0.7


@dataclass(frozen=True)
class Recipe:
    updates: int
    batch_tokens: int = 2000
    max_length: int = 128
    optimiser: str = "muon"
    learning_rate: float = 3e-3
    schedule: str = "linear"
    warmup: int = 100
    weight_decay: float = 0.0
    clip_norm: float | None = 1.0
    validate_every: int = 250
    patience: int | None = None
    average: int = 1
    precision: str = "auto"
    seed: int = 1

    def rate(self, update: int, plateaus: int = 0) -> float:
        """The learning rate of an update, counted from 1."""
        if update <= self.warmup:
            return self.learning_rate * update / self.warmup
        if self.schedule == "linear":
            return self.learning_rate * (self.updates - update + 1) / (self.updates - self.warmup)
        if self.schedule == "inverse-sqrt":
            return self.learning_rate * math.sqrt(max(self.warmup, 1) / update)
        return self.learning_rate * PLATEAU_FACTOR**plateaus


@dataclass(frozen=True)
class Run:
    """How the work is done. A run may be resumed with other values."""

    name: str = "train"
    device_tokens: int = 8192
    checkpoint: str | None = None
    checkpoint_seconds: float = 600.0
