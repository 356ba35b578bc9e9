"""A DeepPavlov NER config as a tagger, in its own conda environment."""

import os
import re
from pathlib import Path

from namesake.annotate.taggers.external import ExternalTagger, Worker
from namesake.annotate.taggers.labels import spans_from_tags
from namesake.config.tagger import Tagger as Settings
from namesake.errors import NamesakeError
from namesake.runtime.environments import environment_python
from namesake.runtime.workflow_files import environment_file
from namesake.text.files import read_json
from namesake.text.spans import Span
from namesake.text.words import words

# OntoNotes has these as one word, so its models are not trained to tag their parts.
_ONE_WORD = re.compile(r"\b(?:[A-Z]\.){2,}|\b\d+(?:[.,:]\d+)+\b")
_USUAL_VARIABLES = {
    "ROOT_PATH": "~/.deeppavlov",
    "MODELS_PATH": "{ROOT_PATH}/models",
    "MODEL_PATH": "{MODELS_PATH}",
}
_MODEL_FILES = ["*.json", "*.txt", "*.model", "model.safetensors", "pytorch_model.bin"]
_NEEDED_FILES = (("model.safetensors", "pytorch_model.bin"), ("vocab.txt", "tokenizer.json"))


class DeepPavlovTagger(ExternalTagger):
    # DeepPavlov fails past 512 pieces, and a piece has at least one character.
    longest_text = 500

    def __init__(self, settings: Settings, threads: int | None = None) -> None:
        arguments = [settings.model, *([_model_folder(settings.weights)] if settings.weights else [])]
        python = environment_python(environment_file("deeppavlov"))
        self.worker = Worker(settings.signature, python, "deeppavlov_worker.py", arguments, threads)

    def count_parameters(self) -> int | None:
        return self.worker.count_parameters()

    def tag_texts(self, texts: list[str]) -> list[list[Span]]:
        # DeepPavlov's own splitter would take a whole Chinese clause for one unknown word.
        places = [words(text, [Span(*one.span(), "") for one in _ONE_WORD.finditer(text)]) for text in texts]
        sentences = [[word.text(text) for word in found] for text, found in zip(texts, places, strict=True)]
        return list(map(spans_from_tags, places, self.worker.answer(sentences)))


def weight_folders(config: str) -> list[str]:
    """Where the weights lie. Only the worker can read a built-in config, so for one all models count."""
    try:
        own = read_json(config) if Path(config).is_file() else None
        variables: dict[str, str] = {}
        declared = own.get("metadata", {}).get("variables", {}) if own else _USUAL_VARIABLES
        for name, value in declared.items():
            variables[name] = os.environ.get(f"DP_{name}", str(value)).format(**variables)
        pipe = own["chainer"]["pipe"] if own else [{"load_path": "{MODEL_PATH}/model"}]
        paths = [part["load_path"].format(**variables) for part in pipe if "load_path" in part]
    except (ValueError, LookupError, AttributeError):
        # The worker says what is wrong with the config.
        return []
    return [str(Path(path).expanduser().parent) for path in paths]


def _model_folder(model: str) -> str:
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    if Path(model).is_dir():
        return model
    try:
        config = try_to_load_from_cache(model, "config.json")
        cached = Path(config).parent if isinstance(config, str) else None
        # The config comes first, so a download that was cut off leaves it without the rest.
        if cached and all(any((cached / name).is_file() for name in kind) for kind in _NEEDED_FILES):
            return str(cached)
        revision = cached.name if cached else None
        return str(snapshot_download(model, revision=revision, allow_patterns=_MODEL_FILES))
    except Exception as error:  # The hub's errors share no base.
        reason = str(error).strip().partition("\n")[0].rstrip(".")
        raise NamesakeError(
            f"Cannot load the tagger's `weights` '{model}': {reason}. "
            "Name a token-classification model on the Hugging Face Hub, or a folder that holds one."
        ) from None
