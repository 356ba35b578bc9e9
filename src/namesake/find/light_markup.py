"""Markdown, reStructuredText, wiki links and BBCode: code is one span, and text stands between two marks."""

from collections.abc import Iterable, Iterator

import regex

from namesake.find.family import SPACED, Context, compiled, cover, matches
from namesake.find.labels import BLOCK_MARK, CODE, MARK_CLOSE, MARK_OPEN
from namesake.find.patterns import blank
from namesake.text.spans import Span

Pair = tuple[Span, Span]

ROLE = r":[A-Za-z][\w+.-]{0,30}+ (?::[\w+.-]{1,30}+){0,2} :"
# Sphinx's roles for what is shown to a reader, and translated.
_TEXT_ROLE = r":(?:guilabel|menuselection|term|abbr|dfn|emphasis|strong|sub|sup):"
# A backtick is also written for an apostrophe, and to open a quotation that `'` closes.
_BACKTICKS = rf"""(?<![{SPACED}`\\]) (?=[:`]) (?:
    (?P<open> (?:{ROLE})? ` ) [^`<>]++ (?<=\S\s) (?P<close> <[^`<>]++>` _{{0,2}}+ )
  | (?P<open> {_TEXT_ROLE} ` ) [^`]++ (?P<close> ` )
  | {ROLE} ` [^`]++ `
  | ``` (?: [^`] | `(?!``) )++ ```
  | `` (?: [^`'] | '(?!') | `(?!`) ){{1,500}}+ ``
  | ` (?!\s) [^`]++ (?<!\s) (?<!'\s\p{{P}}) ` (?!`) (?: __?(?!\w) )?
)"""
_DESTINATION = r"""\( (?: <[^<>\n]*+> | (?: \{\{[^{}]*+\}\} | [^\s()] | \([^\s()]*+\) )++ )
    (?: \ ++ (?: "[^"\n]*+" | '[^'\n]*+' ) )? \)"""
_BRACKET = rf"(?P<open> (?:(?<!\w)!)? \[ ) | (?P<close> \] (?: {_DESTINATION} | \[[\w-]++\] ) ) | \]"
_OTHER_LINKS = r"""(?=[\[<]) (?:
    (?P<open> \[\[ [^\[\]|]++ \| ) [^\[\]]++ (?P<close> \]\] )
  | (?P<open> <!\[CDATA\[ ) (?s: (?!<!\[|\]\]>) . )*+ (?P<close> \]\]> )
)"""
_BBCODE = r"\[ (/?) ([A-Za-z]{1,12}+) (?: =[^\[\]]*+ )? \]"
# Between spaced letters these are no marks: `Lehrer*innen`, `snake_case`, `2*3`, `f**k`.
_EMPHASIS = rf"""(?=[*_~]) (?:
    (?<![*~\\]) (?! (?<={SPACED}) \*++ {SPACED}{{1,2}}\b ) (?P<open> \*\*\*?+ | ~~ ) (?![\s*~])
    (?: (?!(?P=open)) . ){{1,1000}}+ (?<!\s) (?P<close> (?P=open) ) (?![*~])
  | (?<![{SPACED}*_\\/.]) (?P<open> \* | __?+ ) (?![\s*_.,)/]) [^*_\n]++ (?<![\s(/.]\.|[\s(/])
    (?P<close> (?P=open) ) (?![{SPACED}*_])
)"""
_HEADING = r"(?m) ^\ {0,3} \K (?: \#{2,6} (?=\ +\S) | \# (?=\ +[^\s\p{Ll}]) )"
_ROW = r"(?m) ^[\ \t]*+ \| .+ \| [\ \t\r]*+ $"
_BAR = r"(?<!\\) \|"


def code_and_links(line: str, spans: list[Span], context: Context) -> list[Span]:
    if "`" in line:
        found = list(compiled(_BACKTICKS).finditer(line))
        spans = cover(spans, (Span(*match.span(), CODE) for match in found if not _has_text(match)))
        spans = _with_pairs(spans, (_pair(match) for match in found if _has_text(match)))
    if "[" in line:
        if "](" in line or "][" in line:
            spans = _with_pairs(spans, _links(line, spans))
        if "]]" in line:
            spans = _with_pairs(spans, map(_pair, compiled(_OTHER_LINKS).finditer(line)))
        if "[/" in line:
            spans = _with_pairs(spans, _bbcode(line))
    return spans


