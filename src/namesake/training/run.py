"""Train the network that a system's settings describe, in one process or several, and save it."""

import shutil
import sys
from dataclasses import asdict, replace
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
import torch
from pydantic import BaseModel
from safetensors.torch import load_file, save
from tensorboardX import SummaryWriter

from namesake.backends import folder as layout
from namesake.backends.fairseq import training as fairseq
from namesake.backends.fairseq import worker_hardware
from namesake.backends.fairseq.options import network_options, training_options
from namesake.config.parts import Network
from namesake.config.system import RUN_KEYS, Training
from namesake.network.loss import Objective
from namesake.network.subwords.vocabulary import Vocabulary
from namesake.network.trainable import Blueprint
from namesake.network.transformer import Architecture
from namesake.prepare.spelling import StartingModel
from namesake.progress import Meter, log
from namesake.runtime.hardware import best_device, describe_device
from namesake.text.files import whole_file, write_json
from namesake.training.batches import Dataset
from namesake.training.hardware_log import note_hardware, noted_hardware
from namesake.training.launcher import launch, work_in_world
from namesake.training.pretrained import LEARNING_RATES, USUAL_LEARNING_RATE, PretrainedArchitecture
from namesake.training.recipe import Recipe, Run
from namesake.training.trainer import History, train
from namesake.training.world import World

IDS_COUNTED_AT_ONCE = 1 << 22

Settings = tuple[Blueprint, Objective, Recipe]


class Task(BaseModel):
    network: Network
    run: Run
    threads: int  # Of each process.
    pairs: str
    valid: str
    subwords: str  # Ours, or those of a pretrained model.
    start: str | None = None  # The weights of a model folder.
    weights: str
    metadata: str  # What decoding needs to know of the network and its training data.
    history: str
    curves: str


def train_network(task: Task, processes: int) -> None:
    if not Path(task.run.checkpoint or "").is_file():
        shutil.rmtree(task.curves, ignore_errors=True)
    best_device()  # Before any process starts, it stops a job that cannot use its GPUs.
    if processes == 1:
        _train(task, World(best_device()))
    else:
        log.info(f"{task.run.name}: starting {processes} processes")
        launch(["-m", __name__, task.model_dump_json()], processes)


def train_with_fairseq(task: Task, binarised: str, training: Training, gpus: int) -> None:
    """`training` also has the settings that say how the work is done."""
    network, pairs = task.network, Dataset.load(task.pairs)
    # Checkpoints of other data are never taken up.
    checkpoints = Path(task.run.checkpoint or task.weights).with_suffix("") / pairs.checksum()[:16]
    if not (checkpoints / fairseq.LAST_CHECKPOINT).exists():
        for stale in (checkpoints.parent, task.curves):
            shutil.rmtree(stale, ignore_errors=True)
        checkpoints.mkdir(parents=True)
    note_hardware(task.curves, worker_hardware(), gpus)
    options = network_options(network.fairseq or "", network.model)
    options |= training_options(training, network.seed, gpus)
    with SummaryWriter(task.curves) as writer:
        meter = Meter(task.run.name, training.updates, training.patience, writer.add_scalar)
        parameters, averaged, validations = fairseq.train(
            binarised, options, checkpoints, task.weights, task.threads, meter
        )
    best, last = min(validations, key=itemgetter("valid_loss")), max(map(itemgetter("update"), validations))
    history = History(parameters, last, best["update"], averaged, best["valid_loss"], validations)
    architecture = network.model.model_dump() | {"name": network.fairseq, "parameters": parameters}
    metadata = {"backend": "fairseq", "architecture": architecture, "beta": 0.0}
    _describe(task, pairs, history, metadata)
    shutil.rmtree(checkpoints.parent)


def _write_history(task: Task, history: History) -> None:
    write_json(task.history, asdict(history) | {"hardware": noted_hardware(task.curves)})


def _describe(task: Task, pairs: Dataset, history: History, network: dict[str, Any]) -> None:
    _write_history(task, history)
    seen_before = layout.read_manifest(Path(task.start).parent).mask_counts if task.start else {}
    statistics = data_statistics(pairs, Vocabulary.load(Path(task.subwords)), seen_before)
    write_json(task.metadata, network | statistics | {"max_length": task.network.training.max_length})


def _train(task: Task, world: World) -> None:
    torch.set_num_threads(task.threads)
    network, subwords = task.network, Path(task.subwords)
    pairs, valid = Dataset.load(task.pairs), Dataset.load(task.valid)
    if network.treatment.start:
        history = _fit(task, _for_fine_tuning(network, StartingModel(subwords), pairs), pairs, valid, world)
        if world.leads:
            _write_history(task, history)
            write_json(task.metadata, {"tags": pairs.tags})
        return
    architecture, objective, _ = settings = described(network, Vocabulary.load(subwords), pairs)
    history = _fit(task, settings, pairs, valid, world)
    if world.leads:
        metadata = {"architecture": asdict(architecture), "beta": objective.beta}
        _describe(task, pairs, history, metadata)


