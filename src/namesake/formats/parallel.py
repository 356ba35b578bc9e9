"""Two text files in which line N is the same sentence."""

import re
from collections.abc import Iterator
from itertools import starmap

from namesake.errors import NamesakeError
from namesake.formats.archives import InputFile
from namesake.formats.units import LanguagePair, Unit
from namesake.text.files import side_by_side

_METADATA = re.compile(r"\s*</?(url|talkid|keywords|doc|speaker|reviewer|translator)[\s>/]")
# These are translated, and the published recipes train on them.
_TEXT_TAGS = re.compile(r"</?(?:title|description)>")


def read(source: InputFile, target: InputFile, languages: LanguagePair, layout: object) -> Iterator[Unit]:
    return starmap(Unit, _pairs(source, target, languages))


def read_iwslt(
    source: InputFile, target: InputFile, languages: LanguagePair, layout: object
) -> Iterator[Unit]:
    """IWSLT's `train.tags` files, in which each talk has some lines of metadata."""
    for number, lines in enumerate(_pairs(source, target, languages), 1):
        is_metadata = [bool(_METADATA.match(line)) for line in lines]
        if not any(is_metadata):
            yield Unit(_TEXT_TAGS.sub("", lines[0]).strip(), _TEXT_TAGS.sub("", lines[1]).strip())
        elif not all(is_metadata):
            raise NamesakeError(
                f"{source}, line {number}: only one of this file and {target} has metadata here. "
                "Line N of each must be the same sentence."
            )


def _pairs(source: InputFile, target: InputFile, languages: LanguagePair) -> Iterator[tuple[str, ...]]:
    return side_by_side([source, target], [source.lines(languages[:1]), target.lines(languages[1:])])
