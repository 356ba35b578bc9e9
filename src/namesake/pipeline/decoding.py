"""Translating as steps of the workflow. Each set gets its text, and a record of what became of its masks."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from namesake.backends.command import CommandBackend, run_command
from namesake.config.corpus import Languages
from namesake.config.kinds import CommandSystem, EndpointSystem, OutsideSystem
from namesake.config.system import Decoding
from namesake.find.finder import Finder
from namesake.find.glossary import Entry
from namesake.progress import log, track
from namesake.protect.interface import Backend, Given
from namesake.protect.loop import ProtectionLoop
from namesake.protect.translation import Translation
from namesake.text import files


def decode_shard(model: str, shard: files.Shard, output: str, threads: int, given: str | None = None) -> None:
    from namesake.translator import Translator

    # torch and CTranslate2 both read it. Neither is loaded before the model is.
    os.environ["OMP_NUM_THREADS"] = str(threads)
    name, first_line = str(shard.path), shard.start + 1
    own = _read_given(given)[shard.start : shard.end]
    translations = Translator.load(model, trust_command=True).stream(shard, name, first_line, given=own)
    files.write_records(output, _records(track(translations, f"decode {name}"), name, first_line))


def join_shards(shards: Iterable[str], text: str, record: str) -> None:
    _write(chain.from_iterable(map(files.read_records, shards)), text, record)


def translate_outside(
    system: OutsideSystem,
    languages: Languages,
    finder: Finder,
    source: str,
    text: str,
    record: str,
    given: str | None = None,
) -> None:
    """With `masks`, the engine has the guarantee. With none, it gets the lines as they are, and one try."""
    lines, masks = list(files.read_lines(source)), system.masks
    decoding = Decoding(guarantee=masks is not None, localise_numbers=system.decoding.localise_numbers)
    backend: Backend
    if isinstance(system, EndpointSystem):
        from namesake.backends.endpoint.backend import EndpointBackend  # `requests` is slow to import.

        backend = EndpointBackend(system.endpoint, languages, masks, decoding, system.cache is not False)
    else:
        assert isinstance(system, CommandSystem)
        backend = CommandBackend(system.command, languages, masks, decoding, bool(system.cache))
        if masks is None:
            # A command may use the lines around one as context, so only the cache leaves any out.
            answers = backend.ask(lines) if system.cache else run_command(system.command, lines)
            return _write(_records((Translation(one, False, []) for one in answers), source), text, record)
    translations = ProtectionLoop(backend, finder).translate(lines, source, given=_read_given(given))
    return _write(_records(translations, source), text, record)


def _read_given(path: str | None) -> list[Given]:
    return [
        Given(**{key: tuple(Entry(*pair) for pair in pairs) for key, pairs in line.items()})
        for line in (files.read_records(path) if path else ())
    ]


def _records(translations: Iterable[Translation], name: str, first_line: int = 1) -> Iterator[dict[str, Any]]:
    for number, translation in enumerate(translations, first_line):
        if translation.fell_back:
            log.info(f"{name}, line {number}: {translation.fallback_message()}")
        yield {"text": translation.text, **translation.record()}


def _write(records: Iterable[dict[str, Any]], text: str, record: str) -> None:
    with files.open_output(text) as texts, files.open_output(record) as rest:
        for one in records:
            texts.write(one.pop("text") + "\n")
            rest.write(files.json_line(one))
