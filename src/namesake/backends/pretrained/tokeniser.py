"""A converted model's subwords, and what text they would harm."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache, partial
from pathlib import Path

import regex

from namesake.backends.pretrained.model_info import ModelInfo
from namesake.text.files import read_json
from namesake.text.scripts import UNSPACED
from namesake.text.spans import MARK, Marked, Span

TOKENIZER_JSON, SOURCE_PIECES, TARGET_PIECES = "tokenizer.json", "source.spm", "target.spm"
SIDES = ("source", "target")
UNREADABLE = "UNREADABLE"
# A word of a script with spaces, or else one character as a reader sees it.
WORD_OR_SIGN = regex.compile(rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}]]+|(?=\S)\X", regex.V1)
# What a model may read in place of a sign that it lacks, with no loss of meaning.
LOOKALIKES = {
    sign: plain
    for signs, plain in (("‘’‚‹›ʼ", "'"), ("“”„«»", '"'), ("‐‑‒–—", "-"), ("\u00ad\u200b\u2060\ufeff", ""))
    for sign in signs
}
# Unicode's normalisation turns `m²` into `m2`, `™` into `TM`, and `1½` into eleven halves.
MEANINGFUL_FORMS = ("<super>", "<sub>", "<fraction>", "<circle>")
TOKENS_OF_A_MASK = 3
REMEMBERED_WORDS = 50_000


class Tokeniser:
    def __init__(self, folder: Path, info: ModelInfo) -> None:
        self._unknown, self._special = info.unknown, frozenset(info.special)
        read = _fast_tokenizer if (folder / TOKENIZER_JSON).exists() else _sentencepiece
        self.split, self.split_target, self._join = read(folder, info)
        # The network's own list decides: Marian's lacks some of the pieces that its SentencePiece makes.
        source, target = map(frozenset, read_vocabularies(folder))
        self._known, self.writable = source - self._special, target - self._special
        self.textless = (target & self._special) - {info.end}  # Language tags and the like.
        self._word_tokens = lru_cache(REMEMBERED_WORDS)(self.encode)
        self._is_safe = cache(self._judge)
        self._lookalikes = {ord(sign): plain for sign, plain in LOOKALIKES.items() if not self._is_safe(sign)}

    def encode(self, text: str) -> list[str]:
        """Text stays text: it cannot spell a special token."""
        return [token if token in self._known else self._unknown for token in self.split(text)]

    def decode(self, tokens: Sequence[str]) -> str:
        text = self._join([token for token in tokens if token not in self._special])
        return " ".join(text.splitlines()).strip()

    def simplified(self, text: str) -> str:
        """With plain quotation marks and dashes for those that the model lacks."""
        return text.translate(self._lookalikes)

    def harms(self, text: str) -> bool:
        """Whether some character would reach the model as unknown, or as another one."""
        return not all(map(self._is_safe, unicodedata.normalize("NFC", self.simplified(text))))

    def unreadable(self, text: str) -> Iterator[Span]:
        """The words and signs that would be harmed. Those that touch are one span."""
        if not self.harms(text):
            return
        start = end = 0
        for found in WORD_OR_SIGN.finditer(text):
            if self.harms(found[0]):
                if found.start() > end > start:
                    yield Span(start, end, UNREADABLE)
                start, end = start if found.start() == end else found.start(), found.end()
        if end > start:
            yield Span(start, end, UNREADABLE)

    def token_starts(self, text: Marked) -> list[int]:
        """A word's tokens are spread evenly over it, which is near enough to measure sentences by."""
        starts = []
        for word in regex.finditer(r"\S+", text.text):
            count = len(self._word_tokens(word[0])) + TOKENS_OF_A_MASK * word[0].count(MARK)
            starts += [word.start() + len(word[0]) * index // count for index in range(count)]
        return starts

    def _judge(self, character: str) -> bool:
        if character.isspace():
            return True
        tokens = self.encode(character)
        if unicodedata.decomposition(character).startswith(MEANINGFUL_FORMS):
            return character in "".join(tokens)
        return self._unknown not in tokens and bool("".join(tokens).strip("▁"))


def read_vocabularies(folder: Path) -> tuple[list[str], list[str]]:
    """The token of each row of the source's embeddings, and of the target's."""
    shared = folder / "shared_vocabulary.json"
    files = [shared] if shared.exists() else [folder / f"{side}_vocabulary.json" for side in SIDES]
    tokens = list(map(read_json, files))
    return tokens[0], tokens[-1]


# From source text to tokens, from target text to tokens, and back.
Subwords = tuple[Callable[[str], list[str]], Callable[[str], list[str]], Callable[[list[str]], str]]


def _fast_tokenizer(folder: Path, info: ModelInfo) -> Subwords:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_JSON))
    tokenizer.no_truncation()
    tokenizer.no_padding()

    def split(text: str) -> list[str]:
        return tokenizer.encode(text, add_special_tokens=False).tokens

    return split, split, tokenizer.decoder.decode


def _sentencepiece(folder: Path, info: ModelInfo) -> Subwords:
    from sentencepiece import SentencePieceProcessor

    source, target = (SentencePieceProcessor(str(folder / name)) for name in (SOURCE_PIECES, TARGET_PIECES))
    added = re.compile(f"({'|'.join(map(re.escape, sorted(info.added, key=len, reverse=True))) or '(?!)'})")

    def split(side: SentencePieceProcessor, text: str) -> list[str]:
        parts = enumerate(added.split(text))
        return [
            token for at, part in parts for token in ([part] if at % 2 else side.encode(part, out_type=str))
        ]

    def join(tokens: list[str]) -> str:
        # A piece that only the source side has is left as it is, with its word boundary.
        return target.decode_pieces(tokens).replace("▁", " ") if tokens else ""

    return partial(split, source), partial(split, target), join
