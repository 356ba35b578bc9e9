"""What people really write comes through the guarantee, even with a model that writes noise."""

import json
import re
from pathlib import Path

import pytest

from namesake import Translator

CASES = [json.loads(line) for line in (Path(__file__).parent / "cases/keep.jsonl").read_bytes().splitlines()]
# Each line, and what its translation must look like.
SHAPES = {
    "## Das **Passwort** ändern": r"## .*\*\*(?! ).*(?<! )\*\*.*",
    "| Name | Die Datei löschen | `a` |": r"\| [^|]+ \| [^|]+ \| `a` \|",
    "|---|:--:|": r"\|---\|:--:\|",
    "> - [ ] Die Datei *jetzt* löschen": r"> - \[ \] .*\*(?! ).*(?<! )\*.*",
    "Öffne die [**neue** Datei](a.md) hier": r".*\[.*\*\*.*\*\*.*\]\(a\.md\).*",
    "Siehe :ref:`die Anleitung <setup>` dazu": r".*:ref:`.* <setup>`.*",
    "Aufruf: pack <Ordner> hier": r".*<[^<>]+>.*",
    'Das <x id="START_LINK"/>Passwort<x id="CLOSE_LINK"/> ändern': r".*START_LINK.+CLOSE_LINK.*",
    "Das {$START_LINK}Passwort{$CLOSE_LINK} ändern": r".*START_LINK.+CLOSE_LINK.*",
}


@pytest.fixture(scope="module")
def translator(guarded_model):
    return Translator.load(guarded_model, localise_numbers=False)


@pytest.mark.parametrize("case", CASES, ids=range(1, len(CASES) + 1))
def test_what_is_to_be_kept_arrives_once(translator, case):
    (translation,) = translator.stream([case["text"]])
    assert not translation.fell_back
    assert [translation.text.count(text) for text in case["keep"]] == [1] * len(case["keep"]), (
        translation.text
    )


@pytest.mark.parametrize(("line", "shape"), SHAPES.items())
def test_marks_and_cells_keep_their_shape(translator, line, shape):
    (translation,) = translator.stream([line])
    assert not translation.fell_back
    assert re.fullmatch(shape, translation.text), translation.text


def test_without_the_guarantee_only_what_the_model_was_trained_on_is_masked(translator):
    line = "Nimm **--force** für <Ordner> in /etc/demo"
    (translation,) = translator.with_options(guarantee=False).stream([line])
    assert [span.text(line) for span in translation.masks] == ["<Ordner>"]
