"""The files of a model folder, and its manifest."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import Field
from safetensors import SafetensorError

from namesake.config.corpus import Languages
from namesake.config.parts import Treatment
from namesake.config.system import Decoding, Section
from namesake.config.tagger import Tagger
from namesake.errors import NamesakeError
from namesake.text.files import read_json, read_lines

FORMAT_VERSION = 2
MANIFEST = "manifest.json"
WEIGHTS = "weights.safetensors"
SUBWORDS = "subwords"
ALIGNER = "aligner"
DICTIONARY = "dictionary.jsonl"
ENTITY_TABLE = "entity_table.jsonl"
GLOSSARY = "glossary.jsonl"


class Manifest(Section):
    format_version: int
    backend: str = "namesake"
    languages: Languages
    treatment: Treatment
    decoding: Decoding
    tagger: Tagger | None  # What finds the names in the input, if the treatment needs them.
    parts: list[str]  # The optional files that this folder has.
    architecture: dict[str, Any]
    beta: float  # The weight that the decoder's tag loss had in training.
    mask_counts: dict[str, int]
    length_ratio: float  # Target subwords for each source subword, in training.
    max_length: int
    records: dict[str, int] = Field(default_factory=dict)  # The lines of each JSONL file.


def read_manifest(folder: Path) -> Manifest:
    if not (folder / MANIFEST).is_file():
        raise NamesakeError(
            f"{folder} is not a model folder: it has no {MANIFEST}. "
            "Give a folder such as results/demo/models/guarded."
        )
    with reading(folder):
        stored = read_json(folder / MANIFEST)
        if stored["format_version"] > FORMAT_VERSION:
            raise NamesakeError(
                f"{folder} has format version {stored['format_version']}, and this Namesake reads up to "
                f"{FORMAT_VERSION}. Upgrade Namesake."
            )
        # A folder from before the fast paths keeps its translations.
        stored["decoding"] = {"prune": None, "precision": "float32"} | stored["decoding"]
        manifest = Manifest.model_validate(stored)
        # A file that is cut at the end of a line would load, and lack terms.
        for name, count in count_records(folder).items():
            if count < manifest.records.get(name, 0):
                raise ValueError(f"{name} has {count:,} of its {manifest.records[name]:,} lines")
        return manifest


def count_records(folder: Path) -> dict[str, int]:
    return {file.name: sum(1 for _ in read_lines(file)) for file in sorted(folder.glob("*.jsonl"))}


def finite(weights: dict[str, Any]) -> dict[str, Any]:
    """The same arrays or tensors, inside `reading`. With NaN among them, a search finds nothing."""
    for name, values in weights.items():
        if not (abs(values) < math.inf).all():
            raise ValueError(f"{WEIGHTS} has numbers that are not finite in {name}")
    return weights


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    """Whatever goes wrong with a folder's files becomes one message."""
    try:
        yield
    except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
        reason = str(error).partition("\n")[0]
        raise NamesakeError(
            f"The model in {folder} is damaged ({reason}). Copy it whole, or export it again."
        ) from None
