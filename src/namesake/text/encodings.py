"""Bytes into text, for files that declare no encoding: Unicode, or their language's Windows code page."""

import codecs
import re
from collections.abc import Iterable, Iterator, Sequence

from namesake.errors import NamesakeError
from namesake.progress import log
from namesake.text.languages import base_language, usual_script

_UNICODE = ("utf-8", "utf-8-sig", "utf-16")
_WESTERN = "cp1252"
# By script, or by language for those that are written in Latin letters.
_CODE_PAGES = {
    **{"Cyrl": "cp1251", "Grek": "cp1253", "Hebr": "cp1255", "Arab": "cp1256", "Thai": "cp874"},
    **{"Jpan": "cp932", "Hans": "gb18030", "Hant": "cp950", "Kore": "cp949"},
    **dict.fromkeys(("bs", "cs", "hr", "hu", "pl", "ro", "sk", "sl", "sq", "sr"), "cp1250"),
    **dict.fromkeys(("az", "tr"), "cp1254"),
    **dict.fromkeys(("et", "lt", "lv"), "cp1257"),
}
# ASCII tells nothing, and may go on for a million lines.
_SAMPLE = re.compile(rb"[\x80-\xff][^\n]*")


def decoded(pieces: Iterable[bytes], name: object, languages: Sequence[str] = ()) -> Iterator[str]:
    """The text of each piece of a file, as it comes. A piece ends with a line, where it can."""
    encoding, decoder, line = "", codecs.getincrementaldecoder("ascii")(), 1
    try:
        for piece in pieces:
            if not (encoding or piece.isascii()) and (sample := _SAMPLE.search(piece)):
                encoding = _encoding(sample[0] + b"\n", name, languages)
                decoder = codecs.getincrementaldecoder(encoding)()
            text = decoder.decode(piece)
            line += text.count("\n")
            yield text
        decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        line += error.object[: error.start].count(b"\n")
        shown = encoding.removesuffix("-sig").upper()
        raise NamesakeError(f"{name}, line {line}: not {shown}. Save the file as UTF-8.") from None


def _encoding(sample: bytes, name: object, languages: Sequence[str]) -> str:
    import chardet  # Slow to import, and ASCII needs none of it.

    # With every code page to choose from, a few words of French can pass for Russian.
    page = next(filter(None, map(_code_page, languages)), _WESTERN)
    found = chardet.detect(
        sample, include_encodings=[*_UNICODE, page], no_match_encoding=page, compat_names=False
    )
    if found["encoding"] == page:
        log.warning(f"{name} is not Unicode. It is read in the Windows code page {page}.")
    return found["encoding"] or "utf-8"


def _code_page(language: str) -> str | None:
    return _CODE_PAGES.get(usual_script(language) or "") or _CODE_PAGES.get(base_language(language))
