"""Dropout whose draws are cheap. On a CPU, torch's own take a fifth of an update."""

import numpy as np
import torch
from torch import Tensor, nn

LEVELS = 1 << 16
DRAWS_PER_WORD = 4


class Dropout(nn.Dropout):
    def forward(self, values: Tensor) -> Tensor:
        if not (self.training and self.p and values.is_cpu):
            return super().forward(values)
        # Seeded from torch, so that its state alone decides a run.
        bits = np.random.SFC64(int(torch.randint(1 << 62, ())))
        words = bits.random_raw(-(-values.numel() // DRAWS_PER_WORD))
        kept = words.view(np.uint16)[: values.numel()] >= int(self.p * LEVELS)
        return (values * torch.from_numpy(kept.view(np.uint8)).to(values.dtype).view(values.shape)).div_(
            1 - self.p
        )
