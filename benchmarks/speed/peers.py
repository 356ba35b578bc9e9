"""Usage: peers.py TASK ARGUMENTS. It runs in the environment of peers.yaml, and prints one line of JSON."""

import argparse
import json
import sys
import time
from pathlib import Path

import ctranslate2


def convert(folder, options):
    """From `weights.npz`, under fairseq's names, to its checkpoint and on to CTranslate2's model."""
    import numpy as np
    import torch
    from fairseq import options as parsers
    from fairseq import tasks

    arguments = parsers.parse_args_and_arch(parsers.get_training_parser(), [f"{folder}/data", *options])
    model = tasks.setup_task(arguments).build_model(arguments)
    state = model.state_dict()
    with np.load(f"{folder}/weights.npz") as arrays:
        given = {name: torch.from_numpy(array) for name, array in arrays.items()}
    if missing := [name for name in state if name not in given and not name.endswith(".version")]:
        sys.exit(f"No weights for {missing}")
    history = [{"criterion_name": "", "optimizer_name": "", "lr_scheduler_state": {}, "num_updates": 0}]
    extra = {"train_iterator": {"epoch": 1, "iterations_in_epoch": 0}}
    checkpoint = {
        "args": arguments,
        "model": state | given,
        "optimizer_history": history,
        "extra_state": extra,
    }
    torch.save(checkpoint, f"{folder}/checkpoint.pt")
    torch.serialization.add_safe_globals([argparse.Namespace])
    converter = ctranslate2.converters.FairseqConverter(f"{folder}/checkpoint.pt", f"{folder}/data")
    converter.convert(f"{folder}/ct2", force=True)
    return {}


def translate(folder, sentences, threads, beam, compute_type, batch_tokens):
    """From subwords to subwords, with the model loaded."""
    source = json.loads(Path(sentences).read_text(encoding="utf-8"))
    translator = ctranslate2.Translator(f"{folder}/ct2", compute_type=compute_type, intra_threads=threads)
    options = {"beam_size": beam, "max_batch_size": batch_tokens, "batch_type": "tokens", "disable_unk": True}
    options["max_decoding_length"] = 2 * max(map(len, source)) + 10
    translator.translate_batch(source[:20], **options)
    start = time.perf_counter()
    results = translator.translate_batch(source, **options)
    seconds = time.perf_counter() - start
    return {"rate": len(source) / seconds, "words": [result.hypotheses[0] for result in results]}


if __name__ == "__main__":
    commands: dict = {"convert": convert, "translate": translate}
    print(json.dumps(commands[sys.argv[1]](**json.loads(sys.argv[2]))))
