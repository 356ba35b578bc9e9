"""Handles, hashtags and the shortcodes of emoji."""

import re

from namesake.find.family import SPACED, Context, compiled, cover
from namesake.find.labels import HANDLE, HASHTAG, SHORTCODE
from namesake.text.spans import Span

_COLON_HINT = re.compile(r":[a-z0-9_+-]+:")
_WORD = rf"[{SPACED}_]"
_SOCIAL = rf"""(?=[@\#:]) (?<![{SPACED}_&%@\#]) (?:
    (?P<{HANDLE}> (?! \A @\w++ :\n ) @ (?=[0-9_]*+\p{{L}}) {_WORD}{{2,}}+ (?: [./@-] [a-z0-9_] {_WORD}*+ )*+ )
  | (?P<{HASHTAG}> \# (?=[0-9_]*+\p{{L}}) {_WORD}{{2,}}+ )
  | (?P<{SHORTCODE}> : (?: [+-]1 | 100 | (?=[0-9]*+[a-z]) [a-z0-9][a-z0-9_+-]*+ ) : (?![{SPACED}`]) )
)"""


def handles_and_hashtags(line: str, spans: list[Span], context: Context) -> list[Span]:
    if not ("@" in line or "#" in line or _COLON_HINT.search(line)):
        return spans
    return cover(spans, (Span(*m.span(), str(m.lastgroup)) for m in compiled(_SOCIAL).finditer(line)))
