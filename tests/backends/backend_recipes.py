"""Every shipped config as a dry run, and the paper-scale ones from download to report at a tiny size."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
import yaml
from stand_ins import CONFIGS, PAPER_SCALE, TRAINING_LINES, archives, lines, pack, stand_in_site
from workflow import planned, scores, snakemake

from namesake import Translator
from namesake.config.loading import overlay
from namesake.pipeline.plan import Plan
from namesake.text.files import read_json, read_lines

DATA = Path(os.environ.get("NAMESAKE_TEST_DATA", ""))
needs_data = pytest.mark.skipif(
    "NAMESAKE_TEST_DATA" not in os.environ, reason="NAMESAKE_TEST_DATA is not set"
)
TINY = {
    "subwords": {"size": 150, "mask_indices": 2},
    "model": {"encoder_layers": 1, "decoder_layers": 1, "width": 32, "heads": 2, "feed_forward": 32},
    "training": {
        "updates": 20,
        "batch_tokens": 400,
        "learning_rate": 0.01,
        "warmup": 2,
        "validate_every": 10,
        "gpus": 1,
    },
    "decoding": {"beam": 2},
    "scoring": {"latency_lines": 0},
}
TAGGER = r"""
import json, re, sys
for line in sys.stdin:
    names = re.finditer(r"(?i)\b(Ada|Ben|Eva|Kim) \w+", line)
    print(json.dumps([[*name.span(), "PERSON"] for name in names]), flush=True)
"""
# Each paper's systems all run once, in xie-zh-en and post-ja-en.
FEWER_SYSTEMS = {
    "xie-de-en": ["baseline", "entity-aware"],
    "xie-ja-en": ["entity-aware"],
    "post-fr-en": ["baseline", "masked"],
    **{name: ["baseline"] for name in ("xie-en-de", "xie-en-zh", "xie-en-ja")},
}


@pytest.fixture(scope="module")
def redirected(tmp_path_factory):
    with stand_in_site(tmp_path_factory.mktemp("site")) as redirected:
        yield redirected


def shrunk(config):
    config = overlay(config, TINY)
    tagger = {"type": "command", "model": "stand-in", "command": [sys.executable, "-c", TAGGER], "shards": 1}
    config["taggers"] = {language: own | tagger for language, own in config["taggers"].items()}
    if "synthetic" in config:
        config |= {
            "synthetic": {"labels": ["URL"], "contexts": 2, "values": 1},
            "dictionary": {"frequent_words": 3},
        }
    if kept := FEWER_SYSTEMS.get(config["experiment"]):
        config["systems"] = {name: config["systems"][name] for name in kept}
    return config


@pytest.mark.parametrize(
    "path", [CONFIGS.parent / "config.yaml", *sorted(CONFIGS.glob("*.yaml"))], ids=lambda path: path.stem
)
def test_a_dry_run_fetches_nothing(tmp_path, path):
    config = yaml.safe_load(path.read_bytes())
    if "judgment" in config:
        if "NAMESAKE_TEST_DATA" not in os.environ:
            pytest.skip("NAMESAKE_TEST_DATA is not set")
        config["data_folder"] = str(DATA)
    assert planned(tmp_path, config)["all"] == 1
    assert not (tmp_path / "downloads").exists()


@pytest.mark.parametrize("name", PAPER_SCALE)
def test_a_paper_scale_config_runs_through(redirected, tmp_path, name):
    if name.endswith("-ja") and not find_spec("MeCab"):
        pytest.skip("BLEU for Japanese needs: pip install 'sacrebleu[ja]'")
    config = shrunk(redirected(name))
    if name == "post-fr-en":
        config["taggers"]["en"]["shards"] = 2
    snakemake(tmp_path, config)
    plan = Plan(config)
    results = tmp_path / plan.root
    table = scores(results)
    for system in plan.systems:
        assert all(0 <= table[system, testset, "chrf"] <= 100 for testset in plan.test_sets)
        assert system in (results / "report.html").read_text(encoding="utf-8")
    signature = read_json(tmp_path / plan.scores()[plan.scored()[0]])["metrics"]["bleu"]["signature"]
    tokeniser = (
        "none|smooth:none"
        if "de" in plan.languages
        else {"zh": "zh", "ja": "ja-mecab"}.get(plan.target, "13a")
    )
    assert f"tok:{tokeniser}" in signature
    report = read_json(results / "work/cleaning.json")
    assert sum(report["read"].values()) == TRAINING_LINES * len(config["corpora"])
    if "de" in plan.languages:
        assert report["kept"]["valid"] == sum(report["kept"].values()) // 23
        assert all(line.islower() and line.endswith(" .") for line in read_lines(results / "data/train.en"))
    if name == "post-fr-en":
        # A third of the stand-in's lines hold only a number.
        assert report["dropped"]["no_wanted_span"] == TRAINING_LINES // 3


@needs_data
def test_japanese_to_english_runs_on_kftt(tmp_path):
    config = TINY | {
        "experiment": "kftt",
        "languages": {"source": "ja", "target": "en"},
        "data_folder": str(DATA / "kftt"),
        "corpora": {"kftt": {"file": "train30k-tok.{language}", "fill_to": 3000}},
        "test_sets": {
            "valid": {"file": "dev.{language}", "cleaning": {"max_characters": 100}},
            "test": {"file": "test.{language}", "cleaning": {"max_characters": 40}},
        },
        "subwords": {"size": 3000},
        "systems": {"guarded": {"entities": None}},
    }
    snakemake(tmp_path, config)
    results = tmp_path / "results" / "kftt"
    assert scores(results)["guarded", "test", "intact"] == 100
    [line] = Translator.load(results / "models" / "guarded").translate(
        ["1397年に https://a.org/京都 を建立した。"]
    )
    assert "1397" in line


def test_an_id_in_mtdatas_index_is_read_from_the_download_folder(tmp_path):
    if not find_spec("mtdata"):
        pytest.skip("mtdata is not installed")
    url = "nlp.stanford.edu/projects/jesc/data/split.tar.gz"
    pack(tmp_path / "downloads" / "split.tar.gz", archives()[url])
    config = yaml.safe_load((CONFIGS / "xie-ja-en.yaml").read_bytes())
    config["test_sets"]["jesc"] = {"mtdata": "StanfordNLP-jesc_test-1-eng-jpn"}
    snakemake(tmp_path, config, "results/xie-ja-en/data/jesc.ja")
    assert list(read_lines(tmp_path / "results/xie-ja-en/data/jesc.ja")) == lines("jesc test", "ja")
