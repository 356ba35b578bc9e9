"""Train the network that a system's settings describe, in one process or several, and save it."""

import os
import shutil
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from pydantic import BaseModel
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from tensorboardX import SummaryWriter

from namesake.backends import folder as layout
from namesake.config.parts import Network
from namesake.config.system import RUN_KEYS
from namesake.network.loss import Objective
from namesake.network.subwords.vocabulary import Vocabulary
from namesake.network.transformer import Architecture
from namesake.progress import log
from namesake.runtime.hardware import best_device, describe_device
from namesake.text.files import whole_file, write_json
from namesake.training.batches import Dataset
from namesake.training.launcher import launch, work_in_team
from namesake.training.recipe import Recipe, Run
from namesake.training.team import Team
from namesake.training.trainer import train

IDS_COUNTED_AT_ONCE = 1 << 22


class Task(BaseModel):
    network: Network
    run: Run
    threads: int  # Of each process.
    pairs: str
    valid: str
    subwords: str
    start: str | None = None  # The weights of a model folder.
    weights: str
    facts: str  # What decoding needs to know of the network and its training data.
    history: str
    curves: str


def train_network(task: Task, processes: int) -> None:
    if not Path(task.run.checkpoint or "").is_file():
        shutil.rmtree(task.curves, ignore_errors=True)
    if os.environ.get("CUDA_VISIBLE_DEVICES") and not torch.cuda.is_available():
        log.warning("this job has a GPU, but torch cannot use it. Install a CUDA build of torch.")
    if processes == 1:
        _train(task, Team(best_device()))
    else:
        log.info(f"{task.run.name}: starting {processes} processes")
        launch(["-m", __name__, task.model_dump_json()], processes)


def _train(task: Task, team: Team) -> None:
    torch.set_num_threads(task.threads)
    network, vocabulary = task.network, Vocabulary.load(Path(task.subwords))
    pairs, valid = Dataset.load(task.pairs), Dataset.load(task.valid)
    architecture, objective, recipe = described(network, vocabulary, pairs)
    start = layout.read_manifest(Path(task.start).parent) if task.start else None
    with SummaryWriter(task.curves, write_to_disk=team.leads) as writer:
        model, history = train(
            architecture,
            objective,
            recipe,
            pairs,
            valid,
            task.run,
            team=team,
            start=_start_weights(task.start) if task.start else None,
            curves=writer.add_scalar,
        )
    if team.leads:
        with whole_file(task.weights) as scratch:
            scratch.write_bytes(save(model.cpu().state_dict()))
        write_json(task.history, asdict(history) | {"hardware": describe_device(team.device)})
        facts = {"architecture": asdict(architecture), "beta": objective.beta}
        facts |= data_facts(pairs, vocabulary, start.mask_counts if start else {})
        write_json(task.facts, facts | {"max_length": network.training.max_length})


def described(
    network: Network, vocabulary: Vocabulary, pairs: Dataset
) -> tuple[Architecture, Objective, Recipe]:
    """The settings as the plain values that the trainer takes."""
    settings = network.training.model_dump(exclude={"label_smoothing", "r_drop", "start_from", *RUN_KEYS})
    recipe = Recipe(**settings, seed=network.seed)
    return _architecture(network, vocabulary, pairs), _objective(network, vocabulary), recipe


def _architecture(network: Network, vocabulary: Vocabulary, pairs: Dataset) -> Architecture:
    factors, entities = network.factors, network.entities
    return Architecture(
        vocabulary=len(vocabulary),
        **network.model.model_dump(),
        factors=len(factors.labels) if factors else 0,
        factor_size=factors.size if factors and factors.combine == "concat" else None,
        entity_features=bool(entities and entities.source_tags),
        source_tags=len(pairs.tags) if entities and entities.source_tags else 0,
        target_tags=len(pairs.tags) if entities and entities.target_tags else 0,
        pointer=network.pointer is not None,
    )


def _objective(network: Network, vocabulary: Vocabulary) -> Objective:
    entities = network.entities
    return Objective(
        label_smoothing=network.training.label_smoothing,
        alpha=entities.alpha if entities else 0.0,
        beta=entities.beta if entities and entities.target_tags else 0.0,
        gamma=entities.gamma if entities and entities.weighted else None,
        mask_weight=network.mask_weight,
        mask_ids=vocabulary.mask_ids,
        alignment_weight=network.pointer.alignment_weight if network.pointer else 0.0,
        r_drop=network.training.r_drop,
    )


def _start_weights(path: str) -> dict[str, torch.Tensor]:
    try:
        weights = load_file(path)
    except SafetensorError as error:
        raise layout.damaged(Path(path).parent, error) from None
    # A tag head's classes are those of the data that it was trained on.
    return {key: weight for key, weight in weights.items() if "_tagger." not in key}


def data_facts(pairs: Dataset, vocabulary: Vocabulary, seen_before: dict[str, int]) -> dict[str, Any]:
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
    work_in_team(lambda team: _train(Task.model_validate_json(sys.argv[1]), team))
