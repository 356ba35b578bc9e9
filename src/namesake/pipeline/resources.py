"""What a job asks of a cluster. Memory and time follow from the size of its input, and double on a retry."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

from namesake.backends.pretrained.facts import FACTS
from namesake.config.parts import Network
from namesake.text.files import read_json

# A job that asks for more than its partition allows waits for ever. Training goes on in the next job.
MOST_MINUTES = 24 * 60
MOST_DOUBLINGS = 3
# Cautious rates, in floating-point operations a minute.
WORK_RATES = {"gpu": 60 * 10e12, "core": 60 * 10e9}
MOST_EPOCHS, BYTES_PER_TOKEN_PAIR = 100, 14
# Weights, gradients, optimiser state, the best weights, and a checkpoint on its way to disk.
COPIES_OF_WEIGHTS = 12
# On a CPU with AMX, the cached kernels bring even a small network with a pointer to 3.6 GB.
PROCESS_MB = 5000

Needs = dict[str, Callable[..., int]]


def needs(mb: float = 1500, minutes: float = 10, mb_per_mb: float = 0, minutes_per_mb: float = 0.1) -> Needs:
    """A fixed part, and a part for each megabyte of input."""

    def memory(wildcards: Any, input: Any, attempt: int) -> int:
        return _grown(mb + mb_per_mb * input.size_mb, attempt)

    def time(wildcards: Any, input: Any, attempt: int) -> int:
        return min(_grown(minutes + minutes_per_mb * input.size_mb, attempt), MOST_MINUTES)

    return {"mem_mb": memory, "runtime": time}


def training_memory(
    network: Network, processes: int, input_mb: float, attempt: int, subwords: str = ""
) -> int:
    copies = COPIES_OF_WEIGHTS + 2 * network.training.average
    return _grown(
        processes * (PROCESS_MB + copies * 4e-6 * _parameters(network, subwords)) + 2 * input_mb, attempt
    )


def training_minutes(
    network: Network, gpus: int, threads: int, input_mb: float, attempt: int, subwords: str = ""
) -> int:
    training = network.training
    tokens = training.updates * training.batch_tokens
    if training.patience:
        tokens = min(tokens, math.ceil(MOST_EPOCHS * input_mb * 1e6 / BYTES_PER_TOKEN_PAIR))
    rate = gpus * WORK_RATES["gpu"] or threads * WORK_RATES["core"]
    # A small network takes as long to hand an update to a GPU as a larger one does.
    minutes = 10 + 6 * _parameters(network, subwords) * tokens / rate + tokens / training.batch_tokens / 1000
    return min(_grown(minutes, attempt), MOST_MINUTES)


def _parameters(network: Network, subwords: str) -> int:
    """Ours with a generous vocabulary. A pretrained model's are known once its subwords are there."""
    if network.treatment.start:
        return read_json(Path(subwords) / FACTS)["parameters"]
    model = network.model
    layers = len(model.joint_windows or ()) or model.encoder_layers + model.decoder_layers
    attentions = layers if model.joint_windows else layers + model.decoder_layers
    return model.width * (4 * model.width * attentions + 2 * model.feed_forward * layers + 40_000)


def _grown(amount: float, attempt: int) -> int:
    return math.ceil(amount * 2 ** min(attempt - 1, MOST_DOUBLINGS))
