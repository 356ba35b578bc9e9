"""Every system of each paper through the whole DAG, on a tiny corpus."""

import sys

import pytest
from reporting import read_table
from safetensors.numpy import load_file
from workflow import TAGGER, TINY, scores, snakemake, tiny

from namesake import NamesakeError, Translator


def test_all_of_post_runs_from_japanese_and_publishes(tmp_path):
    changes = {
        "synthetic": {"labels": ["PERSON"], "contexts": 5, "values": 2},
        "dictionary": {"frequent_words": 0},
        "training": {"updates": 150},
    }
    config = tiny("configs/post-small.yaml", tmp_path, ("ja", "en"), **changes)
    snakemake(tmp_path, config, "publish")
    published = tmp_path / "results" / "published" / "post-small"
    table = scores(published)
    assert len(config["systems"]) == 7
    assert all(table[system, "test", "chrf"] > 30 for system in config["systems"])
    assert table["guarded", "test", "intact"] == table["guarded", "synthetic-person", "intact"] == 100
    assert (tmp_path / "results/post-small/models/masked-aligner/aligner").is_dir()
    assert not (published / "tables" / "synthetic_examples.tsv").exists()


def test_all_of_xie_runs_with_a_command_as_the_source_tagger(tmp_path):
    tagger = tmp_path / "tagger.py"
    tagger.write_text(TAGGER, encoding="utf-8")
    # With the config's dropout, so narrow a network learns too slowly.
    changes = {"model": {"dropout": 0}, "training": {"updates": 350}}
    config = tiny("configs/xie-small.yaml", tmp_path, ("de", "en"), **changes)
    command = {"type": "command", "command": [sys.executable, str(tagger)], "keep_alive": True}
    config |= {"held_out": TINY["held_out"], "taggers": {"de": command, "en": command}}
    config["scoring"] = {"latency_lines": 3}
    config["systems"] |= dict.fromkeys(("baseline", "placeholder-index", "guarded"))
    config["systems"]["entity-aware"] = {"seeds": [1, 2]}
    ablated = ("no-swaps", "no-hints", "no-entities")
    for left_out in ("copy", "baseline-swaps", "masked", *ablated, "tune-placeholder", "tune-swaps"):
        del config["systems"][left_out]
    snakemake(tmp_path, config)
    results = tmp_path / "results" / "xie-small"
    table = scores(results)
    assert {system for system, _, _ in table} == {*config["systems"], "reference"}
    assert all(table[system, "test", "bleu"] > 40 for system in config["systems"])
    assert table["placeholder-index", "test", "entity_f1"] > 90
    assert list(read_table(results / "tables", "name_parts")["pointer"]) == ["yes", "no"]
    assert (
        Translator.load(results / "models" / "guarded")
        .translate(["Datei 7 wurde gelöscht."])[0]
        .endswith(".")
    )

    def heads(system):
        return {key.split(".")[0] for key in load_file(results / "models" / system / "weights.safetensors")}

    assert heads("entity-aware") - heads("baseline") == {"entity_projection"}
    assert heads("entity-aware-tag-loss") - heads("entity-aware") == {"target_tagger"}
    with pytest.raises(NamesakeError, match="--trust-command"):
        Translator.load(results / "models" / "placeholder-index")
    # Training never saw this city, so only its mask can carry it over.
    translator = Translator.load(results / "models" / "placeholder-index", trust_command=True)
    assert "Quito" in translator.translate(["<b>Datei</b> in Quito gelöscht"])[0]
