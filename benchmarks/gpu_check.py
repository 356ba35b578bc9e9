"""Check the CUDA paths against the CPU, and measure the speed of training. `make gpu-check` runs it.

It needs only torch and numpy. `--device cpu` checks this script itself, with the smallest network only.
"""

import argparse
import copy
import os
import signal
import sys
import tempfile
import time
from dataclasses import replace

import numpy as np
import torch

from namesake.errors import NamesakeError
from namesake.network.loss import Objective
from namesake.network.search import Request, search
from namesake.network.steps import TokenIds, TransformerSteps
from namesake.network.transformer import EOS, Architecture, Transformer
from namesake.runtime.hardware import has_bf16
from namesake.training.batches import Dataset, prefetched
from namesake.training.learner import Learner
from namesake.training.recipe import Recipe, Run
from namesake.training.trainer import train
from namesake.training.world import World, launch, work_in_world

CPU = World(torch.device("cpu"))
MASKS = range(2, 4)
SMALL = Architecture(24, 2, 2, 32, 2, 64, 0.05, entity_features=True, source_tags=3, target_tags=3)
OBJECTIVE = Objective(0.1, alpha=0.5, beta=0.5, gamma=1.0, mask_ids=MASKS)
RECIPE = Recipe(700, batch_tokens=400, learning_rate=0.01, warmup=30, validate_every=100, average=2)
# Each with its vocabulary and the tokens that one GPU takes at once.
SIZES = {
    "demo": (Architecture(4500), Recipe(1, 2000)),
    "xie-2022-small": (
        Architecture(10_500, 6, 6, 256, 4, 1024, 0.3, "post"),
        Recipe(1, 4096, optimiser="adam"),
    ),
    "xie-2022-base": (
        Architecture(16_500, 6, 6, 512, 8, 2048, 0.1, "post"),
        Recipe(1, 8192, optimiser="adam"),
    ),
    "post-2019": (Architecture(32_500, 4, 4, 512, 8, 2048, 0.1), Recipe(1, 4096, optimiser="adam")),
}
WARM_UPDATES, TIMED_SECONDS = 5, 10


class OneMask:
    """The rules of a sentence with a single mask."""

    def __init__(self):
        self.closing_tags = {}

    def permitted(self, placed):
        return [] if placed else [0]


def sentences(count, seed, vocabulary=SMALL.vocabulary, longest=6):
    chance = np.random.default_rng(seed)
    rows = [chance.integers(MASKS.stop, vocabulary, chance.integers(2, longest + 1)) for _ in range(count)]
    for row in rows:
        row[chance.integers(len(row))] = MASKS.start
    return [row.tolist() for row in rows]


def reversals(rows):
    arrays = {}
    for side, step in (("source", 1), ("target", -1)):
        arrays[side] = np.array([token for row in rows for token in (*row[::step], EOS)])
        arrays[f"{side}_tags"] = arrays[side] % 3
        arrays[f"{side}_lengths"] = np.array([len(row) + 1 for row in rows])
    return Dataset(arrays | {"factors": np.zeros_like(arrays["source"])})


def report(name, passed, figure):
    print(f"{'ok    ' if passed else 'FAILED'} {name}: {figure}", flush=True)
    return passed


def gradient(world, bf16=False, device_tokens=150):
    torch.manual_seed(1)
    recipe = replace(RECIPE, precision="auto" if bf16 else "float32")
    learner = Learner(Transformer(replace(SMALL, dropout=0.0)), OBJECTIVE, recipe, world)
    share = reversals(sentences(64, 1)).share(np.arange(64), device_tokens, world.rank, world.size)
    learner.add_gradients(1, share)
    return torch.cat([weight.grad.flatten().cpu() for weight in learner.model.parameters()])


def compare_gradient(name, found, tolerance):
    expected = gradient(CPU, device_tokens=10_000)
    error = float((found - expected).norm() / expected.norm())
    return report(name, error < tolerance, f"differs from the CPU's by {error:.1e}")


def train_with_a_stop(world, folder):
    def stop_half_way(curve, value, update):
        if curve == "valid/loss" and update == 300:
            signal.raise_signal(signal.SIGTERM)

    data = reversals(sentences(5000, 1)), reversals(sentences(100, 2))
    arguments = SMALL, OBJECTIVE, RECIPE, *data, Run("check", 300, f"{folder}/checkpoint.pt")
    try:
        train(*arguments, world=world, curves=stop_half_way)
    except NamesakeError as error:
        print(error, file=sys.stderr)
    resumed = []
    model, _ = train(*arguments, world=world, curves=lambda curve, value, update: resumed.append(update))
    return model, report("resuming", min(resumed, default=0) == 325, f"first report at {resumed[:1]}")