def emphasis(line: str, spans: list[Span], context: Context) -> list[Span]:
    if "*" in line or "_" in line or "~~" in line:
        # The second pass finds one kind inside another.
        for _ in range(2):
            free = blank(line, spans)
            if sum(map(free.count, "*_~")) < 2:
                break
            found = compiled(_EMPHASIS).finditer(free)
            spans = _with_pairs(spans, [_pair(match) for match in found if not _is_dunder(match[0])])
    return spans


def block_marks(line: str, spans: list[Span], context: Context) -> list[Span]:
    if "#" not in line and "|" not in line:
        return spans
    free = blank(line, spans)
    bars = [
        Span(*bar.span(), BLOCK_MARK)
        for row in compiled(_ROW).finditer(free)
        for bar in compiled(_BAR).finditer(free, *row.span())
    ]
    return cover(spans, sorted(bars + matches(_HEADING, free, BLOCK_MARK)))


def mark_name(text: str) -> str:
    """The same for the two ends of a pair of marks."""
    if "`" in text:
        return "`"
    if bbcode := compiled(_BBCODE).fullmatch(text):
        return f"[{bbcode[2].lower()}]"
    return text if text[0] in "*_~" else "["


def _has_text(match: regex.Match[str]) -> bool:
    """Whether there is text to translate between marks. In `` `git add <file>` `` there is none."""
    return bool(match["open"]) and (match["open"] != "`" or match[0].endswith("_"))


def _is_dunder(text: str) -> bool:
    return text.startswith("__") and text.isascii() and text.strip("_").isalnum() and text.islower()


def _pair(match: regex.Match[str]) -> Pair:
    start, end = match.span("close")
    # The space before a target is a part of the mark: without it, the target is text.
    start -= match["close"].startswith("<") and match.string[start - 1] == " "
    return Span(*match.span("open"), MARK_OPEN), Span(start, end, MARK_CLOSE)


def _links(line: str, spans: list[Span]) -> Iterator[Pair]:
    free = blank(line, spans)
    opened = []
    for match in compiled(_BRACKET).finditer(line):
        if free[match.start()] != line[match.start()]:
            continue
        if match["open"]:
            opened.append(Span(*match.span(), MARK_OPEN))
        elif opened:
            opening = opened.pop()
            # `a[i][j]` is no link by reference, nor `[-a][-b]` in a usage line.
            indexes = match[0].startswith("][") and not _is_link_text(line, opening, match)
            if match["close"] and not indexes:
                yield opening, Span(*match.span(), MARK_CLOSE)


def _is_link_text(line: str, opening: Span, closing: regex.Match[str]) -> bool:
    before = line[opening.start - 1 : opening.start] or " "
    if line[closing.start() - 1] == ":" or line.startswith("[", closing.end()):
        return False
    return not (before.isalnum() or before == "]") and line[opening.end].isalpha() and closing[0][2] != "-"


def _bbcode(line: str) -> Iterator[Pair]:
    opened: dict[str, list[Span]] = {}
    for match in compiled(_BBCODE).finditer(line):
        waiting = opened.setdefault(match[2].lower(), [])
        if not match[1]:
            waiting.append(Span(*match.span(), MARK_OPEN))
        elif waiting:
            yield waiting.pop(), Span(*match.span(), MARK_CLOSE)


def _with_pairs(spans: list[Span], pairs: Iterable[Pair]) -> list[Span]:
    """Both marks of a pair are added, or neither."""
    pairs = list(pairs)
    if not pairs:
        return spans
    fitting = set(cover(spans, sorted(mark for pair in pairs for mark in pair)))
    return cover(spans, sorted(mark for pair in pairs if fitting.issuperset(pair) for mark in pair))
