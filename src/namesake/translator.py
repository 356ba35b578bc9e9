"""A model folder, loaded and ready to translate."""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any
from warnings import warn

from safetensors import SafetensorError

from namesake.backends import folder as layout
from namesake.backends.loading import load_engine
from namesake.backends.native import Engine, Job
from namesake.check.checker import Checker
from namesake.config.corpus import Languages
from namesake.errors import FallbackWarning, NamesakeError
from namesake.find.finder import Finder, read_entries
from namesake.find.glossary import Entry, Glossary
from namesake.find.glossary_files import read_glossary
from namesake.find.patterns import MAX_LINE_LENGTH, Patterns
from namesake.find.taggers import load_tagger
from namesake.protect.demasking import Demasker, Translation
from namesake.protect.interface import Draft
from namesake.protect.loop import Guarantee
from namesake.protect.masking import Drafter
from namesake.text.spans import Span

# Lines are sorted by length within a window, which bounds memory.
WINDOW_LINES, WINDOW_CHARACTERS = 2000, 200_000

Files = str | Path | Sequence[str | Path] | None


class Translator:
    def __init__(
        self, folder: Path, manifest: layout.Manifest, finder: Finder, hints: Iterable[Entry] = ()
    ) -> None:
        self.languages, self.decoding = manifest.languages, manifest.decoding
        if self.decoding.guarantee:
            finder = Finder(
                finder.patterns, finder.glossary.in_any_form(self.languages.source), finder.dictionary
            )
        try:
            self._drafter = Drafter(folder, manifest, finder, {entry.source: entry.target for entry in hints})
            self._engine = load_engine(folder, manifest, self._drafter.encoder.vocabulary)
        except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
            raise layout.damaged(folder, error) from None
        self._tagger = load_tagger(manifest.tagger) if manifest.tagger else None
        self.tagger_seconds = 0.0
        self.parameters = self._engine.parameters
        self.demasker = Demasker.load(folder, manifest)
        self.checker = Checker(self.languages.source, self.languages.target, finder.patterns)

    @classmethod
    def load(
        cls,
        path: str | Path,
        *,
        glossary: Files = None,
        hints: Files = None,
        patterns: Mapping[str, str] | None = None,
        trust_command: bool = False,
        **decoding: Any,
    ) -> "Translator":
        """A glossary, hints and patterns add to the model's own; other keywords change its `decoding`."""
        folder = Path(path)
        manifest = layout.read_manifest(folder).with_decoding(decoding)
        if not manifest.treatment.masked and (glossary or patterns or manifest.decoding.guarantee):
            raise NamesakeError(
                f"{folder} was trained without masks, so it cannot keep terms or patterns, or give the "
                "guarantee. Use a masked system, such as `guarded`."
            )
        if hints and not manifest.treatment.hints:
            raise NamesakeError(
                f"{folder} was trained without hints. Use a system with them, such as `guarded`."
            )
        if manifest.backend == "fairseq" and manifest.decoding.guarantee:
            raise NamesakeError(f"{folder} is decoded by fairseq, whose search cannot give the guarantee.")
        if manifest.decoding.tag_loss and not manifest.architecture.get("target_tags"):
            raise NamesakeError(f"{folder} has no tag head. Export it with `decoding: {{tag_loss: true}}`.")
        if manifest.tagger and manifest.tagger.type == "command" and not trust_command:
            raise NamesakeError(
                f"{folder} finds names by running the command in its {layout.MANIFEST}. "
                "Read it, and pass --trust-command (in Python, trust_command=True) to allow that."
            )
        terms = read_entries(folder / layout.GLOSSARY if "glossary" in manifest.parts else None)
        terms += _entries(glossary, manifest.languages)
        names = read_entries(folder / layout.DICTIONARY if "dictionary" in manifest.parts else None)
        finder = Finder(
            Patterns({**manifest.treatment.patterns, **(patterns or {})}), Glossary(terms), Glossary(names)
        )
        return cls(folder, manifest, finder, _entries(hints, manifest.languages))

    def translate(self, lines: Iterable[str]) -> list[str]:
        """One translation for each line. If the guarantee fails, the line comes back as it is, and warns."""
        translations = []
        for number, translation in enumerate(self.stream(lines), 1):
            if translation.fell_back:
                warn(f"Line {number} could not be kept intact, and is not translated.", FallbackWarning, 2)
            translations.append(translation.text)
        return translations

    def stream(self, lines: Iterable[str], name: str = "input", first_line: int = 1) -> Iterator[Translation]:
        """Translations with their details, in order and in bounded memory. `name` is for messages."""
        return map(self.demasker.finish, self.drafts(lines, name, first_line))

    def drafts(self, lines: Iterable[str], name: str = "input", first_line: int = 1) -> Iterator[Draft]:
        if isinstance(lines, str):
            raise TypeError("Give a list of lines, not one string.")
        number = first_line
        for window in _windows(lines):
            drafts = []
            for line, names in zip(window, self._find_names(window), strict=True):
                try:
                    drafts.append(self._drafter.prepare(line, names))
                except (NamesakeError, UnicodeEncodeError) as error:
                    raise NamesakeError(f"{name}, line {number}: {error}") from None
                number += 1
            if self.decoding.guarantee and isinstance(self._engine, Engine):
                Guarantee(self._engine, self.checker).translate(drafts)
            else:
                self._engine.run([Job(segment) for draft in drafts for segment in draft.segments])
            yield from drafts

    def _find_names(self, lines: list[str]) -> list[list[Span]]:
        if self._tagger is None:
            return [[] for _ in lines]
        start = time.perf_counter()
        # A line past the limit is about to be refused.
        names = list(self._tagger.tag(line if len(line) <= MAX_LINE_LENGTH else "" for line in lines))
        self.tagger_seconds += time.perf_counter() - start
        return names


def _entries(files: Files, languages: Languages) -> list[Entry]:
    paths = [files] if isinstance(files, str | Path) else files or []
    return [entry for path in paths for entry in read_glossary(path, languages.source, languages.target)]


def _windows(lines: Iterable[str]) -> Iterator[list[str]]:
    window: list[str] = []
    characters = 0
    for line in lines:
        window.append(line)
        characters += len(line)
        if len(window) >= WINDOW_LINES or characters >= WINDOW_CHARACTERS:
            yield window
            window, characters = [], 0
    if window:
        yield window
