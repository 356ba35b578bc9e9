"""Translate what users hand in: a stream of lines, or a localisation file."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from namesake.errors import NamesakeError
from namesake.find.patterns import MAX_LINE_LENGTH
from namesake.formats.filling import translate_document
from namesake.progress import log, track
from namesake.protect.loop import Translation
from namesake.text.files import arriving_lines
from namesake.translator import Translator

DOCUMENT_START = re.compile(r'msgstr ""\s*$|\s*(<\?xml[^>]*>\s*)?<xliff[\s>]')


def translate_text(translator: Translator, source: BinaryIO, name: str, sink: BinaryIO) -> int:
    """Write a line for each line, with its own line end. Returns how many were left untranslated."""

    def translated() -> Iterator[tuple[Translation, str]]:
        for block in arriving_lines(source, name, MAX_LINE_LENGTH, translator.backend.batch_scale):
            if block.first_number == 1 and any(map(DOCUMENT_START.match, block.lines)):
                raise NamesakeError(
                    f"{name} looks like a PO or XLIFF file. Give it with -i, under a name that ends in "
                    ".po or .xlf, so that only its text is translated."
                )
            yield from zip(translator.stream(block.lines, name, block.first_number), block.ends, strict=True)
            sink.flush()

    failures = 0
    for number, (translation, end) in enumerate(track(translated(), "translate"), 1):
        if translation.fell_back:
            failures += 1
            log.info(f"{name}, line {number}: {translation.fallback_message()}")
        sink.write((translation.text + end).encode())
    return failures


def fill_document(translator: Translator, path: Path, sink: BinaryIO, any_language: bool) -> int:
    """Write the filled file. Returns how many units were left untranslated."""
    done = 0

    def translate(lines: list[str]) -> list[str | None]:
        nonlocal done
        if done:
            log.info(f"{path}: {done:,} lines translated")
        done += len(lines)
        fitting = [line for line in lines if len(line) <= MAX_LINE_LENGTH]
        results = dict(zip(fitting, map(usable, fitting, translator.stream(fitting, str(path))), strict=True))
        return [results.get(line) for line in lines]

    def usable(line: str, translation: Translation) -> str | None:
        # Without the guarantee a model can break a placeholder, and with it the program that shows the text.
        sound = translator.decoding.guarantee or translator.checker.check(line, translation.text).intact
        return translation.text if sound and not translation.fell_back else None

    languages = translator.languages
    result = translate_document(
        path,
        translate,
        languages.source,
        languages.target,
        any_language=any_language,
        batch_scale=translator.backend.batch_scale,
    )
    for message in result.failed:
        log.info(message)
    log.info(f"{path}: filled {result.filled:,} units and marked them for review.")
    sink.write(result.content)
    return len(result.failed)
