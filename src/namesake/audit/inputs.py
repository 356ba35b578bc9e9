"""What an audit reads: rows, each with a translation by every system."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from namesake.audit.plural_forms import CatalogForm
from namesake.audit.units import checked_text, sources_of_form
from namesake.errors import NamesakeError
from namesake.find.dialects import GETTEXT
from namesake.formats.archives import MAX_LINE_CHARACTERS
from namesake.formats.registry import FORMATS, Format, document_format
from namesake.formats.units import Document, LanguagePair, PluralForm, Unit
from namesake.text.files import read_lines, side_by_side

_ENTRY_NAME = re.compile(r'(?:key|unit|msgid) "(.*)"', re.DOTALL)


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
    is_due: bool = False  # Whether it is a problem that there is no translation.


class AuditInput(NamedTuple):
    """`systems` has the file of each system's name."""

    source: Path
    systems: dict[str, Path]
    reference: Path | None
    languages: tuple[str, str]
    rows: Iterable[AuditedLine]


def bilingual_file(
    path: Path,
    given: LanguagePair | None,
    *,
    skip_fuzzy: bool = False,
    usual: tuple[str, str | None] = ("en", None),
) -> AuditInput:
    """A file with sources and their translations. `usual` are the languages of one that declares none."""
    if not (format := document_format(path)):
        known = ", ".join(one.names[0] for one in FORMATS.values() if one.document)
        raise NamesakeError(
            f"{path}: the name is none of {known}. For files of plain lines, use --source and --hypothesis."
        )
    document = format.open(path)
    if not given and (declared := list(getattr(document, "declared_languages", list)())):
        source, target = declared[0].source or usual[0], declared[0].target or usual[1]
        given = (source, target) if target and len(declared) == 1 else None
    return document_input(document, path, document.languages(given), skip_fuzzy=skip_fuzzy)


def keyed_files(
    format: Format, source: Path, system: dict[str, Path], given: LanguagePair | None
) -> AuditInput:
    """A source and one translation, in a format that has a file for each language."""
    [path] = system.values()
    document = format.open(source, path)
    return document_input(document, path, document.languages(given), source=source)._replace(systems=system)


def document_input(
    document: Document,
    path: Path,
    languages: LanguagePair,
    *,
    source: Path | None = None,
    skip_fuzzy: bool = False,
    inherits: bool = False,
) -> AuditInput:
    """A problem's line is that of the translation, in `path`.

    With the `source` in a file of its own, a key that `path` lacks is a problem, unless it `inherits` keys.
    """
    # Only gettext calls an entry that awaits review fuzzy, and leaves it out of the program.
    has_fuzzy = document_format(path) is FORMATS["po"]
    rows: Iterable[AuditedLine] = (
        row
        for unit in document.units(languages)
        for row in _rows(unit, has_fuzzy and unit.state == "unreviewed", skip_fuzzy)
    )
    if source:
        rows = (
            row if row.outputs else row._replace(is_due=True) for row in rows if row.outputs or not inherits
        )
    return AuditInput(source or path, {path.name: path}, None, languages, rows)


def entry_name(unit: str) -> str | None:
    """`menu.open` for `key "menu.open"`, and the id of a `msgid` or a `unit`."""
    return found[1] if (found := _ENTRY_NAME.search(unit)) else None


def _rows(unit: Unit, is_fuzzy: bool, skip_fuzzy: bool) -> Iterator[AuditedLine]:
    sources = [source := checked_text(unit.source, unit.source_tags)]
    whole = PluralForm("" if unit.state == "untranslated" else unit.target, line=unit.line)
    for index, form in enumerate(unit.forms or [whole]):
        name = unit.key
        if unit.plural_source is not None:
            plural = checked_text(unit.plural_source, unit.source_tags)
            sources = sources_of_form(source, plural, form.counts)
            name += "" if form.category else f", form {index}"
        in_catalog = CatalogForm(unit, form) if unit.forms and GETTEXT in unit.dialects else None
        is_done = (form.target or (in_catalog and in_catalog.is_due())) and not (is_fuzzy and skip_fuzzy)
        outputs = [checked_text(form.target, unit.target_tags)] if is_done else []
        name += ", fuzzy" if is_fuzzy else ""
        yield AuditedLine(
            form.line or 0, sources[0], outputs, None, name, sources[1:], unit.dialects, in_catalog
        )


def line_files(
    source: Path, systems: dict[str, Path], reference: Path | None, languages: LanguagePair
) -> AuditInput:
    paths = [source, *systems.values(), *filter(None, [reference])]
    for path in paths:
        if (format := document_format(path)) and not format.has_file_per_language:
            raise NamesakeError(f"{path} holds both languages. Give it alone: namesake audit {path}")
    files = (
        read_lines(path, [languages[index > 0]], MAX_LINE_CHARACTERS) for index, path in enumerate(paths)
    )

    def rows() -> Iterator[AuditedLine]:
        for number, (text, *others) in enumerate(side_by_side(paths, files), 1):
            yield AuditedLine(number, text, others[: len(systems)], others[-1] if reference else None)

    return AuditInput(source, systems, reference, languages, rows())


def named_systems(hypotheses: Sequence[str]) -> dict[str, Path]:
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
