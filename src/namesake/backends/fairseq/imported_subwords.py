"""The subwords of an imported model. Unlike ours they normalise text, and have an unknown token."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from io import StringIO
from pathlib import Path
from typing import NamedTuple

from sentencepiece import SentencePieceProcessor
from subword_nmt.apply_bpe import BPE

from namesake.network.subwords.bpe import CODES_FILE
from namesake.network.subwords.encoder import Encoded
from namesake.network.subwords.unigram import MODEL_FILE
from namesake.network.subwords.vocabulary import Vocabulary
from namesake.text.files import read_json
from namesake.text.languages import base_language
from namesake.text.spans import Marked

SYMBOLS_FILE = "symbols.json"
# Padding, end of sentence, fairseq's start of sentence, and the unknown token come before the dictionary.
UNKNOWN, FIRST_SYMBOL = 3, 4
FILLER = re.compile(r"madeupword\d{4}")
BYTE = re.compile(r"<0x([0-9A-F]{2})>")
# The search writes no control character.
NEVER_WRITTEN = b"\0"


class Symbols(NamedTuple):
    source: list[str]
    target: list[str]
    moses: bool
    lowercase: bool


class ImportedVocabulary(Vocabulary):
    """Of the target side. It has no masks."""

    def __init__(
        self, symbols: Sequence[str], sentencepiece: bool, detokenise: Callable[[list[str]], str]
    ) -> None:
        super().__init__([], [])
        spell = _spell_piece if sentencepiece else _spell_bpe
        written = [NEVER_WRITTEN if FILLER.fullmatch(symbol) else spell(symbol) for symbol in symbols]
        self.spellings = [b"", b"", NEVER_WRITTEN, spell("<unk>"), *written]
        self._detokenise = detokenise

    def decode(self, ids: Iterable[int]) -> Marked:
        text = b"".join(self.spellings[token] for token in ids).decode(errors="ignore")
        return Marked(self._detokenise(text.split()))


class ImportedEncoder:
    def __init__(self, folder: Path, source_language: str, target_language: str) -> None:
        symbols = Symbols(**read_json(folder / SYMBOLS_FILE))
        self._ids = {symbol: token for token, symbol in enumerate(symbols.source, FIRST_SYMBOL)}
        self._lowercase = symbols.lowercase
        self._tokenise: Callable[[str], list[str]] = str.split
        detokenise: Callable[[list[str]], str] = " ".join
        if symbols.moses:
            from sacremoses import MosesDetokenizer, MosesTokenizer  # Slow to import.

            # The dictionary shows which of the tokeniser's options its text was made with.
            self._tokenise = partial(
                MosesTokenizer(base_language(source_language)).tokenize,
                aggressive_dash_splits="@-@" in self._ids,
                escape=not {"&apos;", "&quot;", "&amp;"}.isdisjoint(self._ids),
            )
            detokenise = MosesDetokenizer(base_language(target_language)).detokenize
        self._split = splitter(folder)
        self.vocabulary = ImportedVocabulary(symbols.target, (folder / MODEL_FILE).exists(), detokenise)

    def encode(self, line: Marked) -> Encoded:
        text = " ".join(self._tokenise(line.text))
        pieces = self._split(text.lower() if self._lowercase else text)
        ids = [self._ids.get(piece, UNKNOWN) for piece in pieces]
        # Normalising loses the true offsets. Evenly spread ones are enough to cut a long line by.
        starts = (len(line.text) * place // len(ids) for place in range(len(ids)))
        return Encoded(ids, [(start, start + 1) for start in starts])


def splitter(folder: Path) -> Callable[[str], list[str]]:
    if (folder / MODEL_FILE).exists():
        return SentencePieceProcessor(model_proto=(folder / MODEL_FILE).read_bytes()).encode_as_pieces
    bpe = BPE(StringIO((folder / CODES_FILE).read_text(encoding="utf-8")))

    def split(text: str) -> list[str]:
        bpe.cache.clear()  # It has no bound of its own.
        return bpe.segment_tokens(text.split())

    return split


def _spell_piece(symbol: str) -> bytes:
    byte = BYTE.fullmatch(symbol)
    return bytes.fromhex(byte[1]) if byte else symbol.replace("▁", " ").encode()


def _spell_bpe(symbol: str) -> bytes:
    return (symbol.removesuffix("@@") if symbol.endswith("@@") else symbol + " ").encode()
