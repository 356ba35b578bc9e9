"""Label-smoothed translation loss, with Xie et al.'s tag losses and entity weights (equations 3 and 4)."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, pad

from namesake.model.transformer import EOS, PAD, Transformer

OUTSIDE_TAG = 0
# On a CPU, logits are made and used up in blocks of this many, while they are still in the cache.
CPU_BLOCK = 1 << 20
ROW_STEP = 32
# A log-probability. Minus infinity would give gradients that are not numbers.
NEVER = -1e4


class Batch(NamedTuple):
    """Padded [sentences, length] tensors. Source and target end with the end-of-sentence id."""

    source: Tensor
    factors: Tensor
    source_tags: Tensor
    previous: Tensor
    target: Tensor
    target_tags: Tensor
    copies: Tensor  # The source place, from 1, that a target subword copies; or else 0.
    # Where the flattened source and target are not padding. On a GPU, finding that would halt the host.
    source_places: Tensor
    target_places: Tensor

    @classmethod
    def of(
        cls,
        source: Tensor,
        factors: Tensor,
        source_tags: Tensor,
        previous: Tensor,
        target: Tensor,
        tags: Tensor,
        copies: Tensor | None = None,
    ) -> "Batch":
        places = ((side.flatten() != PAD).nonzero().squeeze(1) for side in (source, target))
        copies = torch.zeros_like(target) if copies is None else copies
        return cls(source, factors, source_tags, previous, target, tags, copies, *places)

    @classmethod
    def blank(cls) -> "Batch":
        """One pair of empty sentences."""
        end, none = torch.tensor([[EOS]]), torch.tensor([[0]])
        return cls.of(end, none, none, end, end, none)

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(tensor.to(device, non_blocking=True) for tensor in self))


class Tokens(NamedTuple):
    source: int
    target: int


@dataclass(frozen=True)
class Objective:
    label_smoothing: float = 0.0
    alpha: float = 0.0
    beta: float = 0.0
    gamma: float | None = None  # None switches the entity weights off; 0 would double every token.
    mask_weight: float = 1.0
    mask_ids: range = range(0)
    alignment_weight: float = 0.0
    r_drop: float = 0.0


def batch_loss(model: Transformer, batch: Batch, objective: Objective, whole: Tokens | None = None) -> Tensor:
    """Translation and target tag terms are means over target tokens; the source term, over source tokens.

    A batch that is part of a `whole` update gives its part of that update's loss.
    """
    whole = whole or Tokens(len(batch.source_places), len(batch.target_places))
    loss, distributions = _one_pass(model, batch, objective, whole)
    if not objective.r_drop:
        return loss
    # Liang et al. 2021, equation 3, halved so that the translation term stays a mean.
    second_loss, others = _one_pass(model, batch, objective, whole)
    pairs = zip(distributions, others, strict=True)
    divergence = sum(((one.exp() - other.exp()) * (one - other)).sum() for one, other in pairs)
    return (loss + second_loss) / 2 + objective.r_drop / 4 / whole.target * divergence


def _one_pass(
    model: Transformer, batch: Batch, objective: Objective, whole: Tokens
) -> tuple[Tensor, list[Tensor]]:
    """The loss and, where they have to be worked out anyway, the log-probabilities behind it."""
    memory, source_bias, features = model.encode(batch.source, batch.factors)
    decoded = model.decode(batch.previous, memory, source_bias)
    target = _at(batch.target_places, batch.target)
    is_mask = (target >= objective.mask_ids.start) & (target < objective.mask_ids.stop)
    weights = 1 + (objective.mask_weight - 1) * is_mask.float()
    tag_losses = decoded.new_zeros((), dtype=torch.float32)
    if model.architecture.target_tags:
        tag_logits = _at(batch.target_places, model.target_tagger(decoded)).float()
        total = cross_entropy(tag_logits, _at(batch.target_places, batch.target_tags), reduction="sum")
        tag_losses = tag_losses + objective.beta / whole.target * total
        if objective.gamma is not None:
            # Detached, or the model could lower its loss by calling hard tokens no entities.
            entity_probability = 1 - tag_logits.detach().softmax(-1)[:, OUTSIDE_TAG]
            weights = weights * (1 + entity_probability**objective.gamma)
    if model.architecture.source_tags:
        tag_logits = _at(batch.source_places, model.source_tagger(features)).float()
        total = cross_entropy(tag_logits, _at(batch.source_places, batch.source_tags), reduction="sum")
        tag_losses = tag_losses + objective.alpha / whole.source * total
    # Rows of no weight round the count up, because a CPU compiles a kernel for each new shape.
    spare, smoothing = -len(target) % ROW_STEP, objective.label_smoothing
    states, weights = pad(_at(batch.target_places, decoded), (0, 0, 0, spare)), weights / whole.target
    if not (model.architecture.pointer or objective.r_drop):
        padded = pad(target, (0, spare)), pad(weights, (0, spare))
        return OutputLoss.apply(states, model.embedding.weight, *padded, smoothing) + tag_losses, []
    words = model.logits(states)[: len(target)].float().log_softmax(-1)
    right, distributions = words.gather(1, target.unsqueeze(1)).squeeze(1), [words]
    if model.architecture.pointer:
        pointing = model.pointer(
            decoded, batch.previous, model.pointer.read(batch.source, memory, source_bias)
        )
        pointing = _at(batch.target_places, pointing).clamp(min=NEVER)
        is_right = _at(batch.target_places, batch.target.unsqueeze(2) == batch.source.unsqueeze(1))
        right = (pointing + torch.cat([right.unsqueeze(1), torch.where(is_right, 0.0, NEVER)], 1)).logsumexp(
            1
        )
        taught = pointing.gather(1, _at(batch.target_places, batch.copies).unsqueeze(1)).sum()
        tag_losses = tag_losses - objective.alignment_weight / whole.target * taught
        distributions.append(pointing)
    return tag_losses - (weights * ((1 - smoothing) * right + smoothing * words.mean(1))).sum(), distributions


def _at(places: Tensor, padded: Tensor) -> Tensor:
    return padded.flatten(0, 1).index_select(0, places)


class OutputLoss(torch.autograd.Function):
    """The output layer and its weighted cross-entropy in one pass, which never holds all the logits."""

    @staticmethod
    def forward(
        context: Any, states: Tensor, embedding: Tensor, target: Tensor, weights: Tensor, smoothing: float
    ) -> Tensor:
        size = len(embedding)
        mean_embedding = embedding.mean(0)
        device_type = "cuda" if states.is_cuda else "cpu"
        dtype = (
            torch.get_autocast_dtype(device_type) if torch.is_autocast_enabled(device_type) else states.dtype
        )
        with torch.autocast(device_type, enabled=False):
            output_layer = embedding.to(dtype)
            weighted = states * weights.unsqueeze(1)
            # The loss is logsumexp(logits) minus a part that is linear in the logits and needs none of them.
            gold = (1 - smoothing) * embedding[target] + smoothing * mean_embedding
            loss = -(weighted * gold).sum()
            expected = torch.empty_like(weighted)
            embedding_gradient = (-smoothing / size * weighted.sum(0)).repeat(size, 1)
            embedding_gradient.index_add_(0, target, weighted, alpha=smoothing - 1)
            rows = len(states) if states.is_cuda else max(4, CPU_BLOCK // size // ROW_STEP) * ROW_STEP
            for start in range(0, len(states), rows):
                block = slice(start, start + rows)
                logits = states[block].to(dtype) @ output_layer.T
                probabilities = logits.softmax(1)
                peak, surest = logits.amax(1).float(), probabilities.amax(1).float()
                loss += (peak - surest.log()) @ weights[block].float()  # That is, logsumexp.
                expected[block] = probabilities @ output_layer
                embedding_gradient += probabilities.T @ weighted[block].to(dtype)
        context.save_for_backward((expected - gold) * weights.unsqueeze(1), embedding_gradient)
        return loss

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        states_gradient, embedding_gradient = context.saved_tensors
        return gradients[0] * states_gradient, gradients[0] * embedding_gradient, None, None, None
