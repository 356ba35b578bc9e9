"""Text to ids and back, with character offsets.

A splitter only chooses where to cut. Its pieces, each with the space before it, join to the very text that
went in, so there is no detokeniser and no unknown token.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Protocol

from namesake.network.subwords.bpe import Bpe, MosesBpe
from namesake.network.subwords.unigram import SentencePiece


class Splitter(Protocol):
    def __init__(self, folder: Path, language: str) -> None: ...

    @classmethod
    def learn(cls, texts: list[tuple[str, Path]], size: int, folder: Path) -> Iterable[str]:
        """Learn from (language, file) pairs, save the model in `folder`, and return its pieces."""

    def words(self, text: str) -> list[str]:
        """The stretches that are cut each by itself, with the space before them."""

    def cut(self, word: str) -> list[str]: ...


SPLITTERS: dict[str, type[Splitter]] = {"sentencepiece": SentencePiece, "moses-bpe": MosesBpe, "bpe": Bpe}
