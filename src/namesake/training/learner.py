"""A network with its optimisers: one update, and one validation."""

from collections.abc import Mapping
from contextlib import nullcontext
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from namesake.network.loss import Batch, Objective, Tokens, batch_loss
from namesake.network.trainable import Trainable
from namesake.runtime.hardware import has_bf16
from namesake.training.batches import Dataset, Share
from namesake.training.muon import Muon
from namesake.training.recipe import Recipe
from namesake.training.world import World


class _Loss(nn.Module):
    """Data-parallel training follows a module's forward pass."""

    def __init__(self, model: Trainable, objective: Objective) -> None:
        super().__init__()
        self.model, self._objective = model, objective

    def forward(self, batch: Batch, whole: Tokens) -> Tensor:
        return batch_loss(self.model, batch, self._objective, whole)


class Learner:
    def __init__(self, model: Trainable, objective: Objective, recipe: Recipe, world: World) -> None:
        self.model = model.to(world.device)
        self._world, self._seed, self._clip_norm = world, recipe.seed, recipe.clip_norm
        self._bf16 = recipe.precision == "auto" and has_bf16(world.device)
        self._optimisers = _optimisers(model, recipe, self._bf16)
        self._loss: nn.Module = _Loss(model, objective)
        if world.size > 1:
            self._loss = DistributedDataParallel(self._loss)

    def update(self, number: int, share: Share, rate: float) -> Tensor:
        """Returns this process's part of the update's loss. Nothing here waits for the device."""
        loss = self.add_gradients(number, share)
        if self._clip_norm:
            torch.nn.utils.clip_grad_norm_(self.model.parameters(), self._clip_norm)
        for optimiser in self._optimisers:
            for group in optimiser.param_groups:
                group["lr"] = rate
            optimiser.step()
            optimiser.zero_grad()
        return loss

    def add_gradients(self, number: int, share: Share) -> Tensor:
        device = self._world.device
        self._seed_dropout(number)
        # A process with no pair still has to take part in the exchange of gradients.
        batches, weight = (share.batches, 1.0) if share.batches else ([Batch.blank()], 0.0)
        total = torch.zeros((), device=device)
        for index, batch in enumerate(batches, 1):
            waits = isinstance(self._loss, DistributedDataParallel) and index < len(batches)
            with self._loss.no_sync() if waits else nullcontext():  # type: ignore[operator]
                with torch.autocast("cuda" if device.type == "cuda" else "cpu", torch.bfloat16, self._bf16):
                    loss = weight * self._loss(batch.to(device), share.whole)
                # The exchange takes the mean of the parts, where their sum is wanted.
                (loss * self._world.size).backward()
            total += loss.detach()
        return total

    def is_finite(self) -> bool:
        return bool(torch.stack([weight.isfinite().all() for weight in self.model.parameters()]).all())

    def weights(self) -> dict[str, Tensor]:
        """A tied weight is there once."""
        return {key: weight.detach().to("cpu", copy=True) for key, weight in self.model.named_parameters()}

    @torch.no_grad()
    def set_weights(self, weights: Mapping[str, Tensor]) -> None:
        for key, weight in self.model.named_parameters():
            weight.copy_(weights[key])

    def state(self) -> dict[str, Any]:
        return {"weights": self.weights(), "optimisers": [one.state_dict() for one in self._optimisers]}

    def restore(self, state: dict[str, Any]) -> None:
        self.set_weights(state["weights"])
        for optimiser, saved in zip(self._optimisers, state["optimisers"], strict=True):
            optimiser.load_state_dict(saved)

    def _seed_dropout(self, number: int) -> None:
        """The random state follows from the update, so a checkpoint serves any number of processes."""
        seed = int(np.random.SeedSequence([self._seed, number, self._world.rank]).generate_state(1)[0])
        (torch.cuda if self._world.device.type == "cuda" else torch.default_generator).manual_seed(seed)


@torch.no_grad()
def validate(model: Trainable, pairs: Dataset, batch_tokens: int, world: World | None = None) -> float:
    """The negative log-likelihood of a target token, with no smoothing, weights or tag terms."""
    world = world or World(next(model.parameters()).device)
    whole = Tokens(len(pairs.arrays["source"]), len(pairs.arrays["target"]))
    total, was_training = torch.zeros((), device=world.device), model.training
    model.eval()
    for batch in pairs.in_order(batch_tokens, world.rank, world.size):
        total += batch_loss(model, batch.to(world.device), Objective(), whole)
    model.train(was_training)
    return world.total(total).item()


def _optimisers(model: Trainable, recipe: Recipe, bf16: bool) -> list[torch.optim.Optimizer]:
    for_muon: list[Tensor] = []
    for_adam: list[Tensor] = []
    for key, parameter in model.named_parameters():
        in_layers = key.startswith(("encoder.", "decoder.")) and parameter.dim() == 2
        (for_muon if in_layers and recipe.optimiser == "muon" else for_adam).append(parameter)
    adam = torch.optim.AdamW(for_adam, betas=(0.9, 0.98), weight_decay=recipe.weight_decay, fused=True)
    dtype = torch.bfloat16 if bf16 else torch.float32
    return [adam, Muon(for_muon, recipe.weight_decay, dtype)] if for_muon else [adam]
