"""Any program that translates stdin to stdout."""

import subprocess
import tempfile
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import IO, cast

from namesake.backends.spelling import read_masks, spell_masks
from namesake.config.corpus import Languages
from namesake.config.system import Decoding, Masks
from namesake.errors import NamesakeError
from namesake.find.patterns import Patterns
from namesake.progress import log, relay_messages, track
from namesake.protect.interface import Attempt, Backend, Masking, Output, Sentence
from namesake.runtime.processes import cannot_start
from namesake.text.files import decode_lines
from namesake.text.spans import GLOSSARY_LABEL, Span


@dataclass(frozen=True, kw_only=True)
class _Spelt(Attempt):
    spelling: str


class CommandBackend(Backend):
    def __init__(
        self, command: Sequence[str], languages: Languages, masks: Masks, decoding: Decoding
    ) -> None:
        self._command, self._masks, self.languages, self.decoding = command, masks, languages, decoding

    def attempts(self, patterns: Patterns) -> Sequence[Attempt]:
        """Each spelling of masks, and last the bare text."""
        first, *others = self._masks.spellings
        # A mask is most often lost with its whole sentence, from a line that has several.
        by_sentence = Masking(self._hides, split_above=0)
        retries = [_Spelt(by_sentence, spelling=spelling) for spelling in others]
        return [
            _Spelt(Masking(self._hides), spelling=first),
            *retries,
            _Spelt(Masking(None, 0), spelling=first),
        ]

    def translate(self, sentences: Sequence[Sentence], attempt: Attempt) -> list[Output]:
        spelling, sources = cast(_Spelt, attempt).spelling, [sentence.source for sentence in sentences]
        how = f"masks spelt {spelling}" if attempt.masking.hides else "no masks"
        log.info(f"{self._command[0]}: {len(sources):,} sentences with {how}")
        answers = run_command(self._command, [spell_masks(source, spelling) for source in sources])
        return [read_masks(*pair, spelling) for pair in zip(answers, sources, strict=True)]

    def _hides(self, line: str, span: Span) -> bool:
        return self._masks.labels is None or span.label in (*self._masks.labels, GLOSSARY_LABEL)


def run_command(command: Sequence[str], lines: Sequence[str]) -> list[str]:
    """One run of the command for all the lines. It never sees a blank one, which many systems skip."""
    texts = [line for line in lines if line.strip()]
    answers = list(track(_answers(command, texts), command[0])) if texts else []
    if len(answers) != len(texts):
        raise NamesakeError(
            f"The command {command[0]} read {len(texts):,} lines and wrote {len(answers):,}. "
            "It must write one for each, and send all else to stderr."
        )
    remaining = iter(answers)
    return [next(remaining) if line.strip() else line for line in lines]


def _answers(command: Sequence[str], texts: list[str]) -> Iterator[str]:
    # A file as stdin, so that the command may read and write in any order.
    with tempfile.TemporaryFile() as questions:
        # Many programs would take these for the end of a line.
        questions.writelines(" ".join(text.splitlines()).encode() + b"\n" for text in texts)
        questions.seek(0)
        try:
            process = subprocess.Popen(
                command, stdin=questions, stdout=subprocess.PIPE, stderr=subprocess.PIPE
            )
        except OSError as error:
            raise cannot_start("command", command, error) from None
    relay = threading.Thread(target=relay_messages, args=[process.stderr])
    relay.start()
    with process:
        try:
            yield from decode_lines(cast(IO[bytes], process.stdout), f"The output of {command[0]}")
        except BaseException:
            process.kill()
            raise
        relay.join()
    if process.returncode:
        raise NamesakeError(f"The command {command[0]} ended with status {process.returncode}.")
