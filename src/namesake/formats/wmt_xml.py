"""The XML of WMT 2021 and later: sources, references and systems' outputs in one file."""

from collections.abc import Iterator

from namesake.config.corpus import Layout
from namesake.errors import NamesakeError
from namesake.formats.archives import InputFile
from namesake.formats.directions import is_forward, other_languages
from namesake.formats.units import LanguagePair, Unit
from namesake.formats.xml_files import Element, local_name, stream_xml


def read(file: InputFile, languages: LanguagePair, layout: Layout) -> Iterator[Unit]:
    """As in sacreBLEU, test suites and segments with no reference are left out."""
    wanted, authors = layout.translator, set()
    with file.open() as stream:
        for document in stream_xml(stream, str(file), "dataset", "doc"):
            source = document.find("{*}src")
            if source is None or "testsuite" in document.attrib:
                continue
            for version in document.iterchildren("{*}ref", "{*}hyp"):
                author = version.get("translator") or version.get("system") or ""
                authors.add(author)
                if wanted is None and local_name(version) == "ref":
                    wanted = author
                if author == wanted:
                    codes = source.get("lang"), version.get("lang") or version.get("language")
                    if (forward := is_forward(*codes, languages)) is None:
                        raise other_languages(file, list(filter(None, codes)), languages)
                    translations = _segments(version)
                    for number, text in _segments(source).items():
                        if translation := translations.get(number):
                            yield Unit(text, translation).directed(forward)
    if authors and wanted not in authors:
        by = f" by {wanted}" if wanted else ""
        raise NamesakeError(
            f"{file} has no reference{by}. Set `translator` to one of: {', '.join(sorted(authors))}."
        )


def _segments(version: Element) -> dict[str, str]:
    segments = enumerate(version.iter("{*}seg"), 1)
    return {one.get("id", str(place)): " ".join("".join(one.itertext()).split()) for place, one in segments}
