"""Translations that Namesake did not make: finished files, or the output of a command."""

import subprocess
import tempfile
import threading
from collections.abc import Iterator, Sequence
from typing import IO, cast

from namesake.errors import NamesakeError
from namesake.progress import relay_messages, track
from namesake.runtime.processes import cannot_start
from namesake.text.files import decode_lines, read_parallel, write_lines


def copy_translations(source: str, given: str, output: str) -> None:
    write_lines(output, (translation for _, translation in read_parallel(source, given)))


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
