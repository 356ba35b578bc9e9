"""The settings of an experiment that trains nothing: entity F1 against human judgment."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, NonNegativeInt, model_validator

from namesake.config.corpus import Language, Name
from namesake.config.system import Section, setting
from namesake.config.tagger import Tagger


def _two_codes(pair: str) -> str:
    codes = pair.split("-")
    if len(codes) != 2 or not all(code.isascii() and code.isalpha() for code in codes):
        raise ValueError(f"write `{pair}` as two language codes, such as `zh-en`")
    return pair


def target_of(pair: str) -> str:
    return pair.partition("-")[2]


class Judgment(Section):
    pairs: list[Annotated[str, AfterValidator(_two_codes)]] = Field(
        min_length=1, description="Language pairs, such as `zh-en`."
    )
    test_set: Name = Field(description="The name that starts each file's name, such as `newstest2019`.")
    folders: list[str] = Field(
        min_length=1, description="Folders that hold `references/` and `system-outputs/`, tried in turn."
    )
    human_scores: str = Field(description="A table with the columns `LP HUMAN SYSTEM`.")


class JudgmentExperiment(Section):
    experiment: Name = Field(description="Results go to `results/<experiment>/`.")
    seed: NonNegativeInt = setting(1, "Seeds the intervals.")
    data_folder: str = setting(".", "The relative paths in `judgment` start here.")
    download_folder: str = setting(
        "downloads", "Unused, and allowed so that one command line serves every config."
    )
    judgment: Judgment = Field(description="The submissions and their human scores.")
    taggers: dict[Language, Tagger] = Field(description="A NER tagger for each target language.")

    @model_validator(mode="after")
    def _every_target_has_a_tagger(self) -> Self:
        for pair in self.judgment.pairs:
            if target_of(pair) not in self.taggers:
                raise ValueError(f"the pair {pair} needs a tagger; add `taggers.{target_of(pair)}`")
        return self