def _fit(task: Task, settings: Settings, pairs: Dataset, valid: Dataset, world: World) -> History:
    """Train, and save the weights."""
    start = _start_weights(task.start) if task.start else None
    if world.leads:
        note_hardware(task.curves, describe_device(world.device), world.size)
    with SummaryWriter(task.curves, write_to_disk=world.leads) as writer:
        model, history = train(
            *settings, pairs, valid, task.run, world=world, start=start, curves=writer.add_scalar
        )
    if world.leads:
        weights = {key: weight.detach() for key, weight in model.cpu().named_parameters()}
        with whole_file(task.weights) as scratch:
            scratch.write_bytes(save(weights))
    return history


def described(
    network: Network, vocabulary: Vocabulary, pairs: Dataset
) -> tuple[Architecture, Objective, Recipe]:
    """The settings as the plain values that the trainer takes."""
    architecture = _architecture(network, vocabulary, pairs)
    return architecture, _objective(network, vocabulary.mask_ids), _recipe(network)


def _for_fine_tuning(network: Network, start: StartingModel, pairs: Dataset) -> Settings:
    architecture = PretrainedArchitecture.of(start, network.model.dropout, **_tag_heads(network, pairs))
    rate = network.training.learning_rate or LEARNING_RATES.get(start.info.family, USUAL_LEARNING_RATE)
    return architecture, _objective(network, range(0)), replace(_recipe(network), learning_rate=rate)


def _recipe(network: Network) -> Recipe:
    settings = network.training.model_dump(exclude={"label_smoothing", "r_drop", "start_from", *RUN_KEYS})
    return Recipe(**settings, seed=network.seed)


def _tag_heads(network: Network, pairs: Dataset) -> dict[str, Any]:
    heads = ("source_tags", "target_tags")
    return {head: len(pairs.tags) if getattr(network.entities, head, False) else 0 for head in heads}


def _architecture(network: Network, vocabulary: Vocabulary, pairs: Dataset) -> Architecture:
    factors, entities = network.factors, network.entities
    return Architecture(
        vocabulary=len(vocabulary),
        **network.model.model_dump(),
        factors=len(factors.labels) if factors else 0,
        factor_size=factors.size if factors and factors.combine == "concat" else None,
        entity_features=bool(entities and entities.source_tags),
        pointer=network.pointer is not None,
        **_tag_heads(network, pairs),
    )


def _objective(network: Network, mask_ids: range) -> Objective:
    entities = network.entities
    return Objective(
        label_smoothing=network.training.label_smoothing,
        alpha=entities.alpha if entities else 0.0,
        beta=entities.beta if entities and entities.target_tags else 0.0,
        gamma=entities.gamma if entities and entities.weighted else None,
        mask_weight=network.mask_weight,
        mask_ids=mask_ids,
        alignment_weight=network.pointer.alignment_weight if network.pointer else 0.0,
        r_drop=network.training.r_drop,
    )


def _start_weights(path: str) -> dict[str, torch.Tensor]:
    with layout.reading(Path(path).parent):
        weights = load_file(path)
    # A tag head's classes are those of the data that it was trained on.
    return {key: weight for key, weight in weights.items() if "_tagger." not in key}


def data_statistics(pairs: Dataset, vocabulary: Vocabulary, seen_before: dict[str, int]) -> dict[str, Any]:
    target = pairs.arrays["target"]
    parts = np.array_split(target, len(target) // IDS_COUNTED_AT_ONCE + 1)
    counts = np.sum([np.bincount(part, minlength=len(vocabulary)) for part in parts], axis=0)
    seen = zip(vocabulary.masks, counts[vocabulary.mask_ids].reshape(-1, 2).sum(1).tolist(), strict=True)
    mask_counts = {mask: count + seen_before.get(mask, 0) for mask, count in seen}
    source = pairs.arrays["source"]
    starts, ends = (np.flatnonzero(source == edge) for edge in (vocabulary.hint_start, vocabulary.hint_end))
    return {
        "tags": pairs.tags,
        "mask_counts": {mask: count for mask, count in mask_counts.items() if count},
        "length_ratio": len(target) / (len(source) - int((ends - starts + 1).sum())),
    }


if __name__ == "__main__":
    work_in_world(lambda world: _train(Task.model_validate_json(sys.argv[1]), world))
