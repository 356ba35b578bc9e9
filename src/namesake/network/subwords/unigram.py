"""Subwords by sentencepiece's unigram model."""

import re
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import accumulate, pairwise
from pathlib import Path
from random import Random

from sentencepiece import SentencePieceProcessor, SentencePieceTrainer, set_random_generator_seed

from namesake.errors import NamesakeError
from namesake.text.files import read_lines

MODEL_FILE = "sentencepiece.model"
# Learning takes some 20 bytes of memory for each character, so more text than this is sampled.
MOST_CHARACTERS = 50_000_000
_WORD = re.compile(" [^ ]*|[^ ]+")


class SentencePiece:
    def __init__(self, folder: Path, language: str) -> None:
        self._processor = SentencePieceProcessor(model_proto=(folder / MODEL_FILE).read_bytes())

    @classmethod
    def learn(cls, texts: list[tuple[str, Path]], size: int, folder: Path) -> Iterable[str]:
        model = BytesIO()
        set_random_generator_seed(1)
        try:
            SentencePieceTrainer.train(
                sentence_iterator=(" " + line for line in _sample([path for _, path in texts])),
                model_writer=model,
                vocab_size=size,
                hard_vocab_limit=False,
                # With no normalising, a piece is as long as the text that it stands for.
                normalization_rule_name="identity",
                add_dummy_prefix=False,
                remove_extra_whitespaces=False,
                bos_id=-1,
                eos_id=-1,
                num_threads=1,
                minloglevel=2,
            )
        except (RuntimeError, ValueError) as error:
            reason = str(error).rpartition("] ")[2]
            raise NamesakeError(f"Cannot learn {size} subwords. Raise `subwords.size`. {reason}") from None
        (folder / MODEL_FILE).write_bytes(model.getvalue())
        processor = SentencePieceProcessor(model_proto=model.getvalue())
        return [processor.id_to_piece(index).replace("▁", " ") for index in range(1, len(processor))]

    def words(self, text: str) -> list[str]:
        """No piece has a space but at its start."""
        return (
            _WORD.findall(text) if "\n" in text else text.replace(" ", "\n ").removeprefix("\n").split("\n")
        )

    def cut(self, word: str) -> list[str]:
        pieces = self._processor.encode(word, out_type=str)
        if "▁" not in word:
            return [piece.replace("▁", " ") for piece in pieces]
        # Slices of the text, because a piece does not tell a space from a literal "▁".
        ends = accumulate(map(len, pieces), initial=0)
        return [word[start:end] for start, end in pairwise(ends)]


def _sample(paths: list[Path]) -> Iterator[str]:
    """sentencepiece's own sample differs from run to run, whatever its seed."""
    characters, chance = sum(len(line) + 1 for path in paths for line in read_lines(path)), Random(1)
    for path in paths:
        yield from (line for line in read_lines(path) if chance.random() * characters < MOST_CHARACTERS)
