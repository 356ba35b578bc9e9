"""Spellings that a program reads alike, such as `<br>` and `<BR />`, or `{{x}}` and `{{ x }}`."""

import html
import re
from collections.abc import Callable, Hashable, Sequence

from namesake.find.structure import VOID_TAGS
from namesake.find.tags import HTML_TAGS, SHOWN_ATTRIBUTES
from namesake.text.spans import Span

_TAG = re.compile(r"<(/?[\w:-]+)(.*?)(/?)>", re.DOTALL)
_ATTRIBUTE = re.compile(r"""([\w:@.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))|\S+""")
_BUTTON = re.compile(r"""\btype=["']?(?:submit|button|reset)\b""")
_PADDED = re.compile(r"\{\{\s*(.*?)\s*\}\}|\{\s*(\$[\w.-]+)\s*\}", re.DOTALL)
# A translator gives a Fluent term the arguments that the language needs, such as its case.
_FLUENT_TERM = re.compile(r"\{\s*(-[\w.-]+)\s*(?:\(.*\))?\s*\}")
_HOST = re.compile(r"(?i)^(?:https?://[a-z0-9.-]+|[a-z0-9.-]+\.(?:com|org|net|eu|de|io))(?=[/:?#]|$)")
_ROOT = re.compile(r"^(https?://[^/?#]+)/$")
_LINK_TITLE = re.compile(r"""(\]\(\S+) +(?:".*"|'.*')\)""")

Find = Callable[[str], Sequence[Span]]


def plain_spelling(text: str, find: Find) -> Hashable:
    """The same for two spans that a program reads alike. Of text that is shown, only its spans count."""
    if "…" in text:
        text = re.sub(" ?…", "...", text)
    if text[0] == "<" and text.count("<") == 1 and (tag := _TAG.fullmatch(text)):
        name = tag[1].lower() if tag[1].lower().lstrip("/") in HTML_TAGS else tag[1]
        shown = SHOWN_ATTRIBUTES | {"value"} if _BUTTON.search(tag[2]) else SHOWN_ATTRIBUTES
        found = (_attribute(match, shown, find) for match in _ATTRIBUTE.finditer(tag[2]))
        # HTML's attributes have no case, and old text writes them in capitals.
        is_html = name.lstrip("/") in HTML_TAGS
        attributes = sorted(
            (key.lower() if is_html and key.isupper() and rest else key, *rest) for key, *rest in found
        )
        return name, name not in VOID_TAGS and tag[3], *attributes
    if text[0] == "{" and (field := _FLUENT_TERM.fullmatch(text) or _PADDED.fullmatch(text)):
        return "{", field[field.lastindex or 0]
    if text[0] == "&" and (character := html.unescape(text)) != text:
        return "&", character
    if text[0] == "]" and (link := _LINK_TITLE.fullmatch(text)):
        return f"{link[1]})"
    # Neither the scheme nor the host of a URL has case.
    return _HOST.sub(lambda host: host[0].lower(), text, count=1) if text[0].isalpha() else text


def _attribute(match: re.Match[str], shown: frozenset[str], find: Find) -> tuple[str, ...]:
    if not match[1]:
        return (match[0],)
    name, value = match[1], match[match.lastindex or 0]
    if name.lower() not in shown:
        return name, _ROOT.sub(r"\1", value.strip() if name == "style" else value)
    kept = (span for span in find(value) if span.label in ("PLACEHOLDER", "URL", "EMAIL"))
    return name, *sorted(span.text(value) for span in kept)
