"""Help text, where words stand for what a user types: `FILE.po`, `--option`, `{script}`."""

import re

_USAGE = re.compile(r"(?i)\s*usage: ")
# A usage line, a table's indented row, or an indented paragraph.
_HELP = re.compile(
    r"(?im)\A\s*usage:|^[ \t]{1,8}\S[^\n]{0,60}?\S(?:  |\t)|\n(?: {4}|\t)\w|\[(?:options?|-\w+)\]"
)
_CAPITALS = re.compile(r"(?<![A-Za-z])[A-Z]{4,}(?![A-Za-z])")
_ANY_NAME = re.compile(r"(?i)file|filename|name|path|input|output|prefix|directory|device|regexp|pattern")
_ANY_OPTION = ("--option", "--options", ":option", ":options")
# Help text talks about these, and no program fills them in.
_DESCRIBED = re.compile(r"\$[A-Za-z]+|\{[A-Z]+\}|\\.|\[\[.*|[@:]\w+:?|\w[\w-]*\.\w+")
# The name that a program gives a user's new file.
_NEW_FILE = re.compile(r"(?:Untitled|Unnamed|[Tt]ext|Title|Document|Image|Track|Output)\.\w+")
_ABOUT_ESCAPES = re.compile(r"(?i:escape|newline|carriage return|backslash)|\b(?:CR|LF|NUL|nul)\b")


def is_printf_usage(source: str) -> bool:
    """Its braces enclose choices, and no fields."""
    return bool(_USAGE.match(source)) and "%s" in source


def stands_for_any(text: str, source: str) -> bool:
    """Whether a span holds a word for a value, or is what help text describes."""
    if text in _ANY_OPTION or _NEW_FILE.fullmatch(text) or (text == "-N" and "+N" in source):
        return True
    if _HELP.search(source) and (
        _DESCRIBED.fullmatch(text) or any(map(_ANY_NAME.fullmatch, text.split("/")))
    ):
        return True
    words = _CAPITALS.findall(text.partition("=")[0]) if text[0] not in "{$%@_*[" else []
    return any(_ANY_NAME.fullmatch(word) or re.search(rf"[ =]{word}(?![\w.-])", source) for word in words)


def explains_escape(text: str, source: str) -> bool:
    """Whether an added `\\n` or its like shows a character that the source names."""
    return len(text) == 2 and text[0] == "\\" and bool(_ABOUT_ESCAPES.search(source))
