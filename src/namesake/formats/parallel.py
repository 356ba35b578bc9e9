"""Two text files in which line N is the same sentence."""

from collections.abc import Iterator
from itertools import zip_longest

from namesake.config.corpus import Layout
from namesake.errors import NamesakeError
from namesake.formats.archives import InputFile
from namesake.formats.units import LanguagePair, Unit


def read(source: InputFile, target: InputFile, languages: LanguagePair, layout: Layout) -> Iterator[Unit]:
    for source_line, target_line in zip_longest(source.lines(), target.lines()):
        if source_line is None or target_line is None:
            counts = ", ".join(
                f"{file} has {sum(1 for _ in file.lines())} lines" for file in (source, target)
            )
            raise NamesakeError(
                f"Files of unequal length: {counts}. Line N of each must be the same sentence."
            )
        yield Unit(source_line, target_line)
