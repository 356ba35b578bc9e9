"""The settings of a whole experiment: data, span sources, subwords and systems."""

from pathlib import Path
from typing import Literal, TypeVar

from pydantic import Field, NonNegativeInt

from namesake.config.corpus import Cleaning, Corpus, HeldOut, Language, Languages, Name, Step, TestSet
from namesake.config.kinds import AnySystem, System
from namesake.config.system import Count, Decoding, Label, Model, Section, Training
from namesake.config.tagger import Tagger

# sacreBLEU's tokenisers, less those that download a model.
BleuTokeniser = Literal["13a", "intl", "char", "zh", "ja-mecab", "ko-mecab", "none"]
Kind = TypeVar("Kind", bound=System)


class Dictionary(Section):
    frequent_words: NonNegativeInt = Field(
        default=10_000, description="A name needs a word that is not among this many most frequent ones."
    )


class Subwords(Section):
    type: str = Field(
        default="sentencepiece",
        description="`sentencepiece`; `moses-bpe` for subword-nmt after Moses, or after jieba for Chinese; "
        "or `bpe` for text that is tokenised already.",
    )
    size: Count = Field(default=4000, description="Pieces for sentencepiece, merges for subword-nmt.")
    joint: bool = Field(default=True, description="Learn one model on both languages, not one on each.")
    detach_capitals: bool = Field(
        default=False,
        description="Spell a capitalised word after a hyphen or a quotation mark as after a space.",
    )
    mask_indices: Count = Field(default=8, description="Numbered masks reserved for each kind.")


class Synthetic(Section):
    labels: list[Label] | None = Field(
        default=None, description="A set for each of these; all labels, if unset."
    )
    contexts: Count = Field(default=5000, description="Sentence pairs drawn for each label.")
    values: Count = Field(default=20, description="Values put into each of them.")
    generated: list[Label] = Field(
        default=[], description="Labels whose values are made up, not from training."
    )


class Bleu(Section):
    tokenize: BleuTokeniser | None = Field(
        default=None, description="sacreBLEU's tokeniser; by default, its choice for the target language."
    )
    lowercase: bool = Field(default=False, description="Ignore case.")
    smooth: bool = Field(
        default=True, description="With this off and `tokenize: none`, BLEU is multi-bleu.perl's."
    )


class Scoring(Section):
    bleu: Bleu = Field(default=Bleu(), description="How BLEU is computed.")
    second_tagger: Tagger | None = Field(default=None, description="Score entity F1 again with this tagger.")
    latency_lines: NonNegativeInt = Field(default=0, description="Time each system on this many test lines.")


class Experiment(Section):
    experiment: Name = Field(description="Results go to `results/<experiment>/`.")
    preset: str | None = Field(default=None, description="Defaults for `subwords`, `model` and `training`.")
    languages: Languages = Field(description="The language pair.")
    seed: NonNegativeInt = Field(default=1, description="Seeds training, synthetic sets and intervals.")
    download_folder: str = Field(
        default="downloads", description="Downloads are kept in, and taken from, here."
    )
    data_folder: str = Field(
        default=".", description="Relative paths of corpora and the glossary start here."
    )
    corpora: dict[Name, Corpus] = Field(min_length=1, description="Training corpora, by name.")
    test_sets: dict[Name, TestSet] = Field(
        default={}, description="Test sets, by name. One named `valid` or `test` replaces the drawn set."
    )
    preprocessing: list[Step] = Field(
        default=[],
        description="Rewrite all data, for good, by these steps: `apostrophes`, `moses`, `lowercase`.",
    )
    cleaning: Cleaning = Field(default=Cleaning(), description="Filters for the training corpora.")
    held_out: HeldOut = Field(default=HeldOut(), description="Sizes of the sets drawn from the corpora.")
    taggers: dict[Language, Tagger] = Field(
        default={}, description="A NER tagger for each language that has one."
    )
    patterns: dict[Label, str] = Field(
        default={}, description="Your own patterns, as label: regular expression."
    )
    glossary: str | None = Field(default=None, description="A glossary that masked systems carry and apply.")
    dictionary: Dictionary | None = Field(default=None, description="Build Post's dictionary of names.")
    subwords: Subwords = Field(default=Subwords(), description="One subword model serves all systems.")
    synthetic: Synthetic | None = Field(default=None, description="Build synthetic test sets.")
    scoring: Scoring = Field(default=Scoring(), description="Measurements beyond the usual scores.")
    model: Model = Field(default=Model(), description="The network of every system.")
    training: Training = Field(default=Training(), description="The training of every system.")
    decoding: Decoding = Field(default=Decoding(), description="The decoding of every system.")
    systems: dict[Name, AnySystem] = Field(min_length=1, description="The systems to compare, by name.")
    jobs_per_gpu: Count = Field(default=1, description="On a workstation, this many jobs share each GPU.")
    skip_systems: list[str] = Field(default=[], description="Entries of `systems` to leave out this time.")

    def systems_of(self, kind: type[Kind]) -> dict[str, Kind]:
        return {name: system for name, system in self.systems.items() if isinstance(system, kind)}

    def locate(self, path: str) -> Path:
        return Path(self.data_folder).expanduser() / Path(path).expanduser()
