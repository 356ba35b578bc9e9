"""What an audit reads: rows, each with a translation by every system."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from namesake.audit.plural_forms import CatalogForm
from namesake.audit.units import checked_text, sources_of_form
from namesake.errors import NamesakeError
from namesake.find.dialects import GETTEXT
from namesake.formats.registry import FORMATS, document_format
from namesake.formats.units import Document, PluralForm, Unit
from namesake.text.files import read_parallel


class AuditedLine(NamedTuple):
    """`outputs` has a text for each system, and is empty for an entry that awaits its translation.

    `other_sources` are texts that the outputs may as well translate, such as the plural of a singular.
    """

    line: int
    source: str
    outputs: Sequence[str]
    reference: str | None = None
    unit: str | None = None
    other_sources: Sequence[str] = ()
    dialects: tuple[str, ...] = ()
    form: CatalogForm | None = None


class AuditInput(NamedTuple):
    """`systems` has the file of each system's name."""

    source: Path
    systems: dict[str, Path]
    reference: Path | None
    languages: tuple[str, str]
    rows: Iterable[AuditedLine]


def bilingual_file(path: Path, given: tuple[str, str] | None, *, skip_fuzzy: bool = False) -> AuditInput:
    """A file with sources and their translations. A problem's line is that of the translation."""
    if not (format := document_format(path)):
        known = ", ".join(one.names[0] for one in FORMATS.values() if one.document)
        raise NamesakeError(
            f"{path}: the name is none of {known}. For files of plain lines, use --source and --hypothesis."
        )
    document: Document = format.open(path)
    languages = document.languages(given)
    # Only gettext calls an entry that awaits review fuzzy, and leaves it out of the program.
    has_fuzzy = format is FORMATS["po"]
    rows = (
        row
        for unit in document.units(languages)
        for row in _rows(unit, has_fuzzy and unit.state == "unreviewed", skip_fuzzy)
    )
    return AuditInput(path, {path.name: path}, None, languages, rows)


def _rows(unit: Unit, is_fuzzy: bool, skip_fuzzy: bool) -> Iterator[AuditedLine]:
    sources = [source := checked_text(unit.source, unit.source_tags)]
    whole = PluralForm("" if unit.state == "untranslated" else unit.target, line=unit.line)
    for index, form in enumerate(unit.forms or [whole]):
        name = unit.key
        if unit.plural_source is not None:
            plural = checked_text(unit.plural_source, unit.source_tags)
            sources, name = sources_of_form(source, plural, form.counts), f"{name}, form {index}"
        in_catalog = CatalogForm(unit, form) if unit.forms and GETTEXT in unit.dialects else None
        is_done = (form.target or (in_catalog and in_catalog.is_due())) and not (is_fuzzy and skip_fuzzy)
        outputs = [checked_text(form.target, unit.target_tags)] if is_done else []
        name += ", fuzzy" if is_fuzzy else ""
        yield AuditedLine(
            form.line or 0, sources[0], outputs, None, name, sources[1:], unit.dialects, in_catalog
        )


def line_files(
    source: Path, hypotheses: Sequence[str], reference: Path | None, languages: tuple[str, str]
) -> AuditInput:
    systems = _named(hypotheses)
    paths = [source, *systems.values(), *filter(None, [reference])]
    for path in paths:
        if document_format(path):
            raise NamesakeError(f"{path} holds both languages. Give it alone: namesake audit {path}")

    def rows() -> Iterator[AuditedLine]:
        for number, (text, *others) in enumerate(read_parallel(*paths), 1):
            yield AuditedLine(number, text, others[: len(systems)], others[-1] if reference else None)

    return AuditInput(source, systems, reference, languages, rows())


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
