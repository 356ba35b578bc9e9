"""Sentences a second, on the demo's test set."""

import json
import re
import shutil
import sys
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from namesake.backends.fairseq import worker_command
from namesake.backends.fairseq.options import flags, network_options
from namesake.backends.fairseq.training import binarise
from namesake.backends.folder import SUBWORDS, read_manifest
from namesake.backends.native import NativeBackend
from namesake.config.system import Model
from namesake.network.subwords.encoder import Encoder
from namesake.network.subwords.vocabulary import EOS
from namesake.runtime.environments import environment_python
from namesake.text.files import read_lines, write_json
from namesake.text.spans import Marked
from speed.exported import POSITIONS, fairseq_weights
from speed.models import SCRATCH, SMALL, bleu, make, model_folder, plan_of
from speed.rows import Row, in_turn, memory_row, middle
from speed.watched import ours, watch

BEAM = 5
# Like the peers, we are given whole lines.
WHOLE_LINES = {"beam": BEAM, "split_above": 128}
PLAIN = WHOLE_LINES | {"prune": None, "precision": "float32"}
FAIRSEQ_SETTINGS = [{"batch_tokens": tokens} for tokens in (500, 1500, 4000)]
CT2_SETTINGS = [
    {"compute_type": kind, "batch_tokens": tokens}
    for kind, tokens in product(("int8", "float32"), (100, 300, 1000))
]
SPEED = re.compile(r"\(([\d.]+) sentences/s")


class Peers:
    """Each is timed over its search alone, without loading, subwords or detokenising."""

    def __init__(self, threads):
        self._threads, self._folder, model = threads, SCRATCH / "peers", model_folder("small")
        self._python = environment_python(Path(__file__).with_name("peers.yaml"))
        self._encoder = Encoder(model / SUBWORDS, plan_of().source)
        shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.mkdir()
        arrays = {name: self._write_set(name) for name in ("valid", "test")}
        binarise(arrays, model / SUBWORDS, str(self._folder / "data"))
        np.savez(
            self._folder / "weights.npz",
            **fairseq_weights(NativeBackend(model, read_manifest(model)).load_network()),
        )
        options = network_options("transformer", Model.model_validate(SMALL)) | {
            "source-lang": "source",
            "target-lang": "target",
        }
        options |= {f"{side}-learned-pos": True for side in ("encoder", "decoder")}
        options |= {f"max-{side}-positions": POSITIONS for side in ("source", "target")}
        self._ask("convert", options=flags(options))

    def fairseq(self, testset, batch_tokens):
        options = {"path": self._folder / "checkpoint.pt", "gen-subset": testset, "beam": BEAM, "cpu": True}
        options |= {"max-tokens": batch_tokens, "required-batch-size-multiple": 1, "num-workers": 0}
        options |= {"max-len-a": 2, "max-len-b": 10}
        watched = watch(
            worker_command("command.py", "generate", self._folder / "data", *flags(options)), self._threads
        )
        lines = [line for _, line in watched.lines]
        found = [line.removeprefix("H-").split("\t") for line in lines if line.startswith("H-")]
        words = [fields[-1].split() for fields in sorted(found, key=lambda fields: int(fields[0]))]
        rate = next(float(speed[1]) for line in lines if (speed := SPEED.search(line)))
        return {"rate": rate, "bleu": self._bleu(testset, words), "megabytes": watched.megabytes}

    def ct2(self, testset, **settings):
        sentences = str(self._folder / f"{testset}.json")
        result = self._ask("translate", sentences=sentences, threads=self._threads, beam=BEAM, **settings)
        return {"bleu": self._bleu(testset, result.pop("words"))} | result

    def _ask(self, task, **arguments):
        script, arguments = Path(__file__).with_name("peers.py"), {"folder": str(self._folder), **arguments}
        return watch([self._python, "-I", script, task, json.dumps(arguments)], self._threads).result()

    def _write_set(self, name):
        rows = [self._encoder.encode(Marked(line)).ids for line in read_lines(plan_of().data(name)[0])]
        write_json(self._folder / f"{name}.json", [list(map(str, row)) for row in rows])
        arrays = {}
        for side in ("source", "target"):
            arrays[side] = np.concatenate([[*row, EOS] for row in rows])
            arrays[f"{side}_lengths"] = np.array([len(row) + 1 for row in rows])
        save_file(arrays, self._folder / name)
        return self._folder / name

    def _bleu(self, testset, words):
        ids = ([int(word) for word in row if word.isdecimal()] for row in words)
        return bleu([self._encoder.vocabulary.decode(row).text for row in ids], testset)


def fastest(peer, settings):
    """Chosen on the validation set."""
    tried = [one | peer("valid", **one) for one in settings]
    print(*tried, sep="\n", file=sys.stderr, flush=True)
    return settings[max(range(len(tried)), key=lambda index: tried[index]["rate"])], tried


def decoding(threads):
    make(model_folder("small"))
    peers = Peers(threads)
    (for_fairseq, fairseq_tried), (for_ct2, ct2_tried) = (
        fastest(peers.fairseq, FAIRSEQ_SETTINGS),
        fastest(peers.ct2, CT2_SETTINGS),
    )
    translation = partial(ours, "translation", threads, system="small", testset="test")
    runs = in_turn(
        ours=partial(translation, decoding=WHOLE_LINES),
        unpruned=partial(translation, decoding=WHOLE_LINES | {"prune": None}),
        fairseq=partial(peers.fairseq, "test", **for_fairseq),
        ct2=partial(peers.ct2, "test", **for_ct2),
    )
    plain, rows = translation(decoding=PLAIN), []
    for peer in ("fairseq", "ct2"):
        rate = middle(runs[peer], "rate")
        rows += [
            Row(f"decode_{peer}", middle(runs["ours"], "rate"), rate, "sentences/s"),
            Row(f"decode_{peer}_unpruned", middle(runs["unpruned"], "rate"), rate, "sentences/s"),
            Row(f"decode_{peer}_bleu", middle(runs["ours"], "bleu"), middle(runs[peer], "bleu"), "BLEU"),
            memory_row(f"decode_{peer}", runs["ours"], runs[peer]),
        ]
    # torch's counter does not know int8 products.
    in_float32 = WHOLE_LINES | {"precision": "float32"}
    operations = translation(decoding=in_float32, counted=True)["gflop_per_sentence"]
    peak = ours("matrix_rate", threads)["gflops"]
    rows += [
        Row("decode_fast_paths_bleu", middle(runs["ours"], "bleu"), plain["bleu"], "BLEU"),
        Row("decode_matmul_share", operations * middle(runs["ours"], "rate"), peak, "GFLOPS"),
    ]
    settings = {"fairseq": for_fairseq, "ct2": for_ct2}
    return rows, {"settings": settings, "tried": fairseq_tried + ct2_tried, "runs": runs, "plain": plain}


def guarantee(threads):
    make(model_folder("guarded"))
    translation = partial(ours, "translation", threads, system="guarded", testset="test")
    runs = in_turn(
        on=partial(translation, decoding={"guarantee": True}),
        off=partial(translation, decoding={"guarantee": False}),
    )
    return [Row("guarantee", middle(runs["on"], "rate"), middle(runs["off"], "rate"), "sentences/s")], runs
