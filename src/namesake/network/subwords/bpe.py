"""Subwords by a tokeniser, then subword-nmt's byte-pair encoding."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import redirect_stderr
from functools import partial
from io import StringIO
from itertools import accumulate, pairwise
from pathlib import Path

import regex
from subword_nmt.apply_bpe import BPE
from subword_nmt.learn_bpe import learn_bpe

from namesake.errors import NamesakeError
from namesake.progress import log, track
from namesake.text.files import read_lines
from namesake.text.languages import base_language

CODES_FILE = "bpe.codes"
# Of distinct words. Learning takes memory in proportion, and in Japanese a word is a whole clause.
MOST_CHARACTERS = 3_000_000
WORD = regex.compile(r"[^\s\x1c-\x1f]+|[\s\x1c-\x1f]")

Tokenise = Callable[[str], Iterable[str]]


class Bpe:
    """For text that is tokenised already: words end at spaces only."""

    @staticmethod
    def tokeniser(language: str) -> Tokenise:
        return str.split

    def __init__(self, folder: Path, language: str) -> None:
        self._tokenise = self.tokeniser(language)
        self._bpe = BPE(StringIO((folder / CODES_FILE).read_text(encoding="utf-8")), separator="")

    @classmethod
    def learn(cls, texts: list[tuple[str, Path]], size: int, folder: Path) -> Iterable[str]:
        spaced: Counter[tuple[str, str]] = Counter()
        for language, path in texts:
            tokenise = cls.tokeniser(language)
            for line in track(read_lines(path), f"tokenise {language}"):
                spaced.update(words(" " + line, tokenise))
        counts: Counter[str] = Counter()
        for (_, word), count in spaced.items():
            if not word.isspace():
                counts[word] += count
        if not any(len(word) > 1 and count > 1 for word, count in counts.items()):
            raise NamesakeError("Cannot learn subwords: no word of the training data repeats. Add data.")
        counts = _most_frequent(counts)
        log.info(f"Learning {size:,} merges from {len(counts):,} words")
        # subword-nmt draws a progress bar that would fill the log.
        with (folder / CODES_FILE).open("w", encoding="utf-8") as codes, redirect_stderr(StringIO()):
            learn_bpe([f"{word} {count}" for word, count in counts.items()], codes, size, is_dict=True)
        splitter = cls(folder, texts[0][0])
        return sorted({piece for space, word in spaced for piece in splitter.cut(space + word)})

    def words(self, text: str) -> list[str]:
        return [space + word for space, word in words(text, self._tokenise)]

    def cut(self, word: str) -> list[str]:
        space, word = (" ", word[1:]) if word.startswith(" ") and len(word) > 1 else ("", word)
        if len(word) == 1 or "</w>" in word:
            return [space + word]
        ends = accumulate(map(len, self._bpe.segment_tokens([word])), initial=0)
        self._bpe.cache.clear()  # It has no bound of its own.
        first, *rest = (word[start:end] for start, end in pairwise(ends))
        return [space + first, *rest]


class MosesBpe(Bpe):
    @staticmethod
    def tokeniser(language: str) -> Tokenise:
        """jieba for Chinese, and Moses for the rest. Both are slow to import, and seldom needed."""
        if base_language(language) == "zh":
            import jieba

            jieba.setLogLevel(logging.WARNING)
            return jieba.cut
        from sacremoses import MosesTokenizer

        return partial(MosesTokenizer(lang=base_language(language)).tokenize, escape=False)


def _most_frequent(counts: Counter[str]) -> Counter[str]:
    totals = accumulate(len(word) for word, _ in counts.most_common())
    return Counter(dict(counts.most_common(sum(total <= MOST_CHARACTERS for total in totals))))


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