def check_search(model):
    rows, on_cpu = sentences(200, 3), copy.deepcopy(model).cpu()
    sources, ids = [[*row, EOS] for row in rows], TokenIds(EOS, EOS, [MASKS])
    for name, rules, banks in (("beam search", None, False), ("search under rules", OneMask(), True)):
        penalties = torch.zeros(SMALL.vocabulary)
        requests = [Request([*row, EOS], 12, penalties, rules) for row in rows]
        found, expected = (
            [h.ids for h in search(TransformerSteps(one, sources), requests, ids, 4, 1.0, banks)]
            for one in (model, on_cpu)
        )
        right = sum(ids == row[::-1] for ids, row in zip(found, rows, strict=True))
        same = sum(one == other for one, other in zip(found, expected, strict=True))
        yield report(name, right >= 170 and same >= 198, f"of 200, {right} right and {same} as on the CPU")


def check_synchronisation(world):
    learner = Learner(Transformer(SMALL), OBJECTIVE, RECIPE, world)
    share = reversals(sentences(64, 1)).share(np.arange(64), 150).pinned(world.device)
    learner.update(1, share, 1e-3)
    torch.cuda.set_sync_debug_mode("error")
    try:
        learner.update(2, share, 1e-3)
    except RuntimeError as error:
        return report("synchronisation", False, error)
    finally:
        torch.cuda.set_sync_debug_mode("default")
    return report("synchronisation", True, "none in an update")


def check_out_of_memory(world):
    pairs = reversals(sentences(2000, 1, longest=60))
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction(1e9 / torch.cuda.mem_get_info()[1])
    try:
        train(SIZES["post-2019"][0], Objective(), Recipe(1, 50_000), pairs, pairs, Run(device_tokens=50_000))
    except NamesakeError as error:
        return report("out of memory", "training.device_tokens" in str(error), error)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    return report("out of memory", False, "training went past a limit of 1 GB")


def tokens_a_second(architecture, recipe, world):
    pairs = reversals(sentences(20_000, 1, architecture.vocabulary, longest=60))
    learner = Learner(Transformer(architecture), Objective(0.1), recipe, world)
    groups = pairs.shuffled_forever(recipe.batch_tokens, recipe.max_length, seed=1)
    shares = prefetched(pairs.share(group, recipe.batch_tokens).pinned(world.device) for group in groups)
    for number in range(WARM_UPDATES):
        learner.update(number, next(shares), 1e-4).item()
    tokens, start = 0, time.perf_counter()
    while time.perf_counter() - start < TIMED_SECONDS:
        loss = learner.update(1, share := next(shares), 1e-4)
        tokens += share.whole.target
    loss.item()  # Waits for the device.
    return tokens / (time.perf_counter() - start)


def checks(world, folder):
    on_gpu = world.device.type == "cuda"
    yield compare_gradient("float32 gradient", gradient(world), 1e-3)
    if has_bf16(world.device):
        yield compare_gradient("bf16 gradient", gradient(world, bf16=True), 0.15)
    model, resumed = train_with_a_stop(world, folder)
    yield resumed
    yield from check_search(model)
    if on_gpu:
        yield check_synchronisation(world)
    if on_gpu and torch.cuda.device_count() < 2:
        print("not run: two processes need two GPUs")
    else:
        launch([__file__, "--save-gradient", f"{folder}/gradient.pt"], 2)
        yield compare_gradient("gradient of two processes", torch.load(f"{folder}/gradient.pt"), 1e-3)
    for name in SIZES if on_gpu else ["demo"]:
        print(f"{name}: {tokens_a_second(*SIZES[name], world):,.0f} target tokens a second", flush=True)
    if on_gpu:
        yield check_out_of_memory(world)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    parser.add_argument("--save-gradient", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if path := options.save_gradient:
        work_in_world(lambda world: torch.save(gradient(world), path if world.leads else os.devnull))
        return
    if options.device == "cpu":
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
    elif not torch.cuda.is_available():
        sys.exit(f"torch {torch.__version__} finds no CUDA device.")
    print(f"torch {torch.__version__}, {torch.cuda.get_device_name() if options.device == 'cuda' else 'CPU'}")
    with tempfile.TemporaryDirectory() as folder:
        passed = list(checks(World(torch.device("cuda:0" if options.device == "cuda" else "cpu")), folder))
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
