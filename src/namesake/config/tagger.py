"""The settings of a NER tagger."""

from pathlib import PurePath
from typing import Any, Self

from pydantic import model_validator

from namesake.config.released import stable_dump
from namesake.config.system import Count, Label, Precision, Section, setting
from namesake.text.spans import MISC_LABEL

DEFAULT_TYPE = "transformers"
DEFAULT_MODELS = {
    "transformers": "dslim/bert-base-NER",
    "spacy": "en_core_web_sm",
    "deeppavlov": "ner_ontonotes_bert_mult",
    "command": "",
}
KEYS_OF_ONE_TYPE = {"command": "command", "keep_alive": "command", "weights": "deeppavlov"}


class Tagger(Section):
    type: str = setting(DEFAULT_TYPE, "`transformers`, `spacy`, `deeppavlov` or `command`.")
    model: str = setting(
        DEFAULT_MODELS[DEFAULT_TYPE],
        "A model's name or path; each type has a default. For a command, a name for signatures.",
    )
    weights: str | None = setting(
        None, "For DeepPavlov: a Hugging Face NER model to run in place of its own."
    )
    command: list[str] = setting([], "A program and its arguments. No shell reads them.")
    keep_alive: bool = setting(
        False, "The command answers each line at once, so one process serves all calls."
    )
    precision: Precision = setting(
        "auto", "For transformers, `auto` is bf16 where it is native, or else int8."
    )
    shards: Count = setting(1, "Jobs that share the tagging of the training data.")
    labels: list[Label] = setting(
        ["PERSON", "LOCATION", "ORGANIZATION", MISC_LABEL],
        "The labels that get masks and brackets of their own. Others count as MISC there.",
    )

    @model_validator(mode="before")
    @classmethod
    def _default_model_of_the_type(cls, given: Any) -> Any:
        if isinstance(given, dict) and isinstance(kind := given.get("type"), str) and kind in DEFAULT_MODELS:
            return {"model": DEFAULT_MODELS[kind], **given}
        return given

    @model_validator(mode="after")
    def _keys_suit_the_type(self) -> Self:
        if self.type == "command" and not self.command:
            raise ValueError("a tagger of the type `command` needs `command: [program, argument, ...]`")
        for key, kind in KEYS_OF_ONE_TYPE.items():
            if getattr(self, key) and self.type != kind:
                raise ValueError(f"`{key}` needs `type: {kind}`")
        return self

    @property
    def signature(self) -> str:
        """The type and the model, as entity F1 cites them."""
        if self.type == DEFAULT_TYPE:
            return self.model
        name = self.model or " ".join(PurePath(argument).name for argument in self.command)
        return f"{self.type}:{name}" + (f"+{self.weights}" if self.weights else "")

    def recipe(self) -> dict[str, Any]:
        """The settings that can change a span."""
        idle = ("keep_alive", "shards", "labels")
        return {key: value for key, value in stable_dump(self, "tagger").items() if key not in idle}
