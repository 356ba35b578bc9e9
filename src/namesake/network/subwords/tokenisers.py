"""Cut a line into words, and lose no character."""

import logging
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise

import regex

from namesake.text.languages import base_language

WORD = regex.compile(r"[^\s\x1c-\x1f]+|[\s\x1c-\x1f]")

Tokenise = Callable[[str], Iterable[str]]


def tokeniser_for(language: str) -> Tokenise:
    """jieba for Chinese, and Moses for the rest. Both are slow to import, and most runs never need them."""
    if base_language(language) == "zh":
        import jieba

        jieba.setLogLevel(logging.WARNING)
        return jieba.cut
    from sacremoses import MosesTokenizer

    return partial(MosesTokenizer(lang=base_language(language)).tokenize, escape=False)


def words(text: str, tokenise: Tokenise) -> Iterator[tuple[str, str]]:
    """Each word, with the one space before it, if there is one.

    The tokeniser only chooses the cuts. What it would drop or rewrite stays as it is.
    """
    cuts = [0]
    for token in tokenise(text):
        if (start := text.find(token, cuts[-1])) >= 0:
            cuts += [start, start + len(token)]
    space = ""
    for start, end in pairwise([*cuts, len(text)]):
        for word in WORD.findall(text[start:end]):
            if word != " ":
                yield space, word
            elif space:
                yield "", space
            space = " " if word == " " else ""
    if space:
        yield "", space
