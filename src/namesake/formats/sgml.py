"""WMT's SGML up to 2020, and IWSLT's XML: a file for each language, with `<seg>` in `<doc>`.

Neither is reliably well-formed, so no XML parser reads them, and no entity of their own is expanded.
"""

import html
import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from namesake.config.corpus import Layout
from namesake.errors import NamesakeError
from namesake.formats.archives import InputFile, decode
from namesake.formats.units import LanguagePair, Unit

_TAG = re.compile(r"<(doc|seg|/seg|!ENTITY)(?=[\s>])([^<>]*)>", re.IGNORECASE)
_ID = re.compile(r"""\b(?:doc)?id\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s/]+))""", re.IGNORECASE)
_ESCAPE = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[0-9a-fA-F]{1,6});")


class _Seg(NamedTuple):
    document: str
    id: str
    line: int
    text: str

    @property
    def key(self) -> tuple[str, str]:
        return self.document, self.id


def read(source: InputFile, target: InputFile, languages: LanguagePair, layout: Layout) -> Iterator[Unit]:
    sources, targets = (list(_segments(file, layout.unescape)) for file in (source, target))
    # Documents may come in another order, and several references may follow each other.
    by_key = {segment.key: segment for segment in reversed(targets)}
    if len(by_key) == len(sources) and by_key.keys() == {segment.key for segment in sources}:
        targets = [by_key[segment.key] for segment in sources]
    for one, other in zip_longest(sources, targets):
        if not one or not other or one.id != other.id:
            lone, file, lacking = (one, source, target) if one else (other, target, source)
            if one and other and one.key in by_key:
                lone, file, lacking = other, target, source
            raise NamesakeError(
                f"{file}, line {lone.line}: segment {lone.id} of the document {lone.document} has no "
                f"counterpart in {lacking}. Give both files the same segments."
            )
        yield Unit(one.text, other.text)


def _segments(file: InputFile, unescape: bool | None) -> Iterator[_Seg]:
    text = decode(file.content(), str(file))
    if unescape is None:
        unescape = text.lstrip().startswith("<?xml")
    document, line, position = "", 1, 0
    opened: _Seg | None = None
    for tag in _TAG.finditer(text):
        between, name = text[position : tag.start()], tag[1].lower()
        line, position = line + between.count("\n") + tag[0].count("\n"), tag.end()
        if name == "!entity":
            raise NamesakeError(f"{file}, line {line}: entities are not expanded. Write their text in place.")
        if bool(opened) != (name == "/seg"):
            raise _unpaired(file, opened.line if opened else line)
        given = "".join(filter(None, found.groups())) if (found := _ID.search(tag[2])) else ""
        if opened:
            content = _ESCAPE.sub(lambda escape: html.unescape(escape[0]), between) if unescape else between
            yield opened._replace(text=" ".join(content.split()))
            opened = None
        elif name == "doc":
            document = given
        elif tag[2].endswith("/"):
            yield _Seg(document, given, line, "")
        else:
            opened = _Seg(document, given, line, "")
    if opened:
        raise _unpaired(file, opened.line)


def _unpaired(file: InputFile, line: int) -> NamesakeError:
    return NamesakeError(f"{file}, line {line}: <seg> and </seg> do not pair up. Add the missing tag.")
