"""What conversion learns of a model from transformers, so that running it needs no transformers."""

from namesake.config.system import Section

MODEL_INFO = "model_info.json"


class ModelInfo(Section):
    family: str
    language_tokens: list[str]
    prefixes: dict[str, str]  # T5's, by task.
    languages: list[str | None]  # Marian's source and target. Either may name a group of languages.
    end: str
    unknown: str
    padding: str
    special: list[str]  # Tokens that are no text.
    added: list[str]  # Tokens of text that were added to the subwords, and are never split.
    positions: int
    parameters: int
