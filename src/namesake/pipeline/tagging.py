"""The jobs that tag names: their shards, their parameters and their threads."""

from typing import Any

from namesake.config.tagger import Tagger
from namesake.find.taggers.fingerprint import local_files
from namesake.pipeline.plan import Plan


def shard_files(plan: Plan, dataset: str, language: str) -> list[str]:
    """What `ner` joins; nothing if it tags the text itself. Only training data is worth several jobs."""
    count = plan.experiment.taggers[language].shards
    if dataset != "train" or count == 1:
        return []
    return [f"{plan.work}/name-shards/train.{language}.{index}-of-{count}.jsonl" for index in range(count)]


def tagger_params(tagger: Tagger) -> dict[str, Any]:
    """Snakemake tags again when these change, so they hold the state of a local model or command too."""
    return {"settings": {**tagger.recipe(), "keep_alive": tagger.keep_alive}, "files": local_files(tagger)}


def tagger_gpus(tagger: Tagger) -> int:
    """spaCy's small models gain nothing from a GPU."""
    return int(tagger.type in ("transformers", "deeppavlov"))


def tagger_threads(tagger: Tagger, dataset: str, cores: int) -> int:
    """Half the cores for the training data, so that other systems can train beside it. spaCy uses one."""
    return max(1, cores // 2) if dataset == "train" and tagger.type != "spacy" else 1
