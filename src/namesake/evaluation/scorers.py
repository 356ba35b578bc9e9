"""Metrics that another program computes line by line: any command, or COMET in its own environment."""

import json
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from namesake.config.scorer import Scorer
from namesake.errors import NamesakeError
from namesake.progress import track
from namesake.runtime.environments import environment_python
from namesake.runtime.processes import CHARACTERS_SHOWN, Process, run_to_end, variables_for
from namesake.runtime.workflow_files import environment_file
from namesake.text.files import chunked, read_parallel

SIDES = ("source", "hypothesis", "reference")
LINES_AT_ONCE = 512


@dataclass(frozen=True)
class LineScores:
    signature: str
    values: list[float]


class Comet:
    def __init__(self, model: str, threads: int | None = None) -> None:
        """Builds the environment and fetches the model, if that has not been done."""
        python = environment_python(environment_file("comet"))
        command = [str(python), "-E", "-s", str(Path(__file__).parent / "workers" / "comet_worker.py"), model]
        self.process = Process("COMET scorer", command, variables_for(threads))
        answer = self.process.ask("[]")
        if "error" in answer:
            raise NamesakeError(
                f"Cannot load the COMET model '{model}': {answer['error'].rstrip('.')}. Check the network, "
                "and name a model on the Hugging Face Hub or the path of its `checkpoints/model.ckpt`."
            )
        self.signature: str = answer["signature"]

    def scores(self, rows: list[tuple[str, ...]]) -> list[float]:
        """For each source, hypothesis and reference."""
        batches = (self.process.ask(json.dumps(batch))["scores"] for batch in chunked(rows, LINES_AT_ONCE))
        return list(track((score for batch in batches for score in batch), "Scoring with COMET"))


def score_lines(
    name: str, scorer: Scorer, files: Mapping[str, str], threads: int | None = None
) -> LineScores:
    """`files` has the three `SIDES`."""
    rows = list(read_parallel(*(files[side] for side in SIDES)))
    if scorer.comet:
        comet = Comet(scorer.comet, threads)
        signature, values = comet.signature, comet.scores(rows)
        comet.process.stop()
    else:
        # A signature is published, so it names no folder of this machine.
        signature = "command:" + " ".join(re.sub(r"(^|(?<==))/\S*/", "", part) for part in scorer.command)
        values = _run(name, scorer.command, files, threads) if rows else []
    if len(values) != len(rows):
        raise NamesakeError(
            f"The metric '{name}' gave {len(values):,} scores for the {len(rows):,} lines of "
            f"{files['hypothesis']}. It must print one for each line, and send all else to stderr."
        )
    scale = scorer.scale or (100 if scorer.comet else 1)
    return LineScores(f"{signature}|scale:{scale:g}", [scale * value for value in values])


def _run(name: str, command: list[str], files: Mapping[str, str], threads: int | None) -> list[float]:
    sides = re.compile(rf"\{{({'|'.join(SIDES)})\}}")
    arguments = [sides.sub(lambda side: str(files[side[1]]), argument) for argument in command]
    printed = run_to_end(f"metric '{name}'", arguments, variables=variables_for(threads))
    values = []
    for number, line in enumerate(printed.decode(errors="replace").rstrip().splitlines(), 1):
        try:
            values.append(float(line))
        except ValueError:
            values.append(math.nan)
        if not math.isfinite(values[-1]):
            raise NamesakeError(
                f"The metric '{name}' printed {line[:CHARACTERS_SHOWN]!r} as its line {number}. "
                "It must print one number for each line, and send all else to stderr."
            )
    return values
