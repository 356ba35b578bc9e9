"""The jobs that tag names: their shards, their parameters and their threads."""

from typing import Any

from namesake.annotate.taggers.fingerprint import local_files
from namesake.config.tagger import Tagger


def tagger_params(tagger: Tagger) -> dict[str, Any]:
    """Snakemake tags again when these change, so they hold the state of a local model or command too."""
    return {"settings": {**tagger.recipe(), "keep_alive": tagger.keep_alive}, "files": local_files(tagger)}


def tagger_gpus(tagger: Tagger) -> int:
    """spaCy's small models gain nothing from a GPU."""
    return int(tagger.type in ("transformers", "deeppavlov"))


def tagger_threads(tagger: Tagger, dataset: str, cores: int) -> int:
    """Half the cores for the training data, so that other systems can train beside it. spaCy uses one."""
    return max(1, cores // 2) if dataset.partition("+")[0] == "train" and tagger.type != "spacy" else 1
