"""Any program that translates stdin to stdout."""

import os
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from select import select
from typing import IO, cast

from namesake.backends.answers import Answers, digest
from namesake.backends.outside import Answer, OutsideBackend, Question, TextAttempt, always, is_number
from namesake.config.corpus import Languages
from namesake.config.system import Decoding, Masks
from namesake.errors import NamesakeError
from namesake.find.patterns import Patterns
from namesake.progress import relay_messages, track
from namesake.protect.interface import Attempt
from namesake.runtime.named_files import file_state, is_script, mentioned
from namesake.runtime.processes import cannot_start
from namesake.text.files import BLOCK_BYTES, decode_lines

WRITTEN = "the files that the command writes"


class CommandBackend(OutsideBackend):
    # Each batch starts the program, which may load a model.
    batch_scale = 50

    def __init__(
        self,
        command: Sequence[str],
        languages: Languages,
        masks: Masks | None,
        decoding: Decoding | None = None,
        cache: bool = False,
        timeout: float | None = None,
    ) -> None:
        """`timeout` is how many seconds the program may write nothing."""
        super().__init__(languages, masks, decoding)
        self._command, self._cache, self._timeout = command, cache, timeout
        self._answers = Answers([list(command), str(Path.cwd()), languages.both()], cache)

    def attempts(self, patterns: Patterns) -> Sequence[Attempt]:
        """Numbers as they are, which translates better; each spelling of masks; and last the bare text."""
        masked = self.masked_attempts()
        shows_numbers = self._masks and self._masks.show_numbers and self._masks.labels is None
        first = [replace(masked[0], shows=is_number)] if shows_numbers else []
        by_sentence = masked[0].masking._replace(split_above=0)
        return [*first, *masked, replace(masked[0], masking=by_sentence, shows=always)]

    def answer(self, questions: Sequence[Question], attempt: TextAttempt) -> list[Answer]:
        return [Answer(text) for text in self.ask([question.text for question in questions])]

    def ask(self, lines: Sequence[str]) -> list[str]:
        """An answer for each line. The program starts only for those that it has not answered before."""
        before = self._state()
        keys = self._keys(lines, before)
        known = self._answers.reuse(keys.values())
        answers = {line: known[key] for line, key in keys.items() if key in known}
        answers |= {line: line for line in keys if not line.strip()}
        missing = [line for line in keys if line not in answers]
        if missing:
            new = dict(zip(missing, self._run(missing, before), strict=True))
            keys = self._keys(missing, before)
            self._answers.put({keys[line]: text for line, text in new.items() if text.strip()})
            # A wrapper around a service often writes an empty line when a call fails.
            self._answers.put({keys[line]: text for line, text in new.items() if not text.strip()}, False)
            answers |= new
        return [answers[line] for line in lines]

    def _run(self, texts: list[str], before: dict[str, str]) -> list[str]:
        """What a failed run wrote may be shifted or end in an error message. So the next run over the same
        texts starts a little before its end, and takes the rest over only if the two agree there.
        """
        batch = digest(texts)
        (key,) = self._keys([batch], before).values()
        earlier = self._answers.get([key]).get(key, [])
        start = max(len(earlier) - 2, 0)
        answers: list[str] = []
        try:
            try:
                for answer in _answers(self._command, texts[start:], self._timeout):
                    answers.append(answer)
            finally:
                self._note_written_files(before)
        except BaseException:
            if not start or answers[:1] == [earlier[start]]:
                (key,) = self._keys([batch], before).values()
                self._answers.put({key: [*earlier[:start], *answers][: len(texts)]})
            raise
        if start and answers[0] != earlier[start]:
            return run_command(self._command, texts[:start], self._timeout) + answers
        return earlier[:start] + answers

    def _state(self) -> dict[str, str]:
        """Of all that can be seen to change the program's answers."""
        if not self._cache:
            return {}
        files, variables = mentioned(self._command)
        state = {f"${name}": value for name, value in variables.items()}
        for file in files:
            with suppress(OSError):
                state[str(file)] = file_state(file)
        return state

    def _keys(self, lines: Sequence[str], state: dict[str, str]) -> dict[str, str]:
        written = set(self._answers.get([WRITTEN]).get(WRITTEN, ()))
        program = digest({name: value for name, value in state.items() if name not in written})
        return {line: digest([program, line]) for line in lines}

    def _note_written_files(self, before: dict[str, str]) -> None:
        """A file that changes while the program runs, such as its log, is none of its inputs."""
        changed = {name for name, _ in self._state().items() - before.items()}
        self._answers.put({WRITTEN: [name for name in changed if not is_script(Path(name))]})


def run_command(command: Sequence[str], lines: Sequence[str], timeout: float | None = None) -> list[str]:
    """One run of the command for all the lines. It never sees a blank one, which many systems skip."""
    texts = [line for line in lines if line.strip()]
    answers = iter(list(_answers(command, texts, timeout)) if texts else [])
    return [next(answers) if line.strip() else line for line in lines]


def _answers(command: Sequence[str], texts: list[str], timeout: float | None) -> Iterator[str]:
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
    relay = threading.Thread(target=_relay, args=[process.stderr], daemon=True)
    relay.start()
    count = 0
    try:
        with cast(IO[bytes], process.stdout) as pipe:
            for answer in track(
                decode_lines(_lines(pipe, timeout), f"The output of {command[0]}"), command[0]
            ):
                if (count := count + 1) > len(texts) + 1000:
                    raise _miscounted(command, len(texts), "far more")
                yield answer
        process.wait(timeout)
    except (TimeoutError, subprocess.TimeoutExpired):
        raise NamesakeError(
            f"The command {command[0]} wrote nothing for {timeout:g} s. Check it, or raise the time-out."
        ) from None
    finally:
        process.kill()
        process.wait()
        # A server that the program left running may hold the pipe open.
        relay.join(1)
    if process.returncode:
        raise NamesakeError(f"The command {command[0]} ended with status {process.returncode}.")
    if count != len(texts):
        raise _miscounted(command, len(texts), f"{count:,}")


def _miscounted(command: Sequence[str], read: int, written: str) -> NamesakeError:
    return NamesakeError(
        f"The command {command[0]} read {read:,} lines and wrote {written}. "
        "It must write one for each, and send all else to stderr."
    )


def _lines(pipe: IO[bytes], timeout: float | None) -> Iterator[bytes]:
    unfinished = b""
    while select([pipe], [], [], timeout)[0]:
        if not (arrived := os.read(pipe.fileno(), BLOCK_BYTES)):
            yield from BytesIO(unfinished)
            return
        whole, feed, unfinished = (unfinished + arrived).rpartition(b"\n")
        yield from BytesIO(whole + feed)
    raise TimeoutError


def _relay(messages: IO[bytes]) -> None:
    with messages:
        relay_messages(messages)
