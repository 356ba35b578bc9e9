"""Translate what users hand in: a stream of lines, or a localisation file."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from namesake.check.diagnosis import KINDS
from namesake.errors import NamesakeError
from namesake.find.dialects import named
from namesake.find.patterns import MAX_LINE_LENGTH
from namesake.formats.registry import document_format
from namesake.progress import log, track
from namesake.protect.filling import Dialects, translate_document
from namesake.protect.languages import needs_translating
from namesake.protect.translation import Translation
from namesake.text.files import arriving_lines
from namesake.translator import Translator

# Any of a catalog's first lines, and the very first line of XML, HTML or JSON.
CATALOG_LINE = re.compile(r'msgstr ""\s*$|\s*(<\?xml[^>]*>\s*)?<xliff[\s>]')
DOCUMENT_START = re.compile(
    r'\s*+(?:<\?xml\s+version|<!(?i:doctype)\s|<(?:tmx|resources|html)[\s>]|[\[{]\s*+$|\[?\s*+\{\s*+"[^"]*+"\s*+:)'
)
_COPIED = "the model left some of it in the source language"


def translate_text(
    translator: Translator, source: BinaryIO, name: str, sink: BinaryIO, dialects: Sequence[str] = ()
) -> int:
    """Write a line for each line, with its own line end. Returns how many were left untranslated."""

    def translated() -> Iterator[tuple[Translation, str]]:
        scale, languages = translator.backend.batch_scale, [translator.languages.source]
        for block in arriving_lines(source, name, MAX_LINE_LENGTH, scale, languages):
            if block.first_number == 1 and (
                DOCUMENT_START.match(block.lines[0]) or any(map(CATALOG_LINE.match, block.lines))
            ):
                raise NamesakeError(
                    f"{name} looks like a PO or XLIFF file, or other XML or JSON. Give it with -i, under a "
                    "name that tells its format, such as .po or .json, so that only its text is translated."
                )
            results = translator.stream(block.lines, name, block.first_number, dialects=dialects)
            yield from zip(results, block.ends, strict=True)
            sink.flush()

    failures = 0
    for number, (translation, end) in enumerate(track(translated(), "translate"), 1):
        if translation.fell_back:
            failures += 1
            log.info(f"{name}, line {number}: {translation.fallback_message()}")
        elif translation.problems:
            log.warning(f"{name}, line {number}: {_worded(translation)}.")
        elif _has_copy(translation, translator):
            log.warning(f"{name}, line {number}: {_COPIED}.")
        sink.write((translation.text + end).encode())
    return failures


def fill_document(
    translator: Translator,
    path: Path,
    output: Path | None,
    sink: BinaryIO,
    any_language: bool,
    dialects: Sequence[str] = (),
) -> int:
    """Write the filled file. Returns how many units were left untranslated.

    `dialects` hold for the units that declare no format of their own.
    """
    remarks: dict[tuple[str, Dialects], str] = {}

    def translate(texts: list[str], own: Dialects) -> list[str | None]:
        formats = own if any(named(own)) else (*own, *dialects)
        fitting = [text for text in texts if len(text) <= MAX_LINE_LENGTH]
        usable = {}
        for text, result in zip(
            fitting, translator.stream(fitting, str(path), dialects=formats), strict=True
        ):
            if not (refusal := _refusal(result, translator)):
                usable[text] = result.text
            if refusal or result.problems:
                remarks[text, own] = refusal or _worded(result)
        return [usable.get(text) for text in texts]

    languages = translator.languages
    result = translate_document(
        path,
        translate,
        languages.source,
        languages.target,
        output=output,
        any_language=any_language,
        batch_scale=translator.backend.batch_scale,
        remarks=remarks,
        is_intact=lambda unit: (
            translator.checker.check(unit.source, unit.target, dialects=unit.dialects).intact
        ),
    )
    for message in result.failed:
        log.info(message)
    if (format := document_format(path)) and format.has_file_per_language:
        keys = "".join(f"\n  {key}" for key in result.filled_keys)
        log.info(
            f"{output or path}: filled {result.filled:,} units" + (f". Review them:{keys}" if keys else ".")
        )
    else:
        log.info(f"{output or path}: filled {result.filled:,} units and marked them for review.")
    sink.write(result.content)
    return len(result.failed)


def _refusal(result: Translation, translator: Translator) -> str | None:
    """Why a file must not take this translation."""
    # Without the guarantee a model can break a placeholder, and with it the program that shows the text.
    if result.fell_back or any(problem.severity == "error" for problem in result.problems):
        return f"it could not be kept intact ({result.summary()})"
    if _has_copy(result, translator) or any(problem.kind == "untranslated" for problem in result.problems):
        return _COPIED
    return None


def _has_copy(result: Translation, translator: Translator) -> bool:
    """The check lets a translator copy a word or two, or a title. A model that does so has likely failed."""
    return any(needs_translating(words, *translator.languages.both()) for words in result.copied)


def _worded(result: Translation) -> str:
    return "; ".join(
        f"{problem.kind} {problem.text!r}" + (f" ({KINDS[problem.kind]})" if problem.kind in KINDS else "")
        for problem in result.worst_problems()
    )
