"""From what a user says of an outside engine to its back end, with the guarantee."""

import shlex
import shutil
from collections.abc import Mapping, Sequence
from typing import Any

from namesake.backends.command import CommandBackend
from namesake.config.corpus import Languages
from namesake.config.endpoint import Endpoint
from namesake.config.loading import validate
from namesake.config.system import Masks
from namesake.errors import NamesakeError
from namesake.protect.interface import Backend
from namesake.text.languages import parse_languages

SHELL_OPERATORS = ("|", "||", "&&", "<", ">", ">>", "2>", "2>&1", "2>/dev/null")


def command_backend(
    command: str | Sequence[str], languages: str, cache: bool, timeout: float | None
) -> Backend:
    """A string is split into words as a shell would, but no shell runs."""
    words = _words(command) if isinstance(command, str) else list(map(str, command))
    if not words or not shutil.which(words[0]):
        # A variable that is set before the program may be a key.
        name = words[0].partition("=")[0] if words else ""
        raise NamesakeError(
            f"The command starts with {name!r}, which is no program that can be run. Give a program that is "
            "on PATH, or the path of an executable file."
        )
    if timeout is not None and not 0 < timeout < 1e9:
        raise NamesakeError(f"The time-out is {timeout:g}. Make it a number of seconds above 0.")
    return CommandBackend(words, _languages(languages), Masks(), cache=cache, timeout=timeout)


def endpoint_backend(settings: Mapping[str, Any], languages: str, cache: bool) -> Backend:
    """`settings` has the keys of `Endpoint`."""
    from namesake.backends.endpoint.backend import EndpointBackend  # `requests` is slow to import.

    return EndpointBackend(validate(Endpoint, settings), _languages(languages), Masks(), cache=cache)


def _words(command: str) -> list[str]:
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise NamesakeError(f"Cannot split the command into words: {str(error).lower()}.") from None
    for operator in SHELL_OPERATORS:
        # One that is quoted is an argument.
        if operator in words and not any(quote + operator in command for quote in "'\"\\"):
            raise NamesakeError(f"No shell reads the command, so `{operator}` cannot work. Use sh -c '...'.")
    return words


def _languages(pair: str) -> Languages:
    source, target = parse_languages(pair)
    if source == target:
        raise NamesakeError(f"The languages are {pair}. Give two different ones, as in en-de.")
    return Languages(source=source, target=target)
