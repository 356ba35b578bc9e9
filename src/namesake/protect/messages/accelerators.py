"""A label is translated without its accelerator, and gets one back."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

import regex

from namesake.check.variants import Piece
from namesake.find.accelerators import Accelerator, find_accelerator, marks
from namesake.find.casing import is_word
from namesake.find.patterns import blank
from namesake.protect.messages.expansion import Expansion, Line, Setting, copied, part_of
from namesake.text.languages import base_language
from namesake.text.scripts import ATTACHING

# Their text is typed through an input method, so a Latin key follows the label: `保存(&S)`.
_APPENDING = ("zh", "ja", "ko", "yue")
_KEY = regex.compile(rf"[[\p{{L}}]--[{ATTACHING}]]", regex.V1)
_CLOSING = regex.compile(r"(?r)[\s.…:：?？!！。]*\Z")
_SPLIT_WORD = regex.compile(r"(?<![\w/\\.])(\p{Lu}\p{Ll}*)_(\p{Ll}+)(?![\w/(]|\.\w)")
_LONE_AMPERSAND = re.compile(r"(?<!&)&(?!&|#?\w+;)")
_MOST_WORDS = 4


def without_accelerator(line: Line, setting: Setting) -> Expansion | None:
    text = line.text
    if "&" not in text and "_" not in text:
        return None
    if not (found := find_accelerator(text)):
        if not (found := _inside_long_word(text, setting.source)):
            return None
    elif any(span.start <= found.start < span.end for span in setting.spans(line)):
        return None
    pieces = [*_plain(line, 0, found.start), *_plain(line, found.end, len(text))]

    def join(texts: Sequence[str]) -> str:
        (label,) = texts
        free = blank(label, setting.spans_in_translation(label, line))
        # The toolkit would take the translation's own `&` for the accelerator.
        if found.marker == "&" and not _LONE_AMPERSAND.search(found.removed_from(text)):
            for sign in reversed(list(_LONE_AMPERSAND.finditer(free))):
                label, free = (one[: sign.start()] + "&" + one[sign.start() :] for one in (label, free))
        return _marked(label, free, found, text, setting.target)

    return Expansion([part_of(line, pieces)], join)


def _inside_long_word(text: str, language: str) -> Accelerator | None:
    """`Bear_beiten` looks like a name in code, but is one word and not two."""
    word = _SPLIT_WORD.search(text) if text.count("_") == 1 and len(text.split()) <= _MOST_WORDS else None
    if not word or not is_word(word[1] + word[2], language):
        return None
    if is_word(word[1], language) and is_word(word[2], language):
        return None
    return Accelerator(word.end(1), word.start(2), "_", word[2][0])


def _plain(line: Line, start: int, end: int) -> Iterator[Piece]:
    """`&&` shows one ampersand."""
    while (place := line.text.find(" && ", start, end)) >= 0:
        yield from (copied(line, start, place + 1), Piece("&", place + 1, place + 3))
        start = place + 3
    yield copied(line, start, end)


def _marked(label: str, free: str, old: Accelerator, source: str, language: str) -> str:
    """The source's key is kept if the label has it, as no other entry of the menu has that one."""
    letters = [found.start() for found in _KEY.finditer(free)]
    if letters and base_language(language) not in _APPENDING:

        def rank(place: int) -> tuple[bool, ...]:
            is_initial = not free[place - 1 : place].isalpha()
            return label[place].casefold() != old.key.casefold(), not is_initial, not label[place].isascii()

        for place in sorted(letters, key=rank):
            marked = label[:place] + old.marker + label[place:]
            # `R&D;` would be a character reference.
            if any(mark.start == place for mark in marks(marked)):
                return marked
    latin = re.search("[A-Za-z0-9]", unicodedata.normalize("NFKD", old.key + source))
    closing = _CLOSING.search(label)
    assert closing
    return f"{label[: closing.start()]}({old.marker}{(latin[0] if latin else old.key).upper()}){closing[0]}"
