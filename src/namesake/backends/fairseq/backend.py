"""Run fairseq's search on segments, for a network that fairseq trained."""

import json
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from safetensors.numpy import load_file

from namesake.backends.fairseq import worker_command
from namesake.backends.fairseq.options import flags, network_options
from namesake.backends.folder import WEIGHTS, Manifest
from namesake.backends.native import FREE_LIMIT, LAYOUT, Job
from namesake.config.system import Model
from namesake.network.subwords.vocabulary import Vocabulary
from namesake.runtime.processes import Process, variables_for


class FairseqEngine:
    def __init__(self, folder: Path, vocabulary: Vocabulary, manifest: Manifest) -> None:
        self._vocabulary, shape = vocabulary, dict(manifest.architecture)
        name, self.parameters = shape.pop("name"), shape.pop("parameters")
        factor, margin = FREE_LIMIT
        with TemporaryDirectory() as scratch:
            settings = {
                # Made from our own settings, so that no model folder can pass fairseq an option.
                "network": flags(network_options(name, Model(**shape))),
                "weights": f"{scratch}/weights.npz",
                "vocabulary": len(vocabulary),
                "banned": [token for token, spelt in enumerate(vocabulary.spellings) if LAYOUT.search(spelt)],
                "search": {
                    "beam_size": manifest.decoding.beam,
                    "len_penalty": manifest.decoding.length_penalty,
                    "max_len_a": factor * manifest.length_ratio,
                    "max_len_b": margin,
                },
            }
            np.savez(f"{scratch}/weights.npz", allow_pickle=False, **load_file(folder / WEIGHTS))
            command = worker_command("generate.py", json.dumps(settings))
            self._worker = Process("fairseq worker", command, variables_for(torch.get_num_threads()))
            self._worker.ask("[]")  # It has read the weights once it answers.

    def run(self, jobs: Sequence[Job]) -> None:
        masks, segments = self._vocabulary.mask_ids, [job.segment for job in jobs]
        sentences = [
            {"ids": one.ids, "masks": [at for at, token in enumerate(one.ids) if token in masks]}
            for one in segments
        ]
        for segment, answer in zip(segments, self._worker.ask(json.dumps(sentences)), strict=True):
            ids = answer["ids"]
            segment.steps, segment.output = len(ids) + 1, self._vocabulary.decode(ids)
            segment.attention = [
                row for token, row in zip(ids, answer["attention"], strict=True) if token in masks
            ]
