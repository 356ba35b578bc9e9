"""What an audit reads: segments, each with a translation by every system."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from namesake.errors import NamesakeError
from namesake.text.files import read_parallel

BILINGUAL_SUFFIXES = {
    **dict.fromkeys((".po", ".pot"), "po"),
    **dict.fromkeys((".xlf", ".xliff", ".xlf2", ".xliff2", ".sdlxliff", ".mqxliff", ".mxliff"), "xliff"),
    ".tmx": "tmx",
}


class Segment(NamedTuple):
    """`outputs` has a text for each system, and is empty for an entry that awaits its translation.

    `other_sources` are texts that the outputs may as well translate, such as the plural of a singular.
    """

    line: int
    source: str
    outputs: Sequence[str]
    reference: str | None = None
    unit: str | None = None
    other_sources: Sequence[str] = ()


class Material(NamedTuple):
    """`systems` has the file of each system's name."""

    source: Path
    systems: dict[str, Path]
    reference: Path | None
    languages: tuple[str, str]
    segments: Iterable[Segment]


def line_files(
    source: Path, hypotheses: Sequence[str], reference: Path | None, languages: tuple[str, str]
) -> Material:
    systems = _named(hypotheses)
    paths = [source, *systems.values(), *filter(None, [reference])]
    for path in paths:
        if path.suffix.lower() in BILINGUAL_SUFFIXES:
            raise NamesakeError(f"{path} holds both languages. Give it alone: namesake audit {path}")

    def segments() -> Iterator[Segment]:
        for number, (text, *others) in enumerate(read_parallel(*paths), 1):
            yield Segment(number, text, others[: len(systems)], others[-1] if reference else None)

    return Material(source, systems, reference, languages, segments())


def _named(hypotheses: Sequence[str]) -> dict[str, Path]:
    """A system is named by `NAME=`, or else by its file's name, or by its path where names clash."""
    given = [system for hypothesis in hypotheses for system in _systems(hypothesis)]
    names = [name for name, _ in given]
    systems: dict[str, Path] = {}
    for name, path in given:
        if name == path.name and names.count(name) > 1:
            name = str(path)
        if name == "reference":  # Reports give this name to the human translation.
            name = "./reference"
        if name in systems:
            raise NamesakeError(f"Two systems are called {name}. Name each, as in --hypothesis new={path}.")
        systems[name] = path
    return systems


def _systems(hypothesis: str) -> list[tuple[str, Path]]:
    name, _, file = hypothesis.partition("=")
    path = Path(hypothesis)
    if name and file and not path.exists():
        return [(name, Path(file).expanduser())]
    if not path.is_dir():
        return [(path.name, path)]
    files = sorted(file for file in path.iterdir() if file.is_file() and not file.name.startswith("."))
    if not files:
        raise NamesakeError(f"{path} holds no file. Give a file of translations, or a folder of such files.")
    return list(zip(_distinguishing([file.name for file in files]), files, strict=True))


def _distinguishing(names: list[str]) -> list[str]:
    """`a` and `b` for `test.a.de-en` and `test.b.de-en`."""
    parts = [name.split(".") for name in names]
    start = min(Prefix.similarity(parts[0], own) for own in parts)
    end = min(Postfix.similarity(parts[0], own) for own in parts)
    short = [".".join(own[start : len(own) - end]) for own in parts]
    return short if all(short) else names
