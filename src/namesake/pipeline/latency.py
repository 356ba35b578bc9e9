"""How long a model takes over one sentence at a time (Xie et al., Tables 4 and 5)."""

import random
import time
from collections.abc import Mapping, Sequence
from itertools import islice

import torch

from namesake.text.files import read_lines, write_json
from namesake.translator import Translator


def measure_latency(models: Mapping[str, str], source: str, count: int, outputs: Sequence[str]) -> None:
    """The systems take turns at each line, so that a busy moment slows them all alike."""
    torch.set_num_threads(1)
    lines = list(islice(read_lines(source), count))
    translators = {name: Translator.load(folder, trust_command=True) for name, folder in models.items()}
    for translator in translators.values():
        translator.translate(lines[:1])  # Starts the tagger.
    seconds, tagging, tokens = (dict.fromkeys(models, 0.0) for _ in range(3))
    chance = random.Random(1)
    for line in lines:
        for name, translator in chance.sample(list(translators.items()), len(translators)):
            start, tagged = time.perf_counter(), translator.backend.tagger_seconds
            (translation,) = translator.stream([line])
            seconds[name] += time.perf_counter() - start
            tagging[name] += translator.backend.tagger_seconds - tagged
            tokens[name] += translation.tokens
    for output, (name, translator) in zip(outputs, translators.items(), strict=True):
        measured = {
            "lines": len(lines),
            "ms_per_sentence": 1000 * seconds[name] / len(lines),
            "tagger_ms_per_sentence": 1000 * tagging[name] / len(lines),
            "ms_per_token": 1000 * seconds[name] / max(tokens[name], 1),
            "parameters": translator.backend.parameters,
            "tagger_parameters": translator.backend.tagger_parameters(),
        }
        write_json(output, measured)
