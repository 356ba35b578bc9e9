"""What cannot be used gets one message."""

import json
import shutil

import pytest
from safetensors.torch import load_file, save_file

from namesake import Translator
from namesake.audit.auditor import Settings, audited
from namesake.audit.inputs import line_files
from namesake.backends.folder import count_records
from namesake.errors import NamesakeError
from namesake.find.finder import Finder
from namesake.find.patterns import MAX_LINE_LENGTH


@pytest.mark.parametrize("value", [float("nan"), float("inf")])
def test_weights_that_are_no_numbers(guarded_model, tmp_path, value):
    path = shutil.copytree(guarded_model, tmp_path / "model") / "weights.safetensors"
    weights = {name: weight.clone() for name, weight in load_file(path).items()}
    next(weight for weight in weights.values() if weight.is_floating_point()).view(-1)[0] = value
    save_file(weights, path)
    with pytest.raises(NamesakeError, match=r"damaged .*not finite"):
        Translator.load(path.parent)


@pytest.mark.parametrize("content", ['["Datei", "fi', '["Datei"]\n', "3\n"])
def test_a_cut_glossary_in_a_model_folder(guarded_model, tmp_path, content):
    folder = shutil.copytree(guarded_model, tmp_path / "model")
    manifest = json.loads((folder / "manifest.json").read_text())
    (folder / "manifest.json").write_text(json.dumps(manifest | {"parts": [*manifest["parts"], "glossary"]}))
    (folder / "glossary.jsonl").write_text(content)
    with pytest.raises(NamesakeError, match="damaged"):
        Translator.load(folder)


def test_a_glossary_that_is_cut_at_the_end_of_a_line(guarded_model, tmp_path):
    folder = shutil.copytree(guarded_model, tmp_path / "model")
    (folder / "glossary.jsonl").write_text('["Datei", "file"]\n["Akte", "record"]\n')
    manifest = json.loads((folder / "manifest.json").read_text()) | {"records": count_records(folder)}
    (folder / "manifest.json").write_text(json.dumps(manifest))
    (folder / "glossary.jsonl").write_text('["Datei", "file"]\n')
    with pytest.raises(NamesakeError, match=r"damaged .*glossary\.jsonl has 1 of its 2 lines"):
        Translator.load(folder)


def test_an_oversized_line_in_an_output_to_audit(tmp_path):
    (tmp_path / "source").write_text("Hallo\n")
    (tmp_path / "output").write_text("a " * MAX_LINE_LENGTH)
    inputs = line_files(tmp_path / "source", {"output": tmp_path / "output"}, None, ("de", "en"))
    with (
        pytest.raises(NamesakeError, match=r"output, line 1: .* limit"),
        audited(inputs, Settings(Finder.of({}, [], []))),
    ):
        pass
