"""Label-smoothed translation loss, with Xie et al.'s tag losses and entity weights (equations 3 and 4)."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, linear

from namesake.network.output_loss import NEVER, output_loss
from namesake.network.trainable import Trainable
from namesake.network.transformer import EOS, PAD

OUTSIDE_TAG = 0
LEAST_PROBABILITY = 1e-30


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
    def of(cls, **padded: Tensor) -> "Batch":
        """From all the fields but the places. Factors, tags and copies that are all zero may be left out."""
        for side in ("source", "target"):
            padded[f"{side}_places"] = (padded[side].flatten() != PAD).nonzero().squeeze(1)
        zeros = dict.fromkeys(("factors", "source_tags"), torch.zeros_like(padded["source"]))
        zeros |= dict.fromkeys(("target_tags", "copies"), torch.zeros_like(padded["target"]))
        return cls(**zeros | padded)

    @classmethod
    def blank(cls) -> "Batch":
        """One pair of empty sentences."""
        end = torch.tensor([[EOS]])
        return cls.of(source=end, previous=end, target=end)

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


def batch_loss(model: Trainable, batch: Batch, objective: Objective, whole: Tokens | None = None) -> Tensor:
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
    model: Trainable, batch: Batch, objective: Objective, whole: Tokens
) -> tuple[Tensor, list[Tensor]]:
    """The loss and, for R-Drop, the log-probabilities behind it."""
    memory, source_bias, features = model.encode(batch.source, batch.factors)
    decoded = model.decode(batch.previous, memory, source_bias)
    target = _at(batch.target_places, batch.target)
    is_mask = (target >= objective.mask_ids.start) & (target < objective.mask_ids.stop)
    weights = 1 + (objective.mask_weight - 1) * is_mask.float()
    loss = decoded.new_zeros((), dtype=torch.float32)
    if model.architecture.target_tags:
        tag_logits = _at(batch.target_places, model.target_tagger(decoded)).float()
        total = cross_entropy(tag_logits, _at(batch.target_places, batch.target_tags), reduction="sum")
        loss = loss + objective.beta / whole.target * total
        if objective.gamma is not None:
            # Detached, or the model could lower its loss by calling hard tokens no entities.
            entity_probability = 1 - tag_logits.detach().softmax(-1)[:, OUTSIDE_TAG]
            weights = weights * (1 + entity_probability**objective.gamma)
    if model.architecture.source_tags:
        tag_logits = _at(batch.source_places, model.source_tagger(features)).float()
        total = cross_entropy(tag_logits, _at(batch.source_places, batch.source_tags), reduction="sum")
        loss = loss + objective.alpha / whole.source * total
    states, matrix, rows = model.output_layer(_at(batch.target_places, decoded), target)
    weights = weights / whole.target
    distributions = [linear(states, matrix).float().log_softmax(-1)] if objective.r_drop else []
    copied = None
    if model.architecture.pointer:
        pointed = model.pointer.read(batch.source, memory, source_bias)
        pointing = _at(batch.target_places, model.pointer(decoded, batch.previous, pointed)).clamp(min=NEVER)
        is_right = _at(batch.target_places, batch.target.unsqueeze(2) == batch.source.unsqueeze(1))
        sentinel = pointing[:, 0]
        copied = (pointing[:, 1:].exp() * is_right).sum(1).clamp(min=LEAST_PROBABILITY).log() - sentinel
        taught = pointing.gather(1, _at(batch.target_places, batch.copies).unsqueeze(1)).sum()
        loss = loss - (weights * sentinel).sum()
        loss = loss - objective.alignment_weight / whole.target * taught
        distributions.append(pointing)
    return loss + output_loss(states, matrix, rows, weights, objective.label_smoothing, copied), distributions


def _at(places: Tensor, padded: Tensor) -> Tensor:
    return padded.flatten(0, 1).index_select(0, places)
