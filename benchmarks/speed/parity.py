"""Train with fairseq's recipe in both toolkits, and compare the validation losses. Exits with 1 past 2%."""

import sys
from statistics import mean

from speed.material import data_files, make
from speed.watched import ours

SEEDS, TOLERANCE = (1, 2, 3), 0.02
# fairseq's recipe for IWSLT14, with a narrow network, and a warm-up and a rate to suit so few updates.
RECIPE = {
    "model": {"width": 64, "feed_forward": 256, "dropout": 0.3, "norm": "post"},
    "training": {
        "updates": 600,
        "batch_tokens": 1000,
        "optimiser": "adam",
        "learning_rate": 0.003,
        "schedule": "inverse-sqrt",
        "warmup": 200,
        "weight_decay": 1e-4,
        "clip_norm": None,
        "validate_every": 600,
    },
}


def mean_loss(backend):
    losses = []
    for seed in SEEDS:
        system = RECIPE | {"backend": backend, "seeds": [seed]}
        losses.append(ours("whole_training", 1, system=system, scored=False)["loss"])
        print(f"{backend}, seed {seed}: {losses[-1]:.3f}", flush=True)
    return mean(losses)


if __name__ == "__main__":
    make(*data_files().values())
    difference = mean_loss("namesake") / mean_loss("fairseq") - 1
    print(f"Our mean loss differs from fairseq's by {difference:+.1%}.")
    sys.exit(abs(difference) > TOLERANCE)
