"""The settings of a whole experiment: one that compares systems, or one on human judgment."""

from pathlib import Path
from typing import Annotated, Literal, Self, TypeVar

from pydantic import AfterValidator, Field, NonNegativeInt, model_validator

from namesake.config.corpus import Cleaning, Corpus, HeldOut, Language, Languages, Name, Step, TestSet
from namesake.config.kinds import AnySystem, System
from namesake.config.scorer import Scorer
from namesake.config.system import Count, Decoding, Label, Model, Section, Training, setting
from namesake.config.tagger import Tagger

# sacreBLEU's tokenisers, less those that download a model.
BleuTokeniser = Literal["13a", "intl", "char", "zh", "ja-mecab", "ko-mecab", "none"]
Kind = TypeVar("Kind", bound=System)


class Dictionary(Section):
    frequent_words: NonNegativeInt = setting(
        10_000, "A name needs a word that is not among this many most frequent ones."
    )


class Subwords(Section):
    type: str = setting(
        "sentencepiece",
        "`sentencepiece`; `moses-bpe` for subword-nmt after Moses, or after jieba for Chinese; "
        "or `bpe` for text that is tokenised already.",
    )
    size: Count = setting(4000, "Pieces for sentencepiece, merges for subword-nmt.")
    joint: bool = setting(True, "Learn one model on both languages, not one on each.")
    detach_capitals: bool = setting(
        False, "Spell a capitalised word after a hyphen or a quotation mark as after a space."
    )
    mask_indices: Count = setting(8, "Numbered masks reserved for each kind.")


class Synthetic(Section):
    labels: list[Label] | None = setting(None, "A set for each of these; all labels, if unset.")
    contexts: Count = setting(5000, "Sentence pairs drawn for each label.")
    values: Count = setting(20, "Values put into each of them.")
    generated: list[Label] = setting([], "Labels whose values are made up, not from training.")


class Bleu(Section):
    tokenize: BleuTokeniser | None = setting(
        None, "sacreBLEU's tokeniser; by default, its choice for the target language."
    )
    lowercase: bool = setting(False, "Ignore case.")
    smooth: bool = setting(True, "With this off and `tokenize: none`, BLEU is multi-bleu.perl's.")


class Scoring(Section):
    compare: list[Annotated[list[Name], Field(min_length=2, max_length=2)]] = setting(
        [], "Pairs of systems to test, as `[[guarded, masked]]`, besides each against `baseline`."
    )
    bleu: Bleu = setting(Bleu(), "How BLEU is computed.")
    metrics: dict[Label, Scorer] = setting({}, "More metrics, by name: the mean of a score for each line.")
    choose_by: Literal["bleu", "chrf", "entity_f1", "intact"] = setting(
        "bleu", "The score on `valid` that chooses a sweep's best point."
    )
    second_tagger: Tagger | None = setting(None, "Score entity F1 again with this tagger.")
    latency_lines: NonNegativeInt = setting(0, "Time each system on this many test lines.")


class Experiment(Section):
    experiment: Name = Field(description="Results go to `results/<experiment>/`.")
    preset: str | None = setting(None, "Defaults for `subwords`, `model` and `training`.")
    languages: Languages = Field(description="The language pair.")
    seed: NonNegativeInt = setting(1, "Seeds training, synthetic sets and intervals.")
    download_folder: str = setting("downloads", "Downloads are kept in, and taken from, here.")
    data_folder: str = setting(".", "Relative paths of corpora and the glossary start here.")
    corpora: dict[Name, Corpus] = Field(min_length=1, description="Training corpora, by name.")
    test_sets: dict[Name, TestSet] = setting(
        {}, "Test sets, by name. One named `valid` or `test` replaces the drawn set."
    )
    preprocessing: list[Step] = setting(
        [], "Rewrite all data, for good, by these steps: `apostrophes`, `moses`, `lowercase`."
    )
    cleaning: Cleaning = setting(Cleaning(), "Filters for the training corpora.")
    held_out: HeldOut = setting(HeldOut(), "Sizes of the sets drawn from the corpora.")
    taggers: dict[Language, Tagger] = setting({}, "A NER tagger for each language that has one.")
    patterns: dict[Label, str] = setting({}, "Your own patterns, as label: regular expression.")
    glossary: str | None = setting(None, "A glossary that masked systems carry and apply.")
    dictionary: Dictionary | None = setting(None, "Build Post's dictionary of names.")
    subwords: Subwords = setting(Subwords(), "One subword model serves all systems.")
    synthetic: Synthetic | None = setting(None, "Build synthetic test sets.")
    scoring: Scoring = setting(Scoring(), "Measurements beyond the usual scores.")
    model: Model = setting(Model(), "The network of every system.")
    training: Training = setting(Training(), "The training of every system.")
    decoding: Decoding = setting(Decoding(), "The decoding of every system.")
    systems: dict[Name, AnySystem] = Field(min_length=1, description="The systems to compare, by name.")
    shards: Count = setting(
        1, "Jobs that share each line-by-line stage before training. It changes no result."
    )
    jobs_per_gpu: Count = setting(1, "On a workstation, this many jobs share each GPU.")
    skip_systems: list[str] = setting([], "Entries of `systems` to leave out this time.")

    def systems_of(self, kind: type[Kind]) -> dict[str, Kind]:
        return {name: system for name, system in self.systems.items() if isinstance(system, kind)}

    def shared_corpora(self) -> dict[str, Corpus]:
        """Those that make up `train`, and that sets are drawn from."""
        return {name: corpus for name, corpus in self.corpora.items() if corpus.shared}

    def locate(self, path: str) -> Path:
        return Path(self.data_folder).expanduser() / Path(path).expanduser()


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
