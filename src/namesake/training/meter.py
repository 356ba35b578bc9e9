"""Progress of training: on stderr, and as curves."""

import time
from collections.abc import Callable
from datetime import timedelta

from namesake.progress import SECONDS_BETWEEN_REPORTS, log
from namesake.training.recipe import Recipe

# Takes a curve's name, a value and the update, as TensorBoard's `add_scalar` does.
Curves = Callable[[str, float, int], None]


class Meter:
    def __init__(self, name: str, recipe: Recipe, curves: Curves | None, silent: bool) -> None:
        self.name, self._recipe, self._curves, self._silent = name, recipe, curves, silent
        self._updates = self._tokens = 0
        self._start = self._reported = time.monotonic()

    def say(self, message: str) -> None:
        if not self._silent:
            log.info(f"{self.name}: {message}")

    def count(self, tokens: int) -> None:
        self._updates += 1
        self._tokens += tokens

    def trained(self, update: int, loss: float, rate: float) -> None:
        now = time.monotonic()
        speed = self._tokens / (now - self._start)
        self._draw(update, {"train/loss": loss, "train/learning_rate": rate, "train/tokens_a_second": speed})
        if now - self._reported >= 3 * SECONDS_BETWEEN_REPORTS:
            self._reported = now
            left = timedelta(0, round((self._recipe.updates - update) * (now - self._start) / self._updates))
            self.say(
                f"update {update:,} of {self._recipe.updates:,}, {speed:,.0f} target tokens a second, "
                f"{'at most ' if self._recipe.patience else ''}{left} left"
            )

    def validated(self, update: int, train_loss: float, valid_loss: float) -> None:
        self._draw(update, {"valid/loss": valid_loss})
        self.say(f"update {update:,}, training loss {train_loss:.3f}, validation loss {valid_loss:.3f}")

    def _draw(self, update: int, values: dict[str, float]) -> None:
        if self._curves and not self._silent:
            for curve, value in values.items():
                self._curves(curve, value, update)
