"""From a corpus as the config gives it to plain sources, each with its format and its files."""

from namesake.config.corpus import DataSet, File, Languages, Source
from namesake.config.loading import check_choice, validate
from namesake.corpus.mtdata_sets import check_mtdata_id
from namesake.corpus.sacrebleu_sets import sacrebleu_source
from namesake.errors import NamesakeError
from namesake.formats.archives import is_archive
from namesake.formats.registry import BOTH_IN_ONE, FORMATS, corpus_format
from namesake.formats.workbooks import is_workbook

LANGUAGE = "{language}"


def resolve(key: str, corpus: DataSet, languages: Languages) -> list[Source]:
    """Nothing is read or fetched. `key` names the corpus in messages."""
    if not corpus.parts:
        return [_plain(key, Source(**corpus.model_dump(include=set(Source.model_fields))), languages)]
    if corpus.files() or corpus.sacrebleu or corpus.mtdata:
        raise NamesakeError(f"`{key}` has `parts` and a source of its own. Make that one of the parts.")
    parts = [validate(Source, corpus.layout() | part.model_dump(exclude_none=True)) for part in corpus.parts]
    return [_plain(f"{key}.parts.{index}", part, languages) for index, part in enumerate(parts)]


def _plain(key: str, source: Source, languages: Languages) -> Source:
    if sum(map(bool, (source.files(), source.sacrebleu, source.mtdata))) != 1:
        raise NamesakeError(
            f"`{key}`: give one of `file`, `source` with `target`, `sacrebleu`, `mtdata` and `parts`."
        )
    if not source.files() and (option := next(iter(source.layout()), None)):
        raise NamesakeError(f"`{key}`: a named set has its own layout. Remove `{option}`.")
    if source.sacrebleu:
        return sacrebleu_source(f"{key}.sacrebleu", source.sacrebleu, languages)
    if source.mtdata:
        check_mtdata_id(f"{key}.mtdata", source.mtdata)
        return source
    if source.file and tuple(source.files()) == BOTH_IN_ONE and LANGUAGE in source.file.model_dump_json():
        sides = {side: _in_language(source.file, code) for side, code in languages.model_dump().items()}
        source = source.model_copy(update={"file": None, **sides})
    source = source.model_copy(update={"format": source.format or _implied_format(key, source)})
    _check_layout(key, source, languages)
    return source


def _in_language(file: File, language: str) -> File:
    given = file.model_dump(exclude_none=True)
    return File(**{key: text.replace(LANGUAGE, language) for key, text in given.items()})


def _implied_format(key: str, source: Source) -> str:
    keys, name = tuple(source.files()), next(iter(source.files().values())).name()
    if keys not in {format.files for format in FORMATS.values()}:
        raise NamesakeError(f"`{key}`: give either `file`, or both `source` and `target`.")
    if is_workbook(name) and len(keys) > 1:
        raise NamesakeError(f"{name} is a workbook. Put both languages in one sheet, and give it as `file`.")
    if implied := corpus_format(name, keys):
        return implied
    if is_archive(name):
        raise NamesakeError(f"`{key}`: {name} is an archive. Name the file to read in it with `member`.")
    known = ", ".join(choice for choice, format in FORMATS.items() if format.files == keys)
    raise NamesakeError(
        f"`{key}`: the name {name} does not tell its format. Set `format` to one of {known}. "
        "If it holds one language, give `source` and `target` in place of `file`."
    )


def _check_layout(key: str, source: Source, languages: Languages) -> None:
    check_choice(f"{key}.format", source.format, FORMATS)
    format = FORMATS[str(source.format)]
    if tuple(source.files()) != format.files:
        wanted = " and ".join(f"`{part}`" for part in format.files)
        raise NamesakeError(f"`{key}`: the format `{source.format}` takes {wanted}, and no other file.")
    for option in source.layout():
        if option not in ("format", *format.options):
            raise NamesakeError(f"`{key}`: the format `{source.format}` takes no `{option}`. Remove it.")
    if source.columns is not None and not source.sides(languages.both()):
        example = f"{{{languages.source}: ..., {languages.target}: ...}}"
        raise NamesakeError(f"`{key}`: say where each language is, as in `columns: {example}`.")
