"""Help text, where words stand for what a user types: `FILE.po`, `--option`, `{script}`."""

import re

_USAGE = re.compile(r"(?i)\s*usage: ")
_CAPITALS = re.compile(r"(?<![A-Za-z])[A-Z]{4,}(?![A-Za-z])")
_ANY_NAME = (
    "FILE",
    "FILENAME",
    "NAME",
    "PATH",
    "INPUT",
    "OUTPUT",
    "PREFIX",
    "DIRECTORY",
    "REGEXP",
    "PATTERN",
)
_ANY_OPTION = ("--option", "--options", ":option", ":options")
# The name that a program gives a user's new file.
_NEW_FILE = re.compile(r"(?:Untitled|Unnamed|[Tt]ext|Title|Document|Image|Track|Output)\.\w+")
_FILE_TYPE = re.compile(r" (?:files?|formats?|images?|archives?)\b")
_ABOUT_ESCAPES = re.compile(r"(?i:escape|newline|carriage return|backslash)|\b(?:CR|LF|NUL|nul)\b")


def is_printf_usage(source: str) -> bool:
    """Its braces enclose choices, and no fields."""
    return bool(_USAGE.match(source)) and "%s" in source


def stands_for_any(text: str, source: str) -> bool:
    """Whether an option or a path holds a word for a value. A usage line's file names are such words."""
    if (
        text in _ANY_OPTION
        or _NEW_FILE.fullmatch(text)
        or (_USAGE.match(source) and re.fullmatch(r"\w+\.\w+", text))
    ):
        return True
    words = _CAPITALS.findall(text.partition("=")[0])
    return any(word in _ANY_NAME or re.search(rf"[ =]{word}(?![\w.-])", source) for word in words)


def is_file_type(text: str, source: str, end: int) -> bool:
    """As `.po` is in `a .po file`."""
    return bool(re.fullmatch(r"\.\w+", text) and _FILE_TYPE.match(source, end))


def explains_escape(text: str, source: str) -> bool:
    """Whether an added `\\n` or its like shows a character that the source names."""
    return len(text) == 2 and text[0] == "\\" and bool(_ABOUT_ESCAPES.search(source))
