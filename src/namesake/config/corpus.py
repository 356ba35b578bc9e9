"""The settings of an experiment's data: languages, files, filters and the split."""

from pathlib import PurePosixPath
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import BeforeValidator, Field, NonNegativeInt, model_validator

from namesake.config.system import Count, Label, Section, setting
from namesake.text.languages import closest_pair

# These become file names and wildcards.
Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*$")]
Language = Annotated[str, Field(pattern=r"^[A-Za-z]{2,3}([-_][A-Za-z0-9]+)*$")]
Checksum = Annotated[str, Field(pattern=r"^[0-9a-fA-F]{64}$")]
Md5 = Annotated[str, Field(pattern=r"^[0-9a-fA-F]{32}$")]
Wheel = Annotated[str, Field(pattern=r"^[A-Za-z0-9][\w.-]*==[\w.!+]+$")]
MtdataId = Annotated[str, Field(pattern=r"^\w[\w.+-]*$")]
Ratio = Annotated[float, Field(ge=1)]
Step = Literal["apostrophes", "moses", "lowercase"]
# A test set of one of these names takes the place of the drawn set.
HELD_OUT_SETS = ("valid", "test")


def _check_column(value: Any) -> Any:
    """One message, where a union would give one for each of its types."""
    if not (isinstance(value, str) and value.strip()) and not (type(value) is int and value >= 1):
        raise ValueError("give a name, or a column's number counted from 1")
    return value


Column = Annotated[int | str, BeforeValidator(_check_column)]


