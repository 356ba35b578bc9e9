"""IWSLT's `train.tags` files: parallel lines, among which each talk has some of metadata."""

import re
from collections.abc import Iterator

from namesake.config.corpus import Layout
from namesake.errors import NamesakeError
from namesake.formats import parallel
from namesake.formats.archives import InputFile
from namesake.formats.units import LanguagePair, Unit

_METADATA = re.compile(r"\s*</?(url|talkid|keywords|doc|speaker|reviewer|translator)[\s>/]")
# These are translated, and the published recipes train on them.
_TEXT_TAGS = re.compile(r"</?(?:title|description)>")


def read(source: InputFile, target: InputFile, languages: LanguagePair, layout: Layout) -> Iterator[Unit]:
    for number, unit in enumerate(parallel.read(source, target, languages, layout), 1):
        lines = unit.source, unit.target
        is_metadata = [bool(_METADATA.match(line)) for line in lines]
        if not any(is_metadata):
            yield Unit(_TEXT_TAGS.sub("", unit.source).strip(), _TEXT_TAGS.sub("", unit.target).strip())
        elif not all(is_metadata):
            raise NamesakeError(
                f"{source}, line {number}: only one of this file and {target} has metadata here. "
                "Line N of each must be the same sentence."
            )
