"""Other programs: run to their end, or kept alive between questions with one line of JSON for each.

A `name` completes "The ...", as "tagger 'spacy'" does.
"""

import json
import os
import subprocess
import tempfile
import threading
import weakref
from collections.abc import Mapping, Sequence
from contextlib import suppress
from subprocess import PIPE, Popen
from typing import IO, Any, cast

from namesake.errors import NamesakeError

THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")
SECONDS_TO_EXIT = 5
CHARACTERS_SHOWN = 200
LINES_OF_OUTPUT_SHOWN = 12


def variables_for(threads: int | None) -> dict[str, str]:
    return {**os.environ, **(dict.fromkeys(THREAD_VARIABLES, str(threads)) if threads else {})}


def last_lines(output: bytes) -> str:
    lines = output.decode(errors="replace").strip().splitlines()[-LINES_OF_OUTPUT_SHOWN:]
    return "".join(f"\n  {line}" for line in lines)


def cannot_start(name: str, command: Sequence[str], error: OSError) -> NamesakeError:
    return NamesakeError(
        f"Cannot start the {name}: {command[0]}: {error.strerror}. "
        "Give the program and each of its arguments as one item of a list."
    )


def run_to_end(
    name: str, command: Sequence[str], given: bytes = b"", variables: Mapping[str, str] | None = None
) -> bytes:
    try:
        done = subprocess.run(command, input=given, capture_output=True, env=variables)
    except OSError as error:
        raise cannot_start(name, command, error) from None
    if done.returncode:
        raise NamesakeError(f"The {name} ended with status {done.returncode}.{last_lines(done.stderr)}")
    return done.stdout


def parse_answer(name: str, answer: bytes) -> Any:
    try:
        return json.loads(answer)
    except ValueError:
        shown = answer.decode(errors="replace").strip()[:CHARACTERS_SHOWN]
        raise NamesakeError(
            f"The {name} wrote a line that is not JSON: {shown!r}. It must write one line of JSON "
            "for each line that it reads, and send all else to stderr."
        ) from None


class Process:
    """Starts at the first question, and again at the first one after a failure."""

    def __init__(self, name: str, command: Sequence[str], variables: Mapping[str, str]) -> None:
        self.name, self.command, self.variables = name, command, variables
        self.running: Popen[bytes] | None = None
        self._turn = threading.Lock()

    def ask(self, question: str) -> Any:
        with self._turn:
            try:
                return parse_answer(self.name, self._exchange(question))
            except BaseException:
                # An answer may be under way, and would be taken for that of the next question.
                self.stop()
                raise

    def stop(self) -> None:
        if self.running:
            self._finalizer()
            self.running = None

    def _exchange(self, question: str) -> bytes:
        running = self.running or self._start()
        questions, answers = cast(IO[bytes], running.stdin), cast(IO[bytes], running.stdout)
        with suppress(BrokenPipeError):
            questions.write(question.encode() + b"\n")
            questions.flush()
        if answer := answers.readline():
            return answer
        status = _end(running)
        self._messages.seek(0)
        raise NamesakeError(
            f"The {self.name} ended with status {status} before it had answered."
            f"{last_lines(self._messages.read())}"
        )

    def _start(self) -> Popen[bytes]:
        # A file, because a pipe that nobody reads would fill up and block the process.
        self._messages = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            self.running = Popen(
                self.command, stdin=PIPE, stdout=PIPE, stderr=self._messages, env=self.variables
            )
        except OSError as error:
            self._messages.close()
            raise cannot_start(self.name, self.command, error) from None
        self._finalizer = weakref.finalize(self, _release, self.running, self._messages)
        return self.running


def _end(running: Popen[bytes]) -> int:
    for pipe in (running.stdin, running.stdout):
        with suppress(BrokenPipeError):
            cast(IO[bytes], pipe).close()
    try:
        return running.wait(SECONDS_TO_EXIT)
    except subprocess.TimeoutExpired:
        running.kill()
        return running.wait()


def _release(running: Popen[bytes], messages: IO[bytes]) -> None:
    _end(running)
    messages.close()
