"""Accelerators: the mark before the letter that picks a menu item, as in `&Print`, `_Save` and `印刷(&P)`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# Qt's and Windows', and GTK's.
MARKERS = "&_"
# Only a label has an accelerator, and a label is short.
_LONGEST_LABEL = 100

# The first choices use up what holds a marker for another reason: an escaped one, a character reference,
# a tag, a field, code in backticks, an address and a query.
_MARK = re.compile(
    r"""&& | __+\w* | &\#?\w{2,31}; | <[^<>]{1,200}> | \{[^{}]{1,200}\} | %\(\w{1,200}\) | `[^`]{1,200}`
    | (?:://|www\.|[=@$]) [!-;=?-~]+
    | (?P<appended> [ ]?[(（] [&_][^\W_] [)）] ) | (?P<inline> [&_] (?=[^\W_]) )""",
    re.VERBOSE,
)
_WORD_BEFORE = re.compile(r"[\w&]*\Z")
_WORD_AFTER = re.compile(r"[\w&]*(?:[./(]\w|[=@])?")


class Accelerator(NamedTuple):
    """Without the characters from `start` to `end`, the text is plain. `key` is the letter to press."""

    start: int
    end: int
    marker: str
    key: str

    @property
    def is_appended(self) -> bool:
        """Whether it stands in brackets after the text, as in Chinese, Japanese and Korean."""
        return self.end - self.start > 1

    def removed_from(self, text: str) -> str:
        return text[: self.start] + text[self.end :]


def find_accelerator(text: str) -> Accelerator | None:
    """The accelerator of a label. `R&D`, `user_id`, `_emphasis_` and `&amp;` have none."""
    if len(text) > _LONGEST_LABEL or ("&" not in text and "_" not in text):
        return None
    found = [mark for mark in marks(text) if mark.is_appended or _is_in_plain_word(text, mark)]
    return found[0] if len(found) == 1 else None


def marks(text: str) -> Iterator[Accelerator]:
    """All that a toolkit would take for an accelerator, given that the text is a label."""
    for found in _MARK.finditer(text):
        if found["appended"]:
            yield Accelerator(*found.span(), found[0][-3], found[0][-2])
        elif found["inline"]:
            yield Accelerator(*found.span(), found[0], text[found.end()])


def _is_in_plain_word(text: str, mark: Accelerator) -> bool:
    before = _WORD_BEFORE.findall(text, 0, mark.start)[0]
    after = _WORD_AFTER.findall(text, mark.end)[0]
    if not (before + after).isalnum() or text[: mark.start - len(before)].endswith(
        ("/", "\\", ".", "%", ":")
    ):
        return False
    if mark.marker == "&":
        return not before or not after[0].isupper() or (before.isupper() and len(before + after) > 4)
    # `_emphasis of some words_` ends with a second one.
    if re.search(r"_(?!\w)", text):
        return False
    if not before:
        # A name in code, as in `The key _id is missing`, is in lower case and stands in a sentence.
        return not after.islower() or (len(text.split()) <= 4 and not text.endswith("."))
    # Inside a word, it may join the words of a name in code, as in `user_id` and `Merge_citations`.
    if before.istitle():
        return after.islower() and min(len(before), len(after)) < 4
    return after.islower() and len(before) == 1 and mark.start > 1
