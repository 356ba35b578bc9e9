"""What earlier releases stored. Their code made tests/stored/, so its files are never made again."""

import json
import os
import shutil
from base64 import urlsafe_b64encode
from dataclasses import dataclass
from pathlib import Path

import pytest
import torch
import yaml
from pydantic import create_model
from reversal import dataset, reverse, sequences
from safetensors.torch import load_file
from workflow import REPOSITORY, planned

from namesake import NamesakeError, Translator
from namesake.config.loading import overlay
from namesake.config.parts import Network, Treatment
from namesake.config.released import stable_dump
from namesake.config.system import Model, Training
from namesake.network.loss import Objective
from namesake.network.transformer import Architecture
from namesake.pipeline.plan import Plan
from namesake.text.files import read_json, read_lines, read_parallel
from namesake.training.checkpoints import fingerprint_of
from namesake.training.recipe import Recipe, Run
from namesake.training.trainer import train

STORED = Path(__file__).parent / "stored"
KEYS = read_json(STORED / "keys.json")
EARLIER_DEMO = {"model": {}, "training": {"updates": 1200, "validate_every": 200}}


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_model_gives_the_same_translations(version):
    folder = STORED / f"format-{version}"
    manifest = read_json(folder / "model" / "manifest.json")
    assert manifest["format_version"] == version
    assert version == 1 or (manifest["architecture"]["pointer"] and manifest["treatment"]["hints"])
    source, expected = zip(*read_parallel(folder / "source.txt", folder / "translation.txt"), strict=True)
    translator = Translator.load(folder / "model")
    assert translator.translate(source) == list(expected)
    assert (translator.decoding.prune is None) == (version == 1)


def test_hints_are_refused_by_a_model_that_never_saw_one(tmp_path):
    (tmp_path / "names.csv").write_text("de,en\nWien,Vienna\n", encoding="utf-8")
    with pytest.raises(NamesakeError, match="trained without hints"):
        Translator.load(STORED / "format-1" / "model", hints=tmp_path / "names.csv")


def test_a_stored_checkpoint_resumes_to_the_same_weights(tmp_path, capsys):
    tags = {"entity_features": True, "source_tags": 3, "target_tags": 3}
    model, _ = train(
        Architecture(16, 1, 1, width=8, heads=2, feed_forward=16, dropout=0.1, **tags),
        Objective(0.1, alpha=0.5, beta=0.5, gamma=1.0),
        Recipe(30, batch_tokens=60, warmup=5, validate_every=8, average=2, precision="float32"),
        dataset(sequences(60, 1), reverse),
        dataset(sequences(10, 2), reverse),
        Run(checkpoint=str(shutil.copy(STORED / "checkpoint" / "update-20.pt", tmp_path))),
    )
    assert "going on from the checkpoint at update 20" in capsys.readouterr().err
    # Processors round differently.
    final = load_file(STORED / "checkpoint" / "final.safetensors")
    torch.testing.assert_close(model.cpu().state_dict(), final, rtol=0, atol=2e-4)


def keys_of(plan, runs):
    return {run: f"{plan.network_of[run].treatment.key()}/{plan.network_of[run].key()}" for run in runs}


@pytest.mark.parametrize("path", KEYS["configs"])
def test_a_shipped_config_keeps_its_keys(path):
    text = (REPOSITORY / path).read_text(encoding="utf-8")
    # Since the keys were stored, Post's configs have asked for times, and XC-Translate has become a test set.
    config = yaml.safe_load(text.replace("[NUMBER, TIME, ", "[NUMBER, "))
    plan, stored = Plan(config | (EARLIER_DEMO if path == "config.yaml" else {})), KEYS["configs"][path]
    moved = Plan(yaml.safe_load((REPOSITORY / "configs/xc-translate.yaml").read_bytes())).downloads
    assert keys_of(plan, stored["networks"]) == stored["networks"]
    assert {key[:16] for key in plan.downloads | moved} >= set(stored["downloads"])


@pytest.mark.parametrize(("preset", "stored"), KEYS["presets"].items(), ids=list(KEYS["presets"]))
def test_a_preset_keeps_its_keys(preset, stored):
    config = {
        "experiment": "x",
        "preset": None if preset == "none" else preset,
        "languages": {"source": "de", "target": "en"},
        "corpora": {"c": {"file": "https://example.org/c.tmx"}},
        "taggers": {"de": {}},
        "dictionary": {},
        "systems": dict.fromkeys(stored),
    }
    assert keys_of(Plan(config), stored) == stored


def test_a_new_field_counts_only_when_it_is_used_and_names_and_order_never():
    fields = {key: (field.annotation, field) for key, field in reversed(Training.model_fields.items())}
    schooling = create_model("Schooling", __base__=Training.__base__, rests=(int, 0), **fields)
    plain = Network(
        treatment=Treatment(),
        factors=None,
        entities=None,
        mask_weight=1.0,
        model=Model(),
        training=Training(),
        seed=1,
    )
    unused, used = (plain.model_copy(update={"training": schooling(rests=rests)}) for rests in (0, 1))
    assert plain.key() == unused.key() != used.key()
    spelt = [repr(stable_dump(network, "network")) for network in (plain, unused, used)]
    assert spelt[0] == spelt[1] != spelt[2]

    @dataclass(frozen=True)
    class Longer(Recipe):
        rests: int = 0

    plain, unused, used = (
        fingerprint_of((Architecture(50), Objective(), recipe), [], {})
        for recipe in (Recipe(10), Longer(10), Longer(10, rests=1))
    )
    assert plain == unused != used and plain.startswith("2b5f70a2eaac6402")


def test_an_upgrade_trains_nothing_again_and_a_real_change_does(tmp_path):
    """On empty files, older than every script, with Snakemake's records of the jobs that made them."""
    config = yaml.safe_load((STORED / "workflow" / "config.yaml").read_bytes())
    records = dict(map(json.loads, read_lines(STORED / "workflow" / "jobs.jsonl")))
    (metadata := tmp_path / ".snakemake" / "metadata").mkdir(parents=True)
    for path, record in records.items():
        (metadata / urlsafe_b64encode(path.encode()).decode()).write_text(json.dumps(record))
    for path in (tmp_path / name for name in ("corpus.de", "corpus.en", *records)):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        os.utime(path, (1e9, 1e9))
    networks = [path for path, record in records.items() if record["rule"] == "train"]
    assert not planned(tmp_path, config, *networks)
    changed = overlay(config, {"cleaning": {"max_characters": 99}})
    assert planned(tmp_path, changed, *networks)["train"] == len(config["systems"])
    (tmp_path / "corpus.de").write_text("Neu\n")
    assert planned(tmp_path, config, *networks)["train"] == len(config["systems"])
