"""A network that fairseq trained, decoded by fairseq's own search."""

import json
from collections.abc import Sequence
from tempfile import TemporaryDirectory

import numpy as np
import torch
from safetensors.numpy import load_file

from namesake.backends.fairseq import worker_command
from namesake.backends.fairseq.options import flags, network_options
from namesake.backends.folder import WEIGHTS, finite
from namesake.backends.trained import LENGTH_LIMIT, TrainedBackend
from namesake.config.system import Model
from namesake.errors import NamesakeError
from namesake.network.subwords.vocabulary import UNWRITTEN
from namesake.protect.interface import Attempt, Output, Sentence
from namesake.runtime.processes import Process, variables_for


class FairseqBackend(TrainedBackend):
    _search: dict[str, float] | None = None  # The settings of the running worker.

    def prepare_search(self) -> None:
        if self.decoding.guarantee:
            raise NamesakeError(
                f"{self.folder} is decoded by fairseq, whose search cannot give the guarantee."
            )
        factor, margin = LENGTH_LIMIT
        search = {
            "beam_size": self.decoding.beam,
            "len_penalty": self.decoding.length_penalty,
            "max_len_a": factor * self.manifest.length_ratio,
            "max_len_b": margin,
        }
        if search != self._search:
            self._search, self._worker = search, self._start_worker(search)

    def _start_worker(self, search: dict[str, float]) -> Process:
        shape = dict(self.manifest.architecture)
        name, self.parameters = shape.pop("name"), shape.pop("parameters")
        with TemporaryDirectory() as scratch:
            settings = {
                # Made from our own settings, so that no model folder can pass fairseq an option.
                "network": flags(network_options(name, Model(**shape))),
                "weights": f"{scratch}/weights.npz",
                "vocabulary": len(self.vocabulary),
                "banned": [
                    token for token, spelt in enumerate(self.vocabulary.spellings) if UNWRITTEN.search(spelt)
                ],
                "search": search,
            }
            np.savez(f"{scratch}/weights.npz", allow_pickle=False, **finite(load_file(self.folder / WEIGHTS)))
            command = worker_command("generate.py", json.dumps(settings))
            worker = Process("fairseq worker", command, variables_for(torch.get_num_threads()))
            worker.ask("[]")  # It has read the weights once it answers.
        return worker

    def translate(self, sentences: Sequence[Sentence], attempt: Attempt) -> list[Output]:
        masks, sources = self.vocabulary.mask_ids, list(map(self.encode, sentences))
        questions = [
            {"ids": one.ids, "masks": [at for at, token in enumerate(one.ids) if token in masks]}
            for one in sources
        ]
        outputs = []
        for source, answer in zip(sources, self._worker.ask(json.dumps(questions)), strict=True):
            steps = zip(answer["ids"], answer["attention"], strict=True)
            attention = [row for token, row in steps if token in masks]
            outputs.append(self.decode(source, answer["ids"], attention))
        return outputs
