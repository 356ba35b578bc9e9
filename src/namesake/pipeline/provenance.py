"""What an experiment's results were made from."""

import platform
from collections.abc import Iterable, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

import yaml

from namesake.pipeline.code import commit
from namesake.pipeline.other_code import History
from namesake.pipeline.pretrained import pinned_models
from namesake.text.files import checksum, open_output, read_json, write_json

PACKAGES = (
    "namesake",
    "torch",
    "transformers",
    "ctranslate2",
    "sentencepiece",
    "subword-nmt",
    "sacrebleu",
    "snakemake",
)


def describe(
    config: Mapping[str, Any],
    data: Iterable[str],
    histories: Iterable[str],
    pretrained: Iterable[str],
    history: History,
    config_file: str,
    output: str,
) -> None:
    """The hardware is that of training: on a cluster, this job runs on the login node."""
    with open_output(config_file) as stream:
        yaml.safe_dump(dict(config), stream, sort_keys=False, allow_unicode=True)
    hardware = "; ".join(sorted({read_json(path)["hardware"] for path in histories}))
    versions = {"python": platform.python_version()} | {name: version(name) for name in PACKAGES}
    provenance = {"versions": versions, "data": {Path(path).name: checksum(path) for path in data}}
    optional = {
        "pretrained": pinned_models(pretrained),
        "revisions": history.revisions(),
        "hardware": hardware,
        "commit": commit(),
        "steps": history.steps(),
        "other_code": history.notice(),
        "remedies": history.remedies(),
    }
    write_json(output, provenance | {key: value for key, value in optional.items() if value})
