"""Our ids as fairseq's data files, so that both toolkits train on the very same subwords."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from safetensors.numpy import load_file

from namesake.backends.fairseq import worker_command
from namesake.backends.fairseq.options import flags
from namesake.network.subwords.vocabulary import FIRST_MASK, Vocabulary
from namesake.progress import log
from namesake.runtime.processes import run_to_end
from namesake.text.files import write_lines

SIDES = ("source", "target")


def binarise(splits: Mapping[str, str], subwords: str, output: str) -> None:
    """`splits` has the arrays of `train`, `valid` and, if wanted, `test`. Each id's word is its number."""
    size = len(Vocabulary.load(Path(subwords)))
    Path(output).mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=output) as scratch:
        write_lines(f"{scratch}/words", (f"{token} 1" for token in range(FIRST_MASK, size)))
        options = {"source-lang": "source", "target-lang": "target", "destdir": output}
        for split, path in splits.items():
            arrays = load_file(path)
            for side in SIDES:
                lengths = arrays[f"{side}_lengths"]
                ends = np.cumsum(lengths)
                rows = (
                    arrays[side][end - length : end - 1] for end, length in zip(ends, lengths, strict=True)
                )
                write_lines(f"{scratch}/{split}.{side}", (" ".join(map(str, row.tolist())) for row in rows))
            options[f"{split}pref"] = f"{scratch}/{split}"
        log.info(f"Binarising into {output}")
        dictionary = {"srcdict": f"{scratch}/words", "joined-dictionary": True}
        run_to_end(
            "command fairseq-preprocess",
            worker_command("command.py", "preprocess", *flags(options | dictionary)),
        )
