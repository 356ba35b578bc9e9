"""Fill and read the formats that have one file for each language."""

import re

from namesake.formats.registry import document_format
from namesake.protect.filling import translate_document


def marked(texts, dialects):
    """Fails on any text with `FAIL` in it."""
    return [None if "FAIL" in text else re.sub(r"(?s)\S(?:.*\S)?", r"«\g<0>»", text) for text in texts]


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def filled(folder, suffix, source, target=None, language="de", translate=marked):
    output = folder / f"target{suffix}"
    output.unlink(missing_ok=True)
    if target is not None:
        save(output, target)
    return translate_document(
        save(folder / f"source{suffix}", source), translate, "en", language, output=output
    )


def text_of(*arguments, **options):
    return filled(*arguments, **options).content.decode()


def units(folder, suffix, source, target, language="de"):
    paths = save(folder / f"source{suffix}", source), save(folder / f"target{suffix}", target)
    return list(document_format(paths[0]).open(*paths).units(("en", language)))
