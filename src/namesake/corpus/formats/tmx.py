"""Translation memories. An inline code gives the native markup that it holds."""

from collections.abc import Iterator

from namesake.config.corpus import Languages, Layout
from namesake.corpus.archives import CorpusFile
from namesake.corpus.formats.sides import other_languages
from namesake.corpus.pairs import Pair, one_line
from namesake.formats.reading import stream_xml
from namesake.formats.tmx import with_sides
from namesake.progress import log


def read(file: CorpusFile, languages: Languages, layout: Layout) -> Iterator[Pair]:
    seen: set[str] = set()
    units = lacking = 0
    with file.open() as stream:
        for _, sides in with_sides(
            stream_xml(stream, str(file), "tmx", "tu"), str(file), languages.both(), seen
        ):
            units += 1
            if sides:
                source, target = (one_line("".join(segment.itertext())) for segment in sides)
                yield Pair(source, target)
            else:
                lacking += 1
    if seen and lacking == units:
        raise other_languages(file, sorted(seen), languages)
    if lacking:
        log.info(f"{file}: {lacking:,} of {units:,} units lack one of the two languages.")
