"""Fill what a localisation file lacks."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from namesake.errors import NamesakeError
from namesake.formats.registry import FORMATS, document_format
from namesake.formats.units import FillableDocument, Rejected, place
from namesake.text.files import chunked
from namesake.text.languages import same_language

BATCH_LINES = 2000

Translate = Callable[[list[str]], list[str | None]]

# A line without its outer whitespace.
_LINE = re.compile(r"\S(?:[^\n]*\S)?")


class Result(NamedTuple):
    content: bytes
    filled: int
    failed: list[str]


def translate_document(
    path: str | Path,
    translate: Translate,
    source_language: str,
    target_language: str,
    *,
    any_language: bool = False,
    batch_scale: int = 1,
) -> Result:
    """The file with its untranslated units filled and marked for review.

    `translate` maps lines to their translations, with None for a line that failed.
    """
    format = document_format(path)
    if not (format and format.fillable):
        known = ", ".join(name for one in FORMATS.values() if one.fillable for name in one.names)
        raise NamesakeError(f"{path} cannot be filled. Give a file with a name such as {known}.")
    document: FillableDocument = format.open(path)
    if not any_language:
        _check_languages(document, path, source_language, target_language)
    gaps = list(document.gaps(target_language))
    translations = _translate_lines((text for gap in gaps for text in gap.texts), translate, batch_scale)
    failed = []
    for unit, texts, fill in gaps:
        try:
            fill([_translated(text, translations) for text in texts])
        except Rejected as reason:
            failed.append(f"{place(path, unit.line)}: {unit.key} is left untranslated: {reason}.")
    return Result(document.content(), len(gaps) - len(failed), failed)


def _check_languages(document: FillableDocument, path: str | Path, source: str, target: str) -> None:
    for declared in document.declared_languages():
        for side, code, wanted in (("source", declared.source, source), ("target", declared.target, target)):
            if code and not same_language(code, wanted):
                raise NamesakeError(
                    f"{place(path, declared.line)}: the {side} language is {code}, but the model translates "
                    f"{source} to {target}. Use another model, or pass --any-language."
                )


def _translate_lines(texts: Iterable[str], translate: Translate, scale: int) -> dict[str, str | None]:
    lines = dict.fromkeys(line for text in texts for line in _LINE.findall(text))
    translations: dict[str, str | None] = {}
    for batch in chunked(lines, BATCH_LINES * scale):
        translations.update(zip(batch, translate(batch), strict=True))
    return translations


def _translated(text: str, translations: Mapping[str, str | None]) -> str:
    def look_up(line: re.Match[str]) -> str:
        if translation := (translations[line[0]] or "").strip():
            return translation
        raise Rejected("the model gave no usable translation")

    return _LINE.sub(look_up, text)
