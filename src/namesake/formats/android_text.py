"""The text of an Android string: its escapes, quotes, whitespace and markup, as aapt2 reads them."""

import re
from collections.abc import Mapping
from html import unescape
from xml.parsers import expat
from xml.sax.saxutils import escape

from namesake.formats.units import Held, Rejected
from namesake.formats.xml_places import MARKUP

_CDATA = "<![CDATA["
_PROTECTED = r"<xliff:g\b[^<>]*+(?<!/)>(?P<held>[^<]*+)</xliff:g\s*+>"
_PIECE = re.compile(rf"{_PROTECTED}|{MARKUP.pattern}|(?P<plain>[^<]++)", re.DOTALL)
_PLACEHOLDER = re.compile(r"%[-+#,(\d$.]*+[tT]?[A-Za-z]|\{\w++\}|\^\d")
_SYNTAX = re.compile(r'(?:\\u[0-9a-fA-F]{4})++|\\.|"|[ \t\r\n]++', re.DOTALL)
_ESCAPES = {"\n": r"\n", "\t": r"\t", "\\": r"\\", "'": r"\'", '"': r"\"", "@": r"\@", "?": r"\?"}
_TO_ESCAPE = re.compile(r"""[\x00-\x1f\\'"]|(?<= ) """)


def read_text(spelt: str) -> tuple[str, dict[str, Held], dict[str, str]]:
    """The text, what its `<x1/>` tags hold, and the spellings that `spelt_text` needs.

    What an `<xliff:g>` protects reads as such a tag, unless it is a placeholder.
    """
    pieces: list[str] = []
    tags: dict[str, Held] = {}
    spellings, is_quoted = {}, False

    def undone(found: re.Match[str]) -> str:
        nonlocal is_quoted
        if found[0] == '"':
            is_quoted = not is_quoted
            return ""
        if found[0][0] != "\\":
            # A null stands for a space that goes if it is at an end.
            return found[0] if is_quoted else "\0"
        if len(found[0]) > 2:
            return bytes.fromhex(found[0].replace("\\u", "")).decode("utf-16-be", errors="replace")
        return {"n": "\n", "t": "\t"}.get(found[0][1], found[0][1])

    for piece in _PIECE.finditer(spelt):
        if piece["name"]:
            pieces.append(piece[0])
            spellings[f"<{piece['name']}"] = ""
        elif piece["held"] is not None:
            held = _SYNTAX.sub(undone, unescape(piece["held"])).replace("\0", " ")
            pieces.append(held if _PLACEHOLDER.fullmatch(held) else f"<x{len(tags) + 1}/>")
            spellings[pieces[-1]] = piece[0]
            if pieces[-1] != held:
                tags[pieces[-1]] = Held(held, False)
        else:
            pieces.append(_SYNTAX.sub(undone, piece["data"] or unescape(piece["plain"] or "")))
    if spelt.lstrip().startswith(_CDATA) and not spellings:
        spellings[_CDATA] = ""
    return re.sub("\0+", " ", "".join(pieces).strip("\0")), tags, spellings


def spelt_text(text: str, spellings: Mapping[str, str]) -> str:
    """Tags stay elements only if the source has such elements. Else they are text, as `&lt;b>` is."""
    if _CDATA in spellings and "]]>" not in text:
        return f"{_CDATA}{_with_ends_kept(_escaped(text))}]]>"
    own = "".join(f"{re.escape(name)}|" for name, spelling in spellings.items() if spelling)
    pieces, position = [], 0
    for found in re.finditer(rf"{own}</?(?P<name>[\w:.-]++)[^<>]*+>", text):
        if spellings.get(found[0]) or f"<{found['name']}" in spellings:
            pieces += [escape(_escaped(text[position : found.start()])), spellings.get(found[0]) or found[0]]
            position = found.end()
    spelt = _with_ends_kept("".join([*pieces, escape(_escaped(text[position:]))]))
    try:
        expat.ParserCreate().Parse(f"<string>{spelt}</string>", True)
    except expat.ExpatError:
        raise Rejected("its tags would not be well-formed") from None
    return spelt


def _escaped(text: str) -> str:
    return _TO_ESCAPE.sub(lambda found: _escape(found[0]), text)


def _with_ends_kept(spelt: str) -> str:
    return re.sub(r"\A[ @?]| \Z", lambda found: _escape(found[0]), spelt)


def _escape(character: str) -> str:
    return _ESCAPES.get(character) or f"\\u{ord(character):04x}"
