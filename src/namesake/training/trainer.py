"""The training loop. It takes plain values, and needs only torch and numpy."""

import math
import time
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from threading import Event

import torch
from torch import Tensor

from namesake.errors import NamesakeError
from namesake.network.loss import Objective
from namesake.network.trainable import Blueprint, Trainable
from namesake.progress import Curves, Meter
from namesake.runtime.hardware import best_device, is_out_of_memory, prepare_for_training
from namesake.runtime.signals import on_stop_signal
from namesake.training.batches import Dataset, Share, prefetched
from namesake.training.checkpoints import fingerprint_of, load_checkpoint, save_checkpoint
from namesake.training.learner import Learner, validate
from namesake.training.recipe import PLATEAU_VALIDATIONS, Recipe, Run
from namesake.training.world import World

# The loss is read from the device only this often.
UPDATES_BETWEEN_LOOKS = 25


@dataclass
class History:
    parameters: int
    updates: int = 0
    best_update: int = 0
    averaged: list[int] = field(default_factory=list)
    valid_loss: float = math.inf  # Of the weights that are kept.
    validations: list[dict[str, float]] = field(default_factory=list)


@dataclass
class _State:
    """With the learner's state, all that the coming updates depend on."""

    update: int = 0  # It also gives the place in the data, the learning rate and the random state.
    stale: int = 0  # Validations since the best one.
    plateaus: int = 0
    loss_sum: float = 0.0  # Since the last validation.
    validations: list[dict[str, float]] = field(default_factory=list)


def train(
    architecture: Blueprint,
    objective: Objective,
    recipe: Recipe,
    pairs: Dataset,
    valid: Dataset,
    run: Run | None = None,
    *,
    world: World | None = None,
    start: Mapping[str, Tensor] | None = None,
    curves: Curves | None = None,
) -> tuple[Trainable, History]:
    """Returns the mean of the weights at the best validations. `start` has weights to begin with."""
    run, world = run or Run(), world or World(best_device())
    if not (pairs.longer_side <= recipe.max_length).any():
        raise NamesakeError(f"{run.name}: every training pair is too long. Raise `training.max_length`.")
    prepare_for_training()
    torch.manual_seed(recipe.seed)
    model = architecture.build()
    model.load_state_dict(start or {}, strict=False)
    fingerprint = fingerprint_of((architecture, objective, recipe), (pairs, valid), start or {})
    try:
        learner = Learner(model, objective, recipe, world)
        meter = Meter(run.name, recipe.updates, recipe.patience, curves, silent=not world.leads)
        return model, _Loop(learner, recipe, run, world, meter, fingerprint).finish(pairs, valid)
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
        raise NamesakeError(
            f"{run.name}: out of memory on {world.device}. Lower `training.device_tokens` from "
            f"{min(run.device_tokens, recipe.batch_tokens)}; the batch and any checkpoint stay as they are."
        ) from None


