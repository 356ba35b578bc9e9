"""Train with fairseq's recipe in both toolkits, and compare the validation losses. Exits with 1 past 2%."""

import sys
from concurrent.futures import ThreadPoolExecutor
from statistics import mean

from speed.models import data_files, make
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


def losses(system, like_fairseq=False):
    for seed in SEEDS:
        seeded = system | {"seeds": [seed]}
        yield pool.submit(ours, "whole_training", 1, system=seeded, scored=False, like_fairseq=like_fairseq)


if __name__ == "__main__":
    make(*data_files().values())
    with ThreadPoolExecutor(2) as pool:
        runs = {
            "fairseq": list(losses(RECIPE | {"backend": "fairseq"})),
            "ours": list(losses(RECIPE, like_fairseq=True)),
        }
        means = {}
        for name, each in runs.items():
            values = [run.result()["loss"] for run in each]
            means[name] = mean(values)
            difference = f"{means[name] / means['fairseq'] - 1:+.1%}"
            print(f"{name}:", *(f"{value:.3f}" for value in values), difference, flush=True)
    sys.exit(abs(means["ours"] / means["fairseq"] - 1) > TOLERANCE)
