"""Linear layers in whole numbers, for x86 CPUs."""

import platform

import torch
from torch import Tensor, nn

# Without VNNI a CPU adds two products in 16 bits. With weights of 7 bits, that cannot overflow.
LARGEST_WEIGHT, LARGEST_INPUT, ZERO = 63, 127, 128
TINY = 1e-20
# oneDNN compiles a kernel for each number of rows, and a pruned beam has another at every step.
ROW_STEP = 16


def has_int8(device: torch.device) -> bool:
    return (
        device.type == "cpu"
        and platform.machine() in ("x86_64", "AMD64")
        and torch.backends.mkldnn.is_available()
    )


class Int8Linear(nn.Module):
    """Each row of inputs has a scale of its own, so a sentence does not depend on its batch."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        weight = weight.detach()
        scales = weight.abs().amax(1).clamp(min=TINY) / LARGEST_WEIGHT
        whole = (weight / scales.unsqueeze(1)).round().to(torch.int8)
        packed = torch.ops.onednn.qlinear_prepack(whole, None)
        zeros = torch.zeros(len(weight), dtype=torch.long)
        # Each has a scale and a zero point. The kernel adds no bias and applies no activation.
        inputs, weights, outputs = (1.0, ZERO), (packed, scales, zeros), (1.0, 0, torch.float32)
        self._arguments: tuple[object, ...] = (*inputs, *weights, None, *outputs, "none", [], "")
        self._bias = torch.zeros(len(weight)) if bias is None else bias.detach()
        # torch has vector code for a whole row of this, and none for a single number.
        self._rounding = torch.full(weight.shape[1:], ZERO + 0.5)

    def forward(self, states: Tensor) -> Tensor:
        rows = states.flatten(0, -2)
        scales = rows.abs().amax(1, keepdim=True).mul_(1 / LARGEST_INPUT).add_(TINY)
        whole = torch.empty(len(rows) + -len(rows) % ROW_STEP, rows.size(1), dtype=torch.uint8)
        # By way of int16, the cast is four times as fast.
        whole[: len(rows)] = torch.addcdiv(self._rounding, rows, scales).to(torch.int16)
        products = torch.ops.onednn.qlinear_pointwise.default(whole, *self._arguments)[: len(rows)]
        return torch.addcmul(self._bias, products, scales, out=products).view(*states.shape[:-1], -1)


def with_int8_layers(module: nn.Module, least_width: int = 0) -> None:
    """Changes the linear layers in place, but for those with fewer outputs than `least_width`."""
    for part in list(module.modules()):
        for name, child in part.named_children():
            if isinstance(child, nn.Linear) and child.out_features >= least_width:
                setattr(part, name, Int8Linear(child.weight, child.bias))
