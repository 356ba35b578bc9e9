import json

import pytest
import yaml
from jsonschema import Draft7Validator

from namesake.config.loading import load_experiment
from namesake.config.schema import schema_text
from namesake.errors import NamesakeError
from namesake.runtime.environments import shipped_configs

SCHEMA = json.loads(schema_text())
VALIDATOR = Draft7Validator(SCHEMA)
LEAST = """
experiment: mine
languages: {source: de, target: en}
corpora: {manuals: {source: manuals.de, target: manuals.en}}
systems: {baseline: }
"""


def written(lines):
    return yaml.safe_load(LEAST) | yaml.safe_load(lines)


def test_it_is_a_schema_whose_keys_explain_themselves():
    Draft7Validator.check_schema(SCHEMA)
    keys = [key for section in SCHEMA["definitions"].values() for key in section["properties"].values()]
    assert keys and all(key["description"] for key in keys)


@pytest.mark.parametrize("name", shipped_configs())
def test_shipped_configs_pass_until_a_key_is_misspelt(name):
    config = yaml.safe_load(shipped_configs()[name].read_bytes())
    VALIDATOR.validate(config)
    assert not VALIDATOR.is_valid(config | {"sead": 1})


@pytest.mark.parametrize(
    "lines",
    [
        "corpora: {a: {file: memory.tmx}, b: {file: {url: 'https://example.org/b.zip', member: b.tsv}}}",
        "systems: {baseline: , masked: {}, guarded: {entities: null}, mine: {preset: masked}}",
        "systems: {grid: {entities: {alpha: [0.3, 1]}, model: {norm: [pre, post]}, seeds: [1, 2]}}",
        "systems: {grid: {training: {learning_rate: [5e-4, 0.001], patience: [null, 3]}}}",
        "systems: {mine: {masks: {labels: [URL, NUMBER], indexed: [true, false]}}}",
        "training: {learning_rate: 5e-4}",
        "taggers: {en: {}, de-AT: {type: spacy}}",
        "systems: {mine: {command: [my-engine, --fast], masks: {spellings: ['X#']}}}",
        "preset: post-2019",
    ],
)
def test_it_accepts_what_the_workflow_accepts(lines):
    load_experiment(written(lines))
    VALIDATOR.validate(written(lines))


@pytest.mark.parametrize(
    "lines",
    [
        "model: {widht: 64}",
        "corpora: {a: {file: {pth: memory.tmx}}}",
        "corpora: {'my files': {file: memory.tmx}}",
        "systems: {guarded: {decoding: {baem: 3}}}",
        "systems: {garded: }",
        "systems: {mine: {preset: garded}}",
        "systems: {}",
        "systems: {grid: {entities: {alpha: []}}}",
        "systems: {grid: {entities: {alpha: [0.3, -1]}}}",
        "systems: {mine: {seeds: [[1, 2]]}}",
        "model: {width: [64, 128]}",
        "model: {dropout: 1.5}",
        "training: {learning_rate: fast}",
        "training: {learning_rate: 0}",
        "taggers: {en: spacy, english: {}}",
        "languages: {source: de}",
    ],
)
def test_it_rejects_what_the_workflow_rejects(lines):
    with pytest.raises(NamesakeError):
        load_experiment(written(lines))
    assert not VALIDATOR.is_valid(written(lines))
