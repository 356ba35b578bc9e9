"""A `guarded` folder of format version 1, trained on the toy corpus, with what it then translated."""

from pathlib import Path

import pytest

from namesake import NamesakeError, Translator
from namesake.files import read_json, read_parallel

STORED = Path(__file__).parent / "stored"


def test_a_folder_of_the_first_format_gives_the_same_translations():
    assert read_json(STORED / "model" / "manifest.json")["format_version"] == 1
    source, expected = zip(*read_parallel(STORED / "source.txt", STORED / "translation.txt"), strict=True)
    assert Translator.load(STORED / "model").translate(source) == list(expected)


def test_hints_are_refused_by_a_model_that_never_saw_one(tmp_path):
    with pytest.raises(NamesakeError, match="trained without hints"):
        Translator.load(STORED / "model", hints=tmp_path / "names.csv")