class File(Section):
    path: str | None = setting(None, "A local file, relative to `data_folder`.")
    url: str | None = setting(None, "A file to download.")
    wheel: Wheel | None = setting(
        None, "A wheel for pip to download, as `name==version`. It is never installed."
    )
    sha256: Checksum | None = setting(None, "The file's checksum.")
    md5: Md5 | None = setting(None, "Its checksum, where only this kind is published.")
    member: str | None = setting(
        None, "The file to read in a zip or tar archive. `*` stands for any characters."
    )

    def download_name(self) -> str:
        return PurePosixPath(urlsplit(self.url or "").path).name or "download"

    def name(self) -> str:
        """The name of the file that is read."""
        path = self.member or self.path or (".whl" if self.wheel else self.download_name())
        return PurePosixPath(path).name

    def whole(self) -> Self:
        return self.model_copy(update={"member": None})

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        return {"url" if "://" in value else "path": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if sum(origin is not None for origin in (self.path, self.url, self.wheel)) != 1:
            raise ValueError("give exactly one of `path`, `url` and `wheel`")
        return self


class Languages(Section):
    source: Language = Field(description="The language to translate from.")
    target: Language = Field(description="The language to translate into.")

    def both(self) -> tuple[str, str]:
        return self.source, self.target

    @model_validator(mode="after")
    def _differ(self) -> Self:
        if self.source == self.target:
            raise ValueError("give two different languages")
        return self


class Layout(Section):
    """How a corpus's files are read."""

    format: str | None = setting(
        None,
        "`parallel`, `tsv`, `csv`, `xlsx`, `jsonl`, `tmx`, `xliff`, `po`, `mo`, `gettext`, `sgml`, "
        "`wmt-xml`, `iwslt-tags`, `json`, `android`, `properties`, `fluent`, `apple-strings`, `xcstrings` or "
        "`markdown`. By default, the file's name tells.",
    )
    columns: dict[Language, Column] | None = setting(
        None,
        "For each language: a column's number or name, or a JSON field's path. "
        "By default, those named after the languages.",
    )
    group: Column | None = setting(
        None,
        "The column or field of an id. Pairs that share one stay in one set, and are resampled together.",
    )
    quoted: bool | None = setting(None, "Cells are quoted, as spreadsheets save them.")
    ragged: bool | None = setting(
        None, "Rows may have more cells than the first, and carriage returns in them."
    )
    unescape: bool | None = setting(
        None, "Read `&amp;` in `sgml` as `&`. By default, if the file says it is XML."
    )
    translator: str | None = setting(
        None, "The reference or system to read from `wmt-xml`; by default, the first."
    )

    def sides(self, languages: tuple[str, str]) -> tuple[Column, Column] | None:
        """The columns that the config gives for the two languages."""
        columns = self.columns or {}
        codes = closest_pair(*languages, columns)
        return (columns[codes[0]], columns[codes[1]]) if codes else None

    @model_validator(mode="after")
    def _one_kind_of_column(self) -> Self:
        columns = [*(self.columns or {}).values(), *filter(None, [self.group])]
        if len(set(map(type, columns))) > 1 or (not self.columns and isinstance(self.group, int)):
            raise ValueError("give `columns` and `group` all as numbers or all as names")
        if len(set((self.columns or {}).values())) < len(self.columns or {}):
            raise ValueError("give each language in `columns` its own column")
        return self


class Source(Layout):
    """One place that pairs come from."""

    file: File | None = setting(
        None, "A file that holds both languages, or one for each if its name holds `{language}`."
    )
    source: File | None = setting(None, "The file of the source language.")
    target: File | None = setting(None, "The file of the target language.")
    sacrebleu: str | None = setting(None, "A test set's name in sacreBLEU, such as `wmt19`.")
    mtdata: MtdataId | None = setting(None, "A data set's id in mtdata, such as `Statmt-europarl-7-fra-eng`.")

    def layout(self) -> dict[str, Any]:
        """The options that are set."""
        return self.model_dump(include=set(Layout.model_fields), exclude_none=True)

    def files(self) -> dict[str, File]:
        files = {"file": self.file, "source": self.source, "target": self.target}
        return {key: file for key, file in files.items() if file}


class Cleaning(Section):
    max_characters: Annotated[int, Field(ge=1, le=100_000)] = setting(600, "Drop pairs with a longer side.")
    max_ratio: Ratio | None = setting(
        3.0, "Drop pairs with a larger ratio of UTF-8 bytes, with 10 added to each side."
    )
    max_words: Count | None = setting(None, "Drop pairs with more words on a side.")
    max_word_ratio: Ratio | None = setting(
        None, "Drop pairs with a larger ratio of words, as Moses' script does."
    )
    drop_duplicates: bool = setting(True, "Drop a pair that came before, in any corpus.")
    drop_held_out: bool = setting(True, "Drop pairs that share a line with `valid` or a test set.")


class DataSet(Source):
    parts: list[Source] = setting([], "Several sources, read one after another.")
    preprocessing: list[Step] | None = setting(None, "Steps in place of the experiment's `preprocessing`.")
    cleaning: Cleaning | None = setting(
        None, "Overrides of the experiment's `cleaning`. A test set needs it to be filtered."
    )


class Corpus(DataSet):
    only_with: Annotated[list[Label], Field(min_length=1)] | None = setting(
        None, "Use only the pairs with a span of one of these labels on both sides."
    )
    fill_to: Count | None = setting(
        None, "Use only a seeded sample, which brings training up to this many pairs."
    )
    shared: bool = setting(True, "If off, nothing is drawn from it, and only systems that name it use it.")
    expected_pairs: Count | None = setting(
        None, "About how many pairs it has, for the estimate before it is fetched."
    )


class Annotations(Section):
    """Fields of a JSON object for each line of a test set. In a path, `*` stands for each item of a list."""

    file: File | None = setting(None, "JSON lines, one for each line of the set; by default, its own file.")
    group: str | None = setting(None, "The field of an id. Lines that share one are resampled together.")
    references: str | None = setting(None, "The field of more references, as `targets.*.translation`.")
    mentions: str | None = setting(None, "The field of the right names for the line's entity, for `m_eta`.")
    terms: str | None = setting(None, "The field of the line's terms, as source: target, for `term_success`.")
    hints: str | None = setting(None, "The field of the line's hints, in the same form.")
    show_terms: bool = setting(True, "Give the terms to every system that takes a glossary.")

    def fields(self) -> dict[str, str]:
        return self.model_dump(exclude={"file", "show_terms"}, exclude_none=True)

    @model_validator(mode="after")
    def _names_a_field(self) -> Self:
        if not self.fields():
            raise ValueError("name the field of `group`, `references`, `mentions`, `terms` or `hints`")
        return self


class TestSet(DataSet):
    references: list[File] = setting([], "More references, a file each. An empty line is none.")
    annotations: Annotations | None = setting(None, "Mentions, terms and the like, for each line.")
    optional: bool = setting(False, "Leave the set out when a local file is missing.")
    hold_out: bool = setting(False, "If it was added after training: drop its lines there, and train again.")
    entity_f1: bool = setting(True, "Tag its translations and score their names.")
    shards: Count = setting(1, "Jobs that share the decoding of this set.")

    def side_files(self) -> list[File]:
        """Those of `references`, and then any of `annotations`."""
        own = self.annotations.file if self.annotations else None
        return [*self.references, own] if own else self.references


class HeldOut(Section):
    valid: Count = setting(500, "Pairs drawn for validation.")
    test: Count = setting(1500, "Pairs drawn for the set `test`.")
    valid_every: Annotated[int, Field(ge=2)] | None = setting(
        None, "Take every Nth cleaned pair for validation, in place of a draw."
    )
    corpora: Annotated[list[Name], Field(min_length=1)] | None = setting(
        None, "Draw only from these corpora, from each in proportion to its size."
    )
    max_group_pairs: Count = setting(10, "Groups with more pairs, counting linked groups, stay in training.")
    seed: NonNegativeInt = setting(1, "Seeds the split and the samples of `fill_to`.")
    sha256: Checksum | None = setting(None, "Stop if valid and test have another checksum.")
