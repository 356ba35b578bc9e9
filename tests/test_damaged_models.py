"""A model folder with a damaged file gets one message."""

import json
import math
import shutil

import pytest
from safetensors.numpy import load_file, save_file

from namesake import NamesakeError, Translator
from namesake.backends.folder import count_records

TERMS = '["Datei", "file", "TERM"]\n["Tür", "door", "TERM"]\n'.encode()


@pytest.fixture
def model(guarded_model, tmp_path):
    folder = shutil.copytree(guarded_model, tmp_path / "model")
    (folder / "glossary.jsonl").write_bytes(TERMS)
    manifest = json.loads((folder / "manifest.json").read_bytes())
    manifest |= {"parts": [*manifest["parts"], "glossary"], "records": count_records(folder)}
    (folder / "manifest.json").write_text(json.dumps(manifest))
    return folder


@pytest.mark.parametrize("value", [math.nan, -math.inf])
def test_weights_that_are_no_numbers(model, value):
    weights = load_file(model / "weights.safetensors")
    weights[max(weights)].flat[0] = value
    save_file(weights, model / "weights.safetensors")
    with pytest.raises(NamesakeError, match=f"damaged .*NaN or infinity in {max(weights)}"):
        Translator.load(model)


def test_a_glossary_that_is_cut_anywhere(model):
    Translator.load(model)
    for size in (0, 5, TERMS.index(b"\n") + 1, TERMS.index(b"\xbc"), len(TERMS) - 2):
        (model / "glossary.jsonl").write_bytes(TERMS[:size])
        with pytest.raises(NamesakeError, match=r"glossary\.jsonl"):
            Translator.load(model)
