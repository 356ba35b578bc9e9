"""The Muon optimiser (Jordan et al. 2024), scaled to take Adam's learning rate (Liu et al. 2025)."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM = 0.95
NEWTON_SCHULZ_STEPS, (A, B, C) = 5, (3.4445, -4.775, 2.0315)
ADAM_UPDATE_SIZE = 0.2


class Muon(torch.optim.Optimizer):
    """The Muon optimiser (Jordan et al. 2024), scaled to take Adam's learning rate (Liu et al. 2025).

    As `torch.optim.Muon`, but it treats matrices of one shape together, and needs no bf16 hardware.
    """

    def __init__(self, matrices: Iterable[Tensor], weight_decay: float, dtype: torch.dtype) -> None:
        by_shape = defaultdict(list)
        for matrix in matrices:
            by_shape[matrix.shape].append(matrix)
        groups = [{"params": same} for same in by_shape.values()]
        super().__init__(groups, {"lr": 0.0, "weight_decay": weight_decay})
        self._dtype = dtype

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            matrices = group["params"]
            gradients = torch.stack([matrix.grad for matrix in matrices])
            state = self.state[matrices[0]]
            if not state:
                state["momentum"] = torch.zeros_like(gradients)
            momentum = state["momentum"].lerp_(gradients, 1 - MOMENTUM)
            updates = _orthogonalised(gradients.lerp_(momentum, MOMENTUM).to(self._dtype)).float()
            size = group["lr"] * ADAM_UPDATE_SIZE * max(matrices[0].shape) ** 0.5
            for matrix, update in zip(matrices, updates, strict=True):
                matrix.mul_(1 - group["lr"] * group["weight_decay"]).sub_(update, alpha=size)


def _orthogonalised(matrices: Tensor) -> Tensor:
    tall = matrices.size(1) > matrices.size(2)
    matrices = matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)
    for _ in range(NEWTON_SCHULZ_STEPS):
        gram = matrices.mT @ matrices if tall else matrices @ matrices.mT
        factor = torch.baddbmm(gram, gram, gram, beta=B, alpha=C)
        matrices = torch.baddbmm(matrices, *((matrices, factor) if tall else (factor, matrices)), beta=A)
    return matrices
