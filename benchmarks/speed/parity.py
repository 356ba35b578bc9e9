"""Train with fairseq's recipe in both toolkits, and compare the validation losses. Exits with 1 past 2%."""

import sys
from concurrent.futures import ThreadPoolExecutor
from statistics import mean

from namesake.config.loading import overlay
from namesake.training.batches import Dataset
from speed.material import data_files, make
from speed.training import fairseq_updates
from speed.watched import ours

SEEDS, TOLERANCE = (1, 2, 3), 0.02
# fairseq's recipe for IWSLT14, with a narrow network, and a warm-up and a rate to suit so few updates.
RECIPE = {
    "model": {"width": 64, "feed_forward": 256, "dropout": 0.3, "norm": "post"},
    "training": {
        "updates": 1200,
        "batch_tokens": 1000,
        "optimiser": "adam",
        "learning_rate": 0.003,
        "schedule": "inverse-sqrt",
        "warmup": 200,
        "weight_decay": 1e-4,
        "clip_norm": None,
        "validate_every": 1200,
    },
}


def equal_batch_tokens():
    """Under one limit, fairseq's batches hold more padding. This limit gives ours as many real tokens."""
    theirs = fairseq_updates(RECIPE, 40, 1)
    pairs, limit = Dataset.load(data_files()["pairs"]), RECIPE["training"]["batch_tokens"]
    own = mean(len(batch.target_places) for batch in pairs.in_order(limit))
    return round(limit * theirs["rate"] / theirs["updates_a_second"] / own)


def losses(system, like_fairseq=False):
    for seed in SEEDS:
        seeded = system | {"seeds": [seed]}
        yield pool.submit(ours, "whole_training", 1, system=seeded, scored=False, like_fairseq=like_fairseq)


if __name__ == "__main__":
    make(*data_files().values())
    own = overlay(RECIPE, {"training": {"batch_tokens": equal_batch_tokens()}})
    print(f"Our batch_tokens: {own['training']['batch_tokens']}", flush=True)
    with ThreadPoolExecutor(2) as pool:
        runs = {
            "fairseq": list(losses(RECIPE | {"backend": "fairseq"})),
            "ours": list(losses(own, like_fairseq=True)),
        }
        means = {}
        for name, each in runs.items():
            values = [run.result()["loss"] for run in each]
            means[name] = mean(values)
            difference = f"{means[name] / means['fairseq'] - 1:+.1%}"
            print(f"{name}:", *(f"{value:.3f}" for value in values), difference, flush=True)
    sys.exit(abs(means["ours"] / means["fairseq"] - 1) > TOLERANCE)
