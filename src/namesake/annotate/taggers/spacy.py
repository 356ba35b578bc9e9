"""A spaCy pipeline as a tagger, in its own conda environment."""

import re
from pathlib import Path

from namesake.annotate.taggers.external import ExternalTagger, Worker
from namesake.config.tagger import Tagger as Settings
from namesake.errors import NamesakeError
from namesake.runtime.environments import environment_python
from namesake.runtime.workflow_files import environment_file
from namesake.text.spans import Span


class SpacyTagger(ExternalTagger):
    def __init__(self, settings: Settings, threads: int | None = None) -> None:
        file = environment_file("spacy")
        python = environment_python(file, _packages_to_add(settings.model, file))
        self.worker = Worker(settings.signature, python, "spacy_worker.py", [settings.model], threads)

    def count_parameters(self) -> int | None:
        return self.worker.count_parameters()

    def tag_texts(self, texts: list[str]) -> list[list[Span]]:
        return [[Span(*span) for span in spans] for spans in self.worker.answer(texts)]


def _packages_to_add(model: str, file: Path) -> list[str]:
    if Path(model).is_dir():
        return []
    if not re.fullmatch(r"[a-z]{2,3}(_[a-z0-9]+){3}", model):
        raise NamesakeError(
            f"Cannot load the tagger 'spacy:{model}'. Name a spaCy model, such as en_core_web_sm, "
            "or a folder that holds one."
        )
    package = f"spacy-model-{model}"
    return [] if package in file.read_text(encoding="utf-8") else [package]
