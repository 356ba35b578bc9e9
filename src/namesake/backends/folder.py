"""The files of a model folder, and its manifest."""

from pathlib import Path
from typing import Any, Literal

from namesake.config.corpus import Languages
from namesake.config.loading import validate
from namesake.config.parts import Treatment
from namesake.config.system import Decoding, Section
from namesake.config.tagger import Tagger
from namesake.errors import NamesakeError
from namesake.text.files import read_json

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
    backend: Literal["namesake", "fairseq", "imported"] = "namesake"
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

    def with_decoding(self, changes: dict[str, Any]) -> "Manifest":
        return self.model_copy(update={"decoding": validate(Decoding, self.decoding.model_dump() | changes)})


def read_manifest(folder: Path) -> Manifest:
    if not (folder / MANIFEST).is_file():
        raise NamesakeError(
            f"{folder} is not a model folder: it has no {MANIFEST}. "
            "Give a folder such as results/demo/models/guarded."
        )
    try:
        stored = read_json(folder / MANIFEST)
        if stored["format_version"] > FORMAT_VERSION:
            raise NamesakeError(
                f"{folder} has format version {stored['format_version']}, and this Namesake reads up to "
                f"{FORMAT_VERSION}. Upgrade Namesake."
            )
        # A folder from before the fast paths keeps its translations.
        stored["decoding"] = {"prune": None, "precision": "float32"} | stored["decoding"]
        return Manifest.model_validate(stored)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise damaged(folder, error) from None


def damaged(folder: Path, error: Exception) -> NamesakeError:
    reason = str(error).partition("\n")[0]
    return NamesakeError(f"The model in {folder} is damaged ({reason}). Copy it whole, or export it again.")
