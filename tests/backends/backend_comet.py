"""The real COMET library in its own environment, on a tiny checkpoint with random weights."""

import json
import subprocess

import pytest
from reporting import read_table
from workflow import scores, snakemake

from namesake import NamesakeError
from namesake.evaluation.scorers import Comet
from namesake.runtime.environments import environment_python
from namesake.runtime.workflow_files import environment_file
from namesake.text.files import read_json, write_lines

# Source, hypothesis and reference.
ROWS = [("a b c d", "b", "c"), ("a", "d e", "f")]
MAKE_AND_SCORE = """
import json, pathlib, sys, pytorch_lightning, torch, yaml
from comet.models import RegressionMetric
from transformers import BertConfig, BertModel, BertTokenizerFast

pathlib.Path("tiny/checkpoints").mkdir(parents=True)
pathlib.Path("vocab.txt").write_text("\\n".join(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"abcdefgh"]))
encoder = str(pathlib.Path("encoder").absolute())
torch.manual_seed(1)
BertTokenizerFast("vocab.txt").save_pretrained(encoder)
BertModel(BertConfig(13, 16, 1, 2, 16)).save_pretrained(encoder)
model = RegressionMetric(encoder_model="BERT", pretrained_model=encoder, hidden_sizes=[8]).eval()
settings = dict(model.hparams)
saved = {"hyper_parameters": settings, "pytorch-lightning_version": pytorch_lightning.__version__}
torch.save({"state_dict": model.state_dict(), **saved}, "tiny/checkpoints/model.ckpt")
settings["class_identifier"] = "regression_metric"
pathlib.Path("tiny/hparams.yaml").write_text(yaml.safe_dump(settings))
samples = [dict(zip(("src", "mt", "ref"), row)) for row in json.loads(sys.argv[1])]
pathlib.Path("scores.json").write_text(json.dumps(model.predict(samples, gpus=0, num_workers=0).scores))
"""


def test_the_workflow_gives_comets_own_scores(tmp_path):
    python = environment_python(environment_file("comet"))
    subprocess.run([python, "-I", "-c", MAKE_AND_SCORE, json.dumps(ROWS)], cwd=tmp_path, check=True)
    for name, lines in zip(("source", "hypothesis", "reference"), zip(*ROWS, strict=True), strict=True):
        write_lines(tmp_path / name, lines)
    write_lines(tmp_path / "train.tsv", ["de\ten", "eins\tone", "zwei\ttwo"])
    write_lines(tmp_path / "translate.sh", ["cat hypothesis"])
    config = {
        "experiment": "x",
        "languages": {"source": "de", "target": "en"},
        "corpora": {"c": {"file": "train.tsv"}},
        "held_out": {"valid": 1},
        "test_sets": {"test": {"source": "source", "target": "reference"}},
        "systems": {"mine": {"command": ["sh", "translate.sh"]}},
        "scoring": {"metrics": {"COMET": {"comet": "tiny/checkpoints/model.ckpt"}}},
    }
    assert "comet:tiny|version:2.2.7 is ready" in snakemake(
        tmp_path, config, "all", "prefetch", own_cache=False
    )
    results, expected = tmp_path / "results" / "x", read_json(tmp_path / "scores.json")
    assert scores(results)["mine", "test", "COMET"] == pytest.approx(50 * sum(expected), abs=0.006)
    assert "comet:tiny|version:2.2.7|scale:100" in set(
        read_table(results / "tables", "signatures")["signature"]
    )


def test_a_file_that_is_no_checkpoint_is_refused():
    with pytest.raises(NamesakeError, match=r"Cannot load the COMET model .*hparams\.yaml"):
        Comet(__file__)
