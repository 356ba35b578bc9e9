"""The output layer and its weighted cross-entropy in one pass, which never holds all the logits."""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad

from namesake.network.layers import working_type

# On a CPU, logits are made and used up in blocks of this many, while they are still in the cache.
CPU_BLOCK = 1 << 20
ROW_STEP = 32
# A log-probability. Minus infinity would give gradients that are not numbers.
NEVER = -1e4


def output_loss(
    states: Tensor,
    embedding: Tensor,
    target: Tensor,
    weights: Tensor,
    smoothing: float,
    copied: Tensor | None = None,
) -> Tensor:
    """The output layer and its weighted cross-entropy in one pass, which never holds all the logits.

    `copied` has the log of what a pointer adds to each target's probability.
    """
    copied = torch.full_like(weights, NEVER) if copied is None else copied
    # Rows of no weight round the count up, because a CPU compiles a kernel for each new shape.
    spare = -len(target) % ROW_STEP
    rows = (pad(column, (0, spare)) for column in (copied, target, weights))
    return _OutputLoss.apply(pad(states, (0, 0, 0, spare)).float(), embedding, *rows, smoothing)


class _OutputLoss(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any,
        states: Tensor,
        embedding: Tensor,
        copied: Tensor,
        target: Tensor,
        weights: Tensor,
        smoothing: float,
    ) -> Tensor:
        size, dtype = len(embedding), working_type(states)
        with torch.autocast("cuda" if states.is_cuda else "cpu", enabled=False):
            output_layer, gold, mean = embedding.to(dtype), embedding[target], embedding.mean(0)
            gold_logits = (states * gold).sum(1)
            # For each row: logsumexp of its logits, and the weight with which it draws them to its target.
            normalisers, pull = torch.empty_like(weights), (1 - smoothing) * weights
            spread = smoothing * weights
            expected, embedding_gradient = torch.empty_like(states), (spread @ states / -size).repeat(size, 1)
            rows = len(states) if states.is_cuda else max(4, CPU_BLOCK // size // ROW_STEP) * ROW_STEP
            for start in range(0, len(states), rows):
                block = slice(start, start + rows)
                logits = states[block].to(dtype) @ output_layer.T
                probabilities = logits.softmax(1)
                normalisers[block] = logits.amax(1).float() - probabilities.amax(1).float().log()
                pull[block] *= (gold_logits[block] - normalisers[block] - copied[block]).sigmoid()
                expected[block] = probabilities @ output_layer
                weighted = states[block] * (pull + spread)[block, None]
                embedding_gradient += probabilities.T @ weighted.to(dtype)
            right = torch.logaddexp(gold_logits - normalisers, copied)
            loss = -(1 - smoothing) * weights @ right - spread @ (states @ mean - normalisers)
            embedding_gradient.index_add_(0, target, states * -pull[:, None])
            states_gradient = pull[:, None] * (expected - gold) + spread[:, None] * (expected - mean)
        context.save_for_backward(states_gradient, embedding_gradient, pull - (1 - smoothing) * weights)
        return loss

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        return *(gradients[0] * saved for saved in context.saved_tensors), None, None, None
