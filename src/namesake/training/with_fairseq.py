"""Train a network with fairseq, and save it as our own trainer would."""

import json
import math
import re
import shutil
import subprocess
from collections import deque
from dataclasses import asdict
from pathlib import Path
from typing import IO, Any, cast

import numpy as np
from safetensors.numpy import save
from tensorboardX import SummaryWriter

from namesake.backends.fairseq import worker_command
from namesake.backends.fairseq.options import UPDATES_BETWEEN_LOGS, flags, network_options, training_options
from namesake.config.system import Training
from namesake.errors import NamesakeError
from namesake.network.subwords.vocabulary import Vocabulary
from namesake.runtime.environments import LINES_OF_OUTPUT_SHOWN, last_lines
from namesake.runtime.hardware import best_device, describe_device
from namesake.runtime.processes import parse_answer, run_to_end, variables_for
from namesake.text.files import json_line, read_records, whole_file, write_json
from namesake.training.batches import Dataset
from namesake.training.meter import Meter
from namesake.training.recipe import Recipe
from namesake.training.run import Task, data_facts
from namesake.training.signals import on_stop_signal
from namesake.training.trainer import History

RECORD = re.compile(r"\[(train_inner|valid)\]\[INFO\] - (\{.*\})$|\| (train_inner|valid) \| (\{.*\})$")
PARAMETERS = re.compile(r"num\. shared model params: ([\d,]+)")
VALIDATIONS = "validations.jsonl"
NATS_PER_BIT = math.log(2)


def train_with_fairseq(task: Task, binarised: str, training: Training, gpus: int) -> None:
    """`training` also has the settings that say how the work is done."""
    network, pairs = task.network, Dataset.load(task.pairs)
    # Checkpoints of other data are never taken up.
    saved = Path(task.run.checkpoint or task.weights).with_suffix("") / pairs.checksum()[:16]
    if not (saved / "checkpoint_last.pt").exists():
        for stale in (saved.parent, task.curves):
            shutil.rmtree(stale, ignore_errors=True)
        saved.mkdir(parents=True)
    options = network_options(network.fairseq or "", network.model) | {"save-dir": saved}
    options |= training_options(training, network.seed, gpus)
    with SummaryWriter(task.curves) as writer:
        recipe = Recipe(training.updates, patience=training.patience)
        log = _Log(Meter(task.run.name, recipe, writer.add_scalar, silent=False), saved / VALIDATIONS)
        _follow(worker_command("command.py", "train", binarised, *flags(options)), task, log)
    kept = sorted(saved.glob("checkpoint.best_*.pt")) or [saved / "checkpoint_best.pt"]
    who, arrays = "export from fairseq", saved / "weights.npz"
    averaged = parse_answer(
        who, run_to_end(who, worker_command("average.py", arrays, *kept)).splitlines()[-1]
    )
    with whole_file(task.weights) as scratch, np.load(arrays) as weights:
        scratch.write_bytes(save(dict(weights)))
    validations = list({point["update"]: point for point in read_records(saved / VALIDATIONS)}.values())
    best = min(validations, key=lambda point: point["valid_loss"])
    last = max(point["update"] for point in validations)
    history = History(log.parameters, last, best["update"], averaged, best["valid_loss"], validations)
    write_json(task.history, asdict(history) | {"hardware": describe_device(best_device())})
    architecture = network.model.model_dump() | {"name": network.fairseq, "parameters": log.parameters}
    facts = {
        "backend": "fairseq",
        "architecture": architecture,
        "beta": 0.0,
        "max_length": training.max_length,
    }
    write_json(task.facts, facts | data_facts(pairs, Vocabulary.load(Path(task.subwords)), {}))
    shutil.rmtree(saved.parent)


def log_record(line: str) -> tuple[str, dict[str, Any]] | None:
    """The kind and the figures of a line of fairseq's log, if it has figures."""
    found = RECORD.search(line.rstrip())
    if not found:
        return None
    kind, figures = filter(None, found.groups())
    return kind, json.loads(figures)


class _Log:
    """Reads fairseq's log, whose losses are in bits."""

    def __init__(self, meter: Meter, validations: Path) -> None:
        self._meter, self._validations = meter, validations
        self._losses: list[float] = []
        self.parameters = 0

    def read(self, line: str) -> None:
        if counted := PARAMETERS.search(line):
            self.parameters = int(counted[1].replace(",", ""))
        elif found := log_record(line):
            kind, record = found
            (self._validated if kind == "valid" else self._trained)(record)

    def _trained(self, record: dict[str, Any]) -> None:
        self._losses.append(NATS_PER_BIT * float(record["loss"]))
        for _ in range(UPDATES_BETWEEN_LOGS):
            self._meter.count(round(float(record["wpb"])))
        self._meter.trained(int(record["num_updates"]), self._losses[-1], float(record["lr"]))

    def _validated(self, record: dict[str, Any]) -> None:
        update, loss = int(record["valid_num_updates"]), NATS_PER_BIT * float(record["valid_nll_loss"])
        train_loss = float(np.mean(self._losses or [loss]))
        self._losses.clear()
        self._meter.validated(update, train_loss, loss)
        with self._validations.open("a", encoding="utf-8") as stream:
            stream.write(json_line({"update": update, "train_loss": train_loss, "valid_loss": loss}))


def _follow(command: list[str], task: Task, log: _Log) -> None:
    last: deque[bytes] = deque(maxlen=LINES_OF_OUTPUT_SHOWN)
    with (
        subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=variables_for(task.threads),
        ) as process,
        on_stop_signal(process.terminate),
    ):
        for line in cast(IO[bytes], process.stdout):
            last.append(line[:400].rstrip() + b"\n")
            log.read(line.decode(errors="replace"))
    if process.returncode < 0:
        raise NamesakeError(f"{task.run.name}: stopped. Run again to go on from the last validation.")
    if process.returncode:
        raise NamesakeError(f"{task.run.name}: fairseq-train failed.{last_lines(b''.join(last))}")
