"""Usage: average.py OUTPUT CHECKPOINTS. Saves their mean weights as arrays, and prints their updates."""

import json
import sys

import numpy as np
import torch
from checkpoints import read_checkpoint

if __name__ == "__main__":
    states = [read_checkpoint(path) for path in sys.argv[2:]]
    names = states[0]["model"]
    means = {name: torch.stack([state["model"][name].float() for state in states]).mean(0) for name in names}
    np.savez(sys.argv[1], **{name: mean.numpy() for name, mean in means.items()})  # type: ignore[arg-type]
    print(json.dumps(sorted(state["optimizer_history"][-1]["num_updates"] for state in states)))