class _Loop:
    def __init__(
        self, learner: Learner, recipe: Recipe, run: Run, world: World, meter: Meter, fingerprint: str
    ) -> None:
        self._learner, self._recipe, self._run, self._world, self._meter = learner, recipe, run, world, meter
        self._fingerprint = fingerprint
        self._standing = _State()
        self._best: list[tuple[float, int, dict[str, Tensor]]] = []  # Loss, update and weights, best first.
        self._losses: list[Tensor] = []
        self._saved_at = time.monotonic()
        if run.checkpoint and (state := load_checkpoint(Path(run.checkpoint), fingerprint, not world.leads)):
            learner.restore(state)
            self._standing, self._best = _State(**state["standing"]), state["best"]
            meter.say(f"going on from the checkpoint at update {self._standing.update:,}")

    def finish(self, pairs: Dataset, valid: Dataset) -> History:
        standing, recipe, stop = self._standing, self._recipe, Event()
        shares = self._shares(pairs)
        with on_stop_signal(stop.set):
            while not self._is_done():
                standing.update += 1
                share = next(shares)
                self._losses.append(self._learner.update(standing.update, share, self._rate()))
                self._meter.count(share.whole.target)
                if standing.update % recipe.validate_every == 0 or standing.update == recipe.updates:
                    self._validate(valid)
                elif standing.update % UPDATES_BETWEEN_LOOKS == 0:
                    self._look_at_loss()
                is_due = time.monotonic() - self._saved_at >= self._run.checkpoint_seconds
                if self._world.any(is_due or stop.is_set()) or self._is_done():
                    stopping = self._world.any(stop.is_set()) and not self._is_done()
                    self._save()
                    if stopping:
                        saved = ", and saved. Run again to go on" if self._run.checkpoint else ""
                        raise NamesakeError(
                            f"{self._run.name}: stopped at update {standing.update:,}{saved}."
                        )
        return self._keep_best(valid)

    def _is_done(self) -> bool:
        return self._standing.update >= self._recipe.updates or self._standing.stale == self._recipe.patience

    def _rate(self) -> float:
        return self._recipe.rate(self._standing.update, self._standing.plateaus)

    def _shares(self, pairs: Dataset) -> Iterator[Share]:
        recipe, world = self._recipe, self._world
        done, tokens = self._standing.update, self._run.device_tokens
        updates = pairs.shuffled_forever(recipe.batch_tokens, recipe.max_length, recipe.seed, skip=done)
        shares = (pairs.share(one, tokens, world.rank, world.size).pinned(world.device) for one in updates)
        return prefetched(shares) if world.device.type == "cuda" else shares

    def _look_at_loss(self) -> None:
        if self._losses:
            losses = self._world.total(torch.stack(self._losses)).tolist()
            self._losses.clear()
            self._require(all(map(math.isfinite, losses)))
            for loss in losses:  # One by one, so that the sum does not depend on when it is taken.
                self._standing.loss_sum += loss
            self._meter.trained(self._standing.update, sum(losses) / len(losses), self._rate())

    def _validate(self, valid: Dataset) -> None:
        standing = self._standing
        self._look_at_loss()
        loss = self._valid_loss(valid)
        self._require(math.isfinite(loss))
        last = standing.validations[-1]["update"] if standing.validations else 0
        train_loss, standing.loss_sum = standing.loss_sum / (standing.update - last), 0.0
        standing.validations.append({"update": standing.update, "train_loss": train_loss, "valid_loss": loss})
        self._meter.validated(standing.update, train_loss, loss)
        if not self._best or loss < self._best[0][0]:
            standing.stale = 0
        else:
            standing.stale += 1
            standing.plateaus += standing.stale % PLATEAU_VALIDATIONS == 0
        self._best.append((loss, standing.update, self._learner.weights()))
        self._best = sorted(self._best, key=lambda kept: kept[:2])[: self._recipe.average]

    def _valid_loss(self, valid: Dataset) -> float:
        tokens = min(self._recipe.batch_tokens, self._run.device_tokens)
        return validate(self._learner.model, valid, tokens, self._world)

    def _save(self) -> None:
        self._look_at_loss()
        self._require(self._learner.is_finite())
        if self._run.checkpoint and self._world.leads:
            state = self._learner.state() | {"standing": asdict(self._standing), "best": self._best}
            save_checkpoint(Path(self._run.checkpoint), self._fingerprint, state)
        # No process may end, and have the launcher stop the others, before the file is whole.
        self._world.any(False)
        self._saved_at = time.monotonic()

    def _require(self, finite: bool) -> None:
        if not finite:
            path = self._run.checkpoint
            kept = f" The last good checkpoint is {path}." if path and Path(path).exists() else ""
            raise NamesakeError(
                f"{self._run.name}: the loss is not finite at update {self._standing.update:,}. "
                f"Lower `training.learning_rate`, or raise `training.warmup`.{kept}"
            )

    def _keep_best(self, valid: Dataset) -> History:
        model = self._learner.model
        losses, updates, kept = zip(*self._best, strict=True)
        self._learner.set_weights({key: torch.stack([one[key] for one in kept]).mean(0) for key in kept[0]})
        model.eval()
        loss = losses[0] if len(kept) == 1 else self._valid_loss(valid)
        if len(kept) > 1:
            self._meter.say(f"the mean of {len(kept)} checkpoints has the validation loss {loss:.3f}")
        parameters = sum(parameter.numel() for parameter in model.parameters())
        standing = self._standing
        return History(parameters, standing.update, updates[0], sorted(updates), loss, standing.validations)
