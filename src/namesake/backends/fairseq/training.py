"""Train a network with fairseq, and save its weights as our own trainer would."""

import json
import math
import re
from collections import deque
from collections.abc import Mapping
from itertools import chain, pairwise
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT, Popen
from tempfile import TemporaryDirectory
from typing import IO, Any, NamedTuple, cast

import numpy as np
from safetensors.numpy import load_file, save

from namesake.backends.fairseq import worker_command
from namesake.backends.fairseq.options import UPDATES_BETWEEN_LOGS, flags
from namesake.errors import NamesakeError
from namesake.network.subwords.vocabulary import FIRST_MASK, Vocabulary
from namesake.progress import Meter, log
from namesake.runtime.processes import (
    LINES_OF_OUTPUT_SHOWN,
    last_lines,
    parse_answer,
    run_to_end,
    variables_for,
)
from namesake.runtime.signals import on_stop_signal
from namesake.text.files import json_line, read_records, whole_file, write_lines

SIDES = ("source", "target")
RECORD = re.compile(r"\[(train_inner|valid)\]\[INFO\] - (\{.*\})$|\| (train_inner|valid) \| (\{.*\})$")
PARAMETERS = re.compile(r"num\. shared model params: ([\d,]+)")
LAST_CHECKPOINT = "checkpoint_last.pt"
VALIDATIONS = "validations.jsonl"
NATS_PER_BIT = math.log(2)


def binarise(splits: Mapping[str, str], subwords: str, output: str) -> None:
    """Our ids as fairseq's data files, so that both toolkits train on the very same subwords.

    `splits` has the arrays of `train`, `valid` and, if wanted, `test`. Each id's word is its number.
    """
    size = len(Vocabulary.load(Path(subwords)))
    Path(output).mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=output) as scratch:
        write_lines(f"{scratch}/words", (f"{token} 1" for token in range(FIRST_MASK, size)))
        options: dict[str, Any] = {"source-lang": "source", "target-lang": "target", "destdir": output}
        for split, path in splits.items():
            arrays = load_file(path)
            for side in SIDES:
                ends = np.cumsum(arrays[f"{side}_lengths"])
                rows = (arrays[side][start : end - 1] for start, end in pairwise(chain([0], ends)))
                write_lines(f"{scratch}/{split}.{side}", (" ".join(map(str, row.tolist())) for row in rows))
            options[f"{split}pref"] = f"{scratch}/{split}"
        log.info(f"Binarising into {output}")
        options |= {"srcdict": f"{scratch}/words", "joined-dictionary": True}
        run_to_end("command fairseq-preprocess", worker_command("command.py", "preprocess", *flags(options)))


class Outcome(NamedTuple):
    parameters: int
    averaged: list[int]  # The updates whose mean weights were kept.
    validations: list[dict[str, Any]]


def train(
    binarised: str, options: dict[str, Any], checkpoints: Path, weights: str, threads: int, meter: Meter
) -> Outcome:
    """Run fairseq-train with these options, or go on from its last checkpoint, and write `weights`."""
    reader = _Log(meter, checkpoints / VALIDATIONS)
    command = worker_command("command.py", "train", binarised, *flags(options | {"save-dir": checkpoints}))
    _follow(command, meter.name, threads, reader)

    kept = sorted(checkpoints.glob("checkpoint.best_*.pt")) or [checkpoints / "checkpoint_best.pt"]
    who, arrays = "export from fairseq", checkpoints / "weights.npz"
    printed = run_to_end(who, worker_command("checkpoints.py", arrays, *kept))
    averaged = parse_answer(who, printed.splitlines()[-1])
    with whole_file(weights) as scratch, np.load(arrays) as loaded:
        scratch.write_bytes(save(dict(loaded)))
    by_update = {point["update"]: point for point in read_records(checkpoints / VALIDATIONS)}
    return Outcome(reader.parameters, averaged, list(by_update.values()))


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


def _follow(command: list[str], name: str, threads: int, reader: _Log) -> None:
    last: deque[bytes] = deque(maxlen=LINES_OF_OUTPUT_SHOWN)
    process = Popen(command, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT, env=variables_for(threads))
    with process, on_stop_signal(process.terminate):
        for line in cast(IO[bytes], process.stdout):
            last.append(line[:400].rstrip() + b"\n")
            reader.read(line.decode(errors="replace"))
    if process.returncode < 0:
        raise NamesakeError(f"{name}: stopped. Run again to go on from the last validation.")
    if process.returncode:
        raise NamesakeError(f"{name}: fairseq-train failed.{last_lines(b''.join(last))}")
