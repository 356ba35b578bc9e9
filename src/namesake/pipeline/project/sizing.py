"""Settings that suit an amount of training text. They are rules of thumb, to be edited."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from namesake.corpus.pairs import Pair

BYTES_PER_TOKEN = 4
PASSES = 25
VALIDATIONS = 10
# For a pretrained model: passes over the data, tokens of an update, and the fewest and the most updates.
FINE_TUNING = 3, 1000, (100, 20_000)


class Amount(NamedTuple):
    pairs: int
    tokens: int  # An estimate, for the longer side of each pair.
    characters: int  # Distinct ones. Each needs a subword of its own, and Chinese has thousands.


class Size(NamedTuple):
    least_tokens: int
    subwords: int
    layers: int
    width: int
    dropout: float
    batch_tokens: int
    updates: tuple[int, int]  # The fewest and the most.
    optimiser: str
    learning_rate: float


SIZES = {
    "tiny": Size(0, 1000, 2, 64, 0.1, 1000, (400, 1500), "muon", 0.005),
    "small": Size(100_000, 4000, 2, 128, 0.0, 2000, (800, 6000), "muon", 0.003),
    "medium": Size(3_000_000, 8000, 4, 256, 0.1, 4000, (10_000, 100_000), "adam", 0.001),
    "large": Size(30_000_000, 16_000, 6, 512, 0.1, 16_000, (40_000, 200_000), "adam", 0.0007),
}
NEED_A_GPU = ("medium", "large")


def measure(pairs: Iterable[Pair]) -> Amount:
    count = size = 0
    characters: set[str] = set()
    for pair in pairs:
        count += 1
        size += max(len(pair.source.encode()), len(pair.target.encode()))
        characters.update(pair.source, pair.target)
    return Amount(count, size // BYTES_PER_TOKEN, len(characters))


def size_for(amount: Amount) -> str:
    return next(name for name, size in reversed(SIZES.items()) if amount.tokens >= size.least_tokens)


def settings(size: Size, amount: Amount) -> dict[str, dict[str, Any]]:
    updates = _within(round(PASSES * amount.tokens // size.batch_tokens, -2), *size.updates)
    return {
        "held_out": _held_out(amount),
        "subwords": {"size": size.subwords + round(amount.characters, -3)},
        "model": {
            "encoder_layers": size.layers,
            "decoder_layers": size.layers,
            "width": size.width,
            "heads": max(4, size.width // 64),
            "feed_forward": 4 * size.width,
            "dropout": size.dropout,
        },
        "training": {
            "updates": updates,
            "batch_tokens": size.batch_tokens,
            "optimiser": size.optimiser,
            "learning_rate": size.learning_rate,
            "warmup": min(updates // 10, 4000),
            "validate_every": min(updates // VALIDATIONS, 2000),
        },
    }


def for_fine_tuning(amount: Amount) -> dict[str, dict[str, Any]]:
    passes, batch_tokens, limits = FINE_TUNING
    updates = _within(round(passes * amount.tokens // batch_tokens, -2), *limits)
    training = {"updates": updates, "batch_tokens": batch_tokens, "warmup": min(updates // 10, 500)}
    return {"held_out": _held_out(amount), "training": training | {"validate_every": updates // VALIDATIONS}}


def _held_out(amount: Amount) -> dict[str, int]:
    return {"valid": _within(amount.pairs // 40, 1, 500), "test": _within(amount.pairs // 20, 1, 1500)}


def _within(value: int, least: int, most: int) -> int:
    return max(least, min(value, most))
