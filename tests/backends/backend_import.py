"""`namesake import` on checkpoints that stock fairseq trained, with fairseq as the oracle."""

import json
import subprocess
import sys
from io import StringIO
from pathlib import Path

import pytest
import torch
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer
from subword_nmt.apply_bpe import BPE
from subword_nmt.learn_bpe import learn_bpe
from toy import write_corpus

from namesake import Translator
from namesake.backends.fairseq import worker_command
from namesake.backends.loading import load_backend
from namesake.network.transformer import EOS
from namesake.text.files import read_lines, write_lines
from namesake.text.spans import Marked

LINES = 500
SIZES = {"layers": 2, "embed-dim": 32, "ffn-embed-dim": 64, "attention-heads": 4}
TRAINING = (
    "--cpu --arch transformer --optimizer adam --lr 0.005 --lr-scheduler inverse_sqrt --warmup-updates 50 "
    "--max-tokens 500 --max-update 300 --criterion label_smoothed_cross_entropy --label-smoothing 0.1 "
    "--no-epoch-checkpoints --num-workers 0 --validate-interval 1000 --eval-bleu --save-interval 1000 "
) + " ".join(f"--{side}-{name} {size}" for side in ("encoder", "decoder") for name, size in SIZES.items())
# With each kind of subwords: the options of fairseq-preprocess, and more of fairseq-train.
KINDS = {
    "sentencepiece": ("--joined-dictionary", "--share-all-embeddings"),
    "bpe-codes": (
        "",
        "--encoder-normalize-before --decoder-normalize-before --encoder-learned-pos --activation-fn gelu",
    ),
}


def fairseq(folder, command, options):
    done = subprocess.run(
        worker_command("command.py", command, *options.split()), cwd=folder, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


def namesake_import(folder, *options):
    command = [sys.executable, "-c", "from namesake.cli import main; main()", "import", *map(str, options)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def learn_splitter(kind, folder, texts):
    if kind == "sentencepiece":
        SentencePieceTrainer.train(input=list(map(str, texts)), model_prefix=folder / "spm", vocab_size=150)
        (folder / "spm.model").rename(folder / "subwords")
        return SentencePieceProcessor(str(folder / "subwords")).encode_as_pieces
    codes = StringIO()
    learn_bpe([line for text in texts for line in read_lines(text)], codes, 100)
    (folder / "subwords").write_text(codes.getvalue(), encoding="utf-8")
    bpe = BPE(codes)
    return lambda line: bpe.segment(line).split()


@pytest.fixture(scope="module", params=KINDS)
def trained(request, tmp_path_factory):
    kind, folder = request.param, tmp_path_factory.mktemp("import")
    texts = write_corpus(folder, size=1500 + LINES)
    split = learn_splitter(kind, folder, texts)
    for text in texts:
        lines = list(read_lines(text))
        write_lines(folder / f"raw{text.suffix}", lines[:LINES])
        for name, part in (("test", lines[:LINES]), ("train", lines[LINES:])):
            write_lines(folder / f"{name}{text.suffix}", (" ".join(split(line)) for line in part))
    fairseq(
        folder,
        "preprocess",
        f"-s de -t en --trainpref train --validpref test --testpref test --destdir bin {KINDS[kind][0]}",
    )
    fairseq(folder, "train", f"bin {TRAINING} {KINDS[kind][1]}")
    options = ["--languages", "de-en", "--data", "bin", f"--{kind}", "subwords"]
    done = namesake_import(folder, "checkpoints/checkpoint_last.pt", "-o", "model", *options)
    assert done.returncode == 0, done.stderr
    return folder, kind, options


def test_log_probabilities_are_fairseqs(trained):
    folder, _, _ = trained
    oracle = [worker_command("command.py")[0], "-I", Path(__file__).with_name("oracle.py")]
    subprocess.run([*oracle, "checkpoints/checkpoint_last.pt", "bin", "oracle.json"], cwd=folder, check=True)
    backend = load_backend(folder / "model")
    model, encoder = backend.load_network(), backend.tokeniser
    answers = json.loads((folder / "oracle.json").read_bytes())
    assert len(answers) == 50
    for line, answer in zip(read_lines(folder / "raw.de"), answers, strict=False):
        source = torch.tensor([[*encoder.encode(Marked(line)).ids, EOS]])
        with torch.no_grad():
            states = model.decode(torch.tensor([[EOS, *answer["target"]]]), *model.encode(source)[:2])
            ours = model.logits(states)[0].log_softmax(-1)
        # The first three symbols stand in another order.
        theirs = torch.tensor(answer["scores"])
        assert (ours - torch.cat([theirs[:, [1, 2, 0]], theirs[:, 3:]], 1)).abs().max() < 1e-4


def test_beam_search_gives_fairseqs_translations(trained):
    folder, kind, _ = trained
    joining = "sentencepiece" if kind == "sentencepiece" else "subword_nmt"
    printed = fairseq(
        folder, "generate", f"bin --cpu --path checkpoints/checkpoint_last.pt --post-process {joining}"
    )
    found = [line[2:].split("\t") for line in printed.splitlines() if line.startswith("D-")]
    theirs = [" ".join(text.split()) for _, _, text in sorted(found, key=lambda fields: int(fields[0]))]
    translator = Translator.load(folder / "model", prune=None, precision="float32")
    ours = translator.translate(read_lines(folder / "raw.de"))
    assert len(set(theirs)) > 100
    assert sum(one == other for one, other in zip(ours, theirs, strict=True)) >= 0.99 * LINES


class Intruder:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_a_checkpoint_that_would_run_code_is_refused(trained, tmp_path):
    folder, _, options = trained
    torch.save({"model": Intruder(tmp_path / "ran")}, tmp_path / "bad.pt")
    done = namesake_import(folder, tmp_path / "bad.pt", "-o", tmp_path / "model", *options)
    assert done.returncode and "could run any code" in done.stderr and "Traceback" not in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["bad.pt"]


def test_dictionaries_of_another_size_are_refused(trained, tmp_path):
    folder, _, options = trained
    for path in (folder / "bin").glob("dict.*"):
        write_lines(tmp_path / path.name, list(read_lines(path))[:-1])
    done = namesake_import(
        folder, "checkpoints/checkpoint_last.pt", "-o", tmp_path / "m", *options, "--data", tmp_path
    )
    assert done.returncode and "Give its own dictionaries" in done.stderr
    assert not (tmp_path / "m").exists()
