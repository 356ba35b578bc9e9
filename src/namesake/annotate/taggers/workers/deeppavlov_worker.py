"""Usage: deeppavlov_worker.py CONFIG [MODEL_FOLDER]. Answers each JSON list of sentences with their tags.

A sentence is a list of words. The folder holds a transformers model to run in place of the config's weights.
"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from answering import serve

SENTENCES_PER_BATCH = 16
NETWORK = "torch_transformers_sequence_tagger"
VOCABULARY = "simple_vocab"


def load(name: str, stand_in: str | None = None) -> Any:
    # Importing DeepPavlov would otherwise download NLTK data, which NER does not use.
    os.environ["DP_SKIP_NLTK_DOWNLOAD"] = "TRUE"
    if stand_in:
        os.environ["DP_TRANSFORMER"] = stand_in
    from deeppavlov import build_model
    from deeppavlov.core.commands.utils import parse_config
    from deeppavlov.core.common.file import find_config

    if not find_config(name).is_file():
        raise ValueError("there is no such config. Name one of DeepPavlov's NER configs, or a JSON file.")
    config = parse_config(name)
    parts = {part.get("class_name"): part for part in config["chainer"]["pipe"]}
    if NETWORK not in parts or VOCABULARY not in parts:
        raise ValueError(f"it has no {NETWORK}. Name one of DeepPavlov's BERT NER configs.")
    with TemporaryDirectory() as scratch:
        if stand_in:
            use_stand_in(stand_in, parts[NETWORK], parts[VOCABULARY], Path(scratch))
        else:
            require_weights(name, parts[NETWORK], parts[VOCABULARY])
        return build_model(config)


def require_weights(name: str, network: dict[str, Any], vocabulary: dict[str, Any]) -> None:
    """With a file missing DeepPavlov only warns, and then tags at random."""
    stems = [network["load_path"], *([network["load_path"] + "_crf"] if network.get("use_crf") else [])]
    for file in [*(Path(stem).with_suffix(".pth.tar") for stem in stems), Path(vocabulary["load_path"])]:
        if not file.expanduser().is_file():
            raise ValueError(
                f"its weights are missing: there is no file {file}. "
                f"Fetch them with `{sys.executable} -m deeppavlov download {name}`."
            )


def use_stand_in(folder: str, network: dict[str, Any], vocabulary: dict[str, Any], scratch: Path) -> None:
    from transformers import AutoModelForTokenClassification

    model, loaded = AutoModelForTokenClassification.from_pretrained(folder, output_loading_info=True)
    if loaded["missing_keys"]:
        raise ValueError(
            f"{folder} has no weights for {min(loaded['missing_keys'])}, and would tag at random. "
            "Name a model that was trained for named entities."
        )
    # DeepPavlov numbers the tags in the order of this file.
    tags = [tag for _, tag in sorted(model.config.id2label.items())]
    (scratch / "tag.dict").write_text("".join(f"{tag}\t1\n" for tag in tags), encoding="utf-8")
    vocabulary.update(load_path=str(scratch / "tag.dict"), save_path=str(scratch / "tag.dict"))
    network.update(load_path=str(scratch / "none"), save_path=str(scratch / "none"), use_crf=False)


def tag(model: Any, sentences: list[list[str]]) -> list[list[str]]:
    tags: list[list[str]] = [[] for _ in sentences]
    # Sorted, so that little time goes on padding. An empty sentence would crash DeepPavlov.
    order = sorted((n for n, words in enumerate(sentences) if words), key=lambda n: len(sentences[n]))
    for start in range(0, len(order), SENTENCES_PER_BATCH):
        batch = order[start : start + SENTENCES_PER_BATCH]
        *_, batch_tags = model([sentences[number] for number in batch])
        for number, found in zip(batch, batch_tags, strict=True):
            tags[number] = found
    return tags


if __name__ == "__main__":
    serve(load, tag)
