"""Which output goes with which input of `translate`, so that no file is broken or lost."""

import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from namesake.errors import NamesakeError
from namesake.formats.registry import FORMATS, Format, document_format

# Translated line by line, these would come out broken.
_STRUCTURED = re.compile(
    r"(?i)\.(?:[ct]sv|g?mo|t[mb]x|jsonl|ndjson|json5|ya?ml|toml|ini|res[xw]|plist|stringsdict|dtd|sgml?|x?html?"
    r"|mdx|srt|vtt|ipynb|php|docx|xlsx|pptx|od[stp]|pdf)"
)


def check_formats(source: Path | None, output: Path | None) -> None:
    """Refuse a structured file that would be taken for lines, and an output of another format."""
    for path in filter(None, (source, output)):
        if _STRUCTURED.fullmatch(path.suffix):
            known = ", ".join(one.names[0] for one in FORMATS.values() if one.fillable)
            raise NamesakeError(
                f"{path}: {path.suffix} files cannot be translated. Use plain lines, or one of {known}."
            )
    if (wanted := _format(output)) and wanted is not _format(source):
        raise NamesakeError(
            f"To write {output}, give a file of the same format by its name, with -i. Nothing is converted."
        )


def check_not_an_input(output: Path | None, source: Path | None, others: Iterable[str | Path]) -> None:
    """Only a bilingual file that is no template may be filled in place. `others` may be folders."""
    if not (output and output.is_file()):
        return
    format = _format(source)
    if not format or format.has_file_per_language or output.suffix.lower() == ".pot":
        with suppress(OSError):
            read = source.stat() if source and str(source) != "-" else os.fstat(sys.stdin.fileno())
            if os.path.samestat(read, output.stat()):
                raise NamesakeError(f"{output} is the input, whose text would be lost. Give -o another file.")
    for other in others:
        with suppress(OSError):
            is_model = (
                Path(other).is_dir() and output.resolve().parent.samefile(other) and not _is_text(output)
            )
            if is_model or output.samefile(other):
                raise NamesakeError(f"{output} is read by this run, and would be lost. Give -o another file.")


def _format(path: Path | None) -> Format | None:
    return document_format(path) if path else None


def _is_text(path: Path) -> bool:
    """Whether it is no part of a model, but may be an earlier output beside it."""
    return path.suffix in (".txt", ".out", ".hyp") and path.stem not in ("vocab", "merges")
