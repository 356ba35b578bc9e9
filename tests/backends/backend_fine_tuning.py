"""Fine-tuning through the whole workflow. A dozen jobs load transformers, so it takes minutes."""

import shutil
import sys

from tiny_pretrained import tiny_model
from toy import write_corpus
from workflow import TAGGER, scores, snakemake

from namesake import Translator
from namesake.text.files import read_json, read_lines


def test_all_four_ways_give_folders_that_need_nothing_else(tmp_path, monkeypatch):
    monkeypatch.setenv("NAMESAKE_CACHE", str(tmp_path / "cache"))
    source, target = write_corpus(tmp_path, size=200)
    text = [*read_lines(source), *read_lines(target)]
    tuned = {"pretrained": tiny_model(tmp_path / "start", "marian", text).name, "fine_tune": True}
    config = {
        "experiment": "tiny",
        "languages": {"source": "de", "target": "en"},
        "corpora": {"toy": {"source": str(source), "target": str(target)}},
        "taggers": {"en": {"type": "command", "command": [sys.executable, "-c", TAGGER]}},
        "test_sets": {"test": {"source": "few.de", "target": "few.en", "entity_f1": False}},
        "held_out": {"valid": 5},
        "training": {"updates": 10, "batch_tokens": 200, "warmup": 2, "learning_rate": 0.01},
        "decoding": {"beam": 1},
        "systems": dict.fromkeys(("baseline", "masked", "entity-aware", "guarded"), tuned),
    }
    (tmp_path / "few.de").write_text("Die Datei {a} ist in <b>Oslo</b>.\n%s hat 1234 Seiten.\n", "utf-8")
    (tmp_path / "few.en").write_text("The file {a} is in <b>Oslo</b>.\n%s has 1234 pages.\n", "utf-8")
    snakemake(tmp_path, config, cores=1)
    results = tmp_path / "results" / "tiny"
    assert scores(results)["guarded", "test", "intact"] == 100
    assert read_json(results / "provenance.json")["pretrained"] == dict.fromkeys(config["systems"], "start")
    folder = shutil.move(results / "models" / "guarded", tmp_path / "moved")
    for needless in ("results", "start", "cache"):
        shutil.rmtree(tmp_path / needless)
    translator = Translator.load(folder)
    assert translator.backend.description.hint
    assert "{count}" in translator.translate(["Die Datei {count} wurde gelöscht."])[0]
