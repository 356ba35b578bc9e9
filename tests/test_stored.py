"""What format version 1 stored: a `guarded` folder of the toy corpus, and the names of checkpoints."""

from pathlib import Path

import pytest
import yaml

from namesake import NamesakeError, Translator
from namesake.network.loss import Objective
from namesake.network.transformer import Architecture
from namesake.pipeline.plan import Plan
from namesake.text.files import read_json, read_parallel
from namesake.training.checkpoints import fingerprint_of
from namesake.training.recipe import Recipe

STORED = Path(__file__).parent / "stored"


def test_a_folder_of_the_first_format_gives_the_same_translations():
    assert read_json(STORED / "model" / "manifest.json")["format_version"] == 1
    source, expected = zip(*read_parallel(STORED / "source.txt", STORED / "translation.txt"), strict=True)
    translator = Translator.load(STORED / "model")
    assert translator.translate(source) == list(expected) and translator.decoding.prune is None


def test_hints_are_refused_by_a_model_that_never_saw_one(tmp_path):
    with pytest.raises(NamesakeError, match="trained without hints"):
        Translator.load(STORED / "model", hints=tmp_path / "names.csv")


def test_unchanged_settings_still_find_their_checkpoints():
    networks = Plan(yaml.safe_load((STORED.parents[1] / "config.yaml").read_bytes())).network_of
    assert (networks["baseline"].key(), networks["masked"].key()) == ("aaf00b43df", "fc42b90db5")
    assert fingerprint_of((Architecture(50), Objective(), Recipe(10)), [], {}).startswith("2b5f70a2eaac6402")
    assert not fingerprint_of((Architecture(50), Objective(r_drop=1), Recipe(10)), [], {}).startswith(
        "2b5f70"
    )
