"""The public API: a model, loaded and ready to translate."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any
from warnings import warn

from namesake.backends.engines import command_backend, endpoint_backend
from namesake.backends.loading import load_backend
from namesake.errors import FallbackWarning
from namesake.find.glossary import Entry
from namesake.find.glossary_files import read_glossary
from namesake.protect.interface import Backend, Given
from namesake.protect.loop import ProtectionLoop
from namesake.protect.translation import Translation

# Lines are sorted by length within a window, which bounds memory.
WINDOW_LINES, WINDOW_CHARACTERS = 2000, 200_000

Files = str | Path | Sequence[str | Path] | None


class Translator:
    def __init__(
        self,
        backend: Backend,
        *,
        glossary: Files = None,
        glossary_columns: str | None = None,
        hints: Files = None,
        patterns: Mapping[str, str] | None = None,
        **decoding: Any,
    ) -> None:
        """A glossary, hints and patterns add to the model's own; other keywords change its `decoding`."""
        self._options: dict[str, Any] = {"glossary": glossary, "hints": hints, "patterns": patterns}
        self._options["glossary_columns"] = glossary_columns
        self.languages = backend.languages
        finder = backend.finder(patterns or {}, self._entries(glossary, glossary_columns))
        self.backend = backend.configured(decoding, self._entries(hints))
        self._loop = ProtectionLoop(self.backend, finder)
        self.decoding, self.checker = self.backend.decoding, self._loop.checker

    @classmethod
    def load(
        cls,
        path: str | Path | None = None,
        *,
        languages: str | None = None,
        prefix: str | None = None,
        trust_command: bool = False,
        **options: Any,
    ) -> "Translator":
        """From a model folder or, with `languages` such as `en-de`, from a Hugging Face id or folder.

        With languages alone, it takes their OPUS-MT model. A `prefix` precedes each sentence, as T5 needs.
        `options` are `glossary`, `glossary_columns`, `hints`, `patterns` and the keys of `decoding`.
        """
        return cls(load_backend(path, trust_command, languages, prefix), **options)

    @classmethod
    def from_command(
        cls, command: str | Sequence[str], languages: str, *, cache: bool = True, **options: Any
    ) -> "Translator":
        """Around a program that translates stdin to stdout. `options` are `timeout` and those of `load`."""
        timeout = options.pop("timeout", None)
        return cls(command_backend(command, languages, cache, timeout), **options)

    @classmethod
    def from_endpoint(
        cls, url: str, model: str, languages: str, *, cache: bool = True, **options: Any
    ) -> "Translator":
        """Around a chat endpoint. `options` are `key_variable`, `parallel`, `timeout` and those of `load`."""
        settings: dict[str, Any] = {
            key: options.pop(key) for key in ("key_variable", "parallel", "timeout") if key in options
        }
        return cls(endpoint_backend({"url": url, "model": model, **settings}, languages, cache), **options)

    def with_options(self, **options: Any) -> "Translator":
        """A translator that shares these weights, with some of the options of `load` replaced."""
        return Translator(self.backend, **self._options | options)

    def translate(self, lines: Iterable[str], *, dialects: str | Sequence[str] = ()) -> list[str]:
        """One translation for each line. If the guarantee fails, the line comes back as it is, and warns."""
        translations = []
        for number, translation in enumerate(self.stream(lines, dialects=dialects), 1):
            if translation.fell_back:
                warn(f"Line {number} could not be kept intact, and is not translated.", FallbackWarning, 2)
            translations.append(translation.text)
        return translations

    def stream(
        self,
        lines: Iterable[str],
        name: str = "input",
        first_line: int = 1,
        *,
        dialects: str | Sequence[str] = (),
        given: Iterable[Given] = (),
    ) -> Iterator[Translation]:
        """Translations with their problems, in order and in bounded memory. `name` is for messages.

        `dialects` are the formats of every line, such as `c-format`, `icu` or `java`.
        `given` has the terms and hints of each line, if lines have their own.
        """
        if isinstance(lines, str):
            raise TypeError("Give a list of lines, not one string.")
        dialects = [dialects] if isinstance(dialects, str) else dialects
        given = iter(given)
        for window in _windows(lines, self.backend.batch_scale):
            yield from self._loop.translate(
                window, name, first_line, dialects, list(islice(given, len(window)))
            )
            first_line += len(window)

    def _entries(self, files: Files, columns: str | None = None) -> list[Entry]:
        paths = [files] if isinstance(files, str | Path) else files or []
        return [entry for path in paths for entry in read_glossary(path, *self.languages.both(), columns)]


def _windows(lines: Iterable[str], scale: int) -> Iterator[list[str]]:
    window: list[str] = []
    characters = 0
    for line in lines:
        window.append(line)
        characters += len(line)
        if len(window) >= WINDOW_LINES * scale or characters >= WINDOW_CHARACTERS * scale:
            yield window
            window, characters = [], 0
    if window:
        yield window
