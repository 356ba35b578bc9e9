"""A task on ids that a tiny network can learn."""

import random

import numpy as np

from namesake.network.transformer import EOS, Architecture
from namesake.training.batches import Dataset

SMALL = Architecture(16, 1, 1, width=32, heads=2, feed_forward=64)


def sequences(count, seed):
    chance = random.Random(seed)
    return [chance.sample(range(4, 16), chance.randint(2, 6)) for _ in range(count)]


def dataset(sources, task):
    arrays = {}
    for side, rows in (("source", sources), ("target", [task(source) for source in sources])):
        arrays[side] = np.array([token for row in rows for token in (*row, EOS)])
        arrays[f"{side}_tags"] = arrays[side] % 3
        arrays[f"{side}_lengths"] = np.array([len(row) + 1 for row in rows])
    return Dataset(arrays | {"factors": arrays["source_tags"]})


def reverse(source):
    return source[::-1]
