"""Localisation files in, the same files out."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

from namesake.errors import NamesakeError
from namesake.formats.units import Document, Rejected
from namesake.text.files import chunked
from namesake.text.languages import same_language

# Named and not imported, so that a format's library loads only when it is needed.
FORMATS = {
    "namesake.formats.po:PoDocument": (".po", ".pot"),
    "namesake.formats.xliff:XliffDocument": (".xlf", ".xliff", ".xlf2", ".xliff2"),
}
BATCH_LINES = 2000

Translate = Callable[[list[str]], list[str | None]]

# A line without its outer whitespace.
_LINE = re.compile(r"\S(?:[^\n]*\S)?")


class Result(NamedTuple):
    content: bytes
    filled: int
    failed: list[str]


def is_document(path: str | Path) -> bool:
    return any(Path(path).suffix.lower() in suffixes for suffixes in FORMATS.values())


def open_document(path: str | Path) -> Document:
    for name, suffixes in FORMATS.items():
        if Path(path).suffix.lower() in suffixes:
            return resolve_name(name)(path)
    known = ", ".join(suffix for suffixes in FORMATS.values() for suffix in suffixes)
    raise NamesakeError(f"{path}: unknown format. Give a file whose name ends in one of {known}.")


def translate_document(
    path: str | Path,
    translate: Translate,
    source_language: str,
    target_language: str,
    *,
    any_language: bool = False,
) -> Result:
    """The file with its untranslated units filled and marked for review.

    `translate` maps lines to their translations, with None for a line that failed.
    """
    document = open_document(path)
    if not any_language:
        _check_languages(document, path, source_language, target_language)
    units = list(document.untranslated(target_language))
    translations = _translate_lines((text for unit in units for text in unit.texts), translate)
    failed = []
    for unit in units:
        try:
            unit.fill([_translated(text, translations) for text in unit.texts])
        except Rejected as reason:
            failed.append(f"{path}, line {unit.line}: {unit.name} is left untranslated: {reason}.")
    return Result(document.content(), len(units) - len(failed), failed)


def _check_languages(document: Document, path: str | Path, source: str, target: str) -> None:
    for declared in document.languages():
        for side, code, wanted in (("source", declared.source, source), ("target", declared.target, target)):
            if code and not same_language(code, wanted):
                raise NamesakeError(
                    f"{path}, line {declared.line}: the {side} language is {code}, but the model translates "
                    f"{source} to {target}. Use another model, or pass --any-language."
                )


def _translate_lines(texts: Iterable[str], translate: Translate) -> dict[str, str | None]:
    lines = dict.fromkeys(line for text in texts for line in _LINE.findall(text))
    translations: dict[str, str | None] = {}
    for batch in chunked(lines, BATCH_LINES):
        translations.update(zip(batch, translate(batch), strict=True))
    return translations


def _translated(text: str, translations: Mapping[str, str | None]) -> str:
    def look_up(line: re.Match[str]) -> str:
        if translation := (translations[line[0]] or "").strip():
            return translation
        raise Rejected("the model gave no usable translation")

    return _LINE.sub(look_up, text)
