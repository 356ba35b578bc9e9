"""Usage: -m speed.ours TASK ARGUMENTS. Our side of each measure. It prints one line of JSON."""

import json
import sys
import time
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from torch.utils.flop_counter import FlopCounterMode

from namesake import Translator
from namesake.network.subwords.vocabulary import Vocabulary
from namesake.network.transformer import Transformer
from namesake.runtime.hardware import has_bf16, prepare_for_training
from namesake.text.files import read_json, read_lines
from namesake.training.batches import Dataset
from namesake.training.export import export
from namesake.training.learner import Learner
from namesake.training.recipe import Run
from namesake.training.run import Task, described, train_network, train_with_fairseq
from namesake.training.world import World
from speed.models import SCRATCH, bleu, data_files, model_folder, plan_of

CPU = torch.device("cpu")
MATRIX_SIZE = 2048


def updates(system, warm, timed):
    """Target tokens a second, and the operations in matrix products that real tokens need."""
    prepare_for_training()
    files = data_files()
    pairs = Dataset.load(files["pairs"])
    network = plan_of(**system).network_of["timed"]
    architecture, objective, recipe = described(network, Vocabulary.load(Path(files["subwords"])), pairs)
    model = Transformer(architecture)
    learner = Learner(model, objective, recipe, World(CPU))
    groups = pairs.shuffled_forever(recipe.batch_tokens, recipe.max_length, recipe.seed)
    source = target = 0
    for number in range(-warm, timed):
        if number == 0:
            source, target, start = 0, 0, time.perf_counter()
        share = pairs.share(next(groups), recipe.batch_tokens)
        learner.update(number + warm, share, 1e-4)
        source, target = source + share.whole.source, target + share.whole.target
    seconds = time.perf_counter() - start
    operations = sum(
        6 * weight.numel() * (source if "encoder" in name or "source_attention.key" in name else target)
        for name, weight in model.named_parameters()
        if weight.dim() == 2
    )
    return {"rate": target / seconds, "gflops": operations / seconds / 1e9}


def start_like_fairseq():
    """Have our trainer draw its first weights as fairseq does. They are larger than torch's own."""
    build = Transformer.__init__

    def built(model, architecture):
        build(model, architecture)
        for name, part in model.named_modules():
            role = name.rpartition(".")[2]
            if role in ("query", "key_value", "output"):
                for square in part.weight.data.split(architecture.width):
                    torch.nn.init.xavier_uniform_(square, 1.0 if role == "output" else 0.5**0.5)
            if role == "output":
                part.bias.data.zero_()

    Transformer.__init__ = built  # type: ignore[method-assign]


def batch_like_fairseq():
    """Have our trainer batch as fairseq does: once, by source length and then by target length."""

    def shuffled_forever(pairs, batch_tokens, max_length, seed, skip):
        chance = np.random.default_rng(seed)
        usable = chance.permutation(np.flatnonzero(pairs.longer_side <= max_length))
        lengths = [pairs.arrays[f"{side}_lengths"][usable] for side in ("target", "source")]
        groups, longest = [[]], 0
        for pair in usable[np.lexsort(lengths)]:
            longest = max(longest, pairs.longer_side[pair])
            if longest * (len(groups[-1]) + 1) > batch_tokens:
                groups.append([])
                longest = pairs.longer_side[pair]
            groups[-1].append(pair)
        while True:
            yield from (np.array(groups[index]) for index in chance.permutation(len(groups)))

    Dataset.shuffled_forever = shuffled_forever  # type: ignore[method-assign, assignment]


def whole_training(system, scored, like_fairseq=False):
    """With either toolkit, just as the workflow does it."""
    if like_fairseq:
        start_like_fairseq()
        batch_like_fairseq()
    plan, files = plan_of(**system), data_files()
    network, settings, binarised = plan.network_of["timed"], plan.systems["timed"], files.pop("binarised")
    with TemporaryDirectory(dir=SCRATCH) as folder:
        outputs = {name: f"{folder}/{name}" for name in ("weights", "metadata", "history", "curves")}
        run = Run(checkpoint=f"{folder}/checkpoint.pt")
        task = Task(network=network, run=run, threads=torch.get_num_threads(), **files, **outputs)
        start = time.perf_counter()
        if network.fairseq:
            train_with_fairseq(task, binarised, settings.training, 0)
        else:
            train_network(task, 1)
        result = {"seconds": time.perf_counter() - start, "loss": read_json(task.history)["valid_loss"]}
        if scored:
            parts = {"weights": task.weights, "metadata": task.metadata, "subwords": task.subwords}
            kept = {"treatment": network.treatment, "decoding": settings.decoding}
            export(f"{folder}/model", parts, languages=plan.experiment.languages, **kept)
            translator = Translator.load(f"{folder}/model", prune=None)
            result["bleu"] = bleu(translator.translate(read_lines(plan.data("valid")[0])), "valid")
    return result


def translation(system, testset, decoding, counted=False):
    """From text to text, with the model loaded."""
    source = list(read_lines(plan_of().data(testset)[0]))
    translator = Translator.load(model_folder(system), **decoding)
    translator.translate(source[:20])
    with FlopCounterMode(display=False) if counted else nullcontext() as counter:
        start = time.perf_counter()
        output = translator.translate(source)
        seconds = time.perf_counter() - start
    if counted:
        return {"gflop_per_sentence": counter.get_total_flops() / len(source) / 1e9}
    return {"rate": len(source) / seconds, "bleu": bleu(output, testset)}


def matrix_rate():
    """Of large square products, in the type that we compute in."""
    dtype = torch.bfloat16 if has_bf16(CPU) else torch.float32
    matrix, times = torch.randn(MATRIX_SIZE, MATRIX_SIZE, dtype=dtype), []
    for _ in range(8):
        start = time.perf_counter()
        matrix @ matrix
        times.append(time.perf_counter() - start)
    return {"gflops": 2 * MATRIX_SIZE**3 / min(times) / 1e9}


if __name__ == "__main__":
    tasks = {task.__name__: task for task in (updates, whole_training, translation, matrix_rate)}
    print(json.dumps(tasks[sys.argv[1]](**json.loads(sys.argv[2]))))
