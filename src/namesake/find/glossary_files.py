"""Read a glossary from a table, a termbase or a bilingual file, and say what was read."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from namesake.errors import NamesakeError, OtherLanguages
from namesake.find.glossary import Entry, fold
from namesake.find.glossary_tables import GlossaryTable
from namesake.formats.archives import InputFile
from namesake.formats.registry import document_format
from namesake.formats.tables import read_rows
from namesake.formats.tbx import read_termbase
from namesake.formats.terms import TermList
from namesake.formats.workbooks import is_workbook, read_sheets
from namesake.progress import log
from namesake.text.languages import same_language

_OTHER_FORMATS = (
    ".yaml",
    ".yml",
    ".toml",
    ".ini",
    ".jsonl",
    ".html",
    ".rtf",
    ".doc",
    ".docx",
    ".pdf",
    ".sdltb",
)
_LINES_SHOWN = 3


def read_glossary(
    path: str | Path,
    source_language: str | None = None,
    target_language: str | None = None,
    columns: str | None = None,
    *,
    must_name_language: bool = False,
) -> list[Entry]:
    """The entries in file order. The languages pick the columns of a table, or the terms of a termbase.

    `columns` picks a table's instead, by heading or number, as in `Begriff,English` or `2,1`.
    """
    lists = _read(Path(path), source_language, target_language, columns)
    entries = _without_repeats((pair for terms in lists for pair in terms.pairs), path)
    if not entries:
        remarks = "".join(_skipped(terms) for terms in lists)
        raise NamesakeError(f"{path} holds no terms.{remarks} Add some, or leave the glossary out.")
    translates = any(entry.source != entry.target for entry in entries)
    if must_name_language and translates and not all(terms.names_target for terms in lists):
        raise NamesakeError(
            f"{path} does not say which language its translations are in, and the files are in several. "
            "Head its columns with languages, or choose two, as in --languages en-de."
        )
    count = f"{len(entries):,} term{'s' * (len(entries) > 1)}{'' if translates else ' to keep'}"
    origins = "; ".join(terms.origin for terms in lists)
    log.info(f"{path}: {count}, from {origins}.{''.join(map(_skipped, lists))}")
    return entries


def _read(path: Path, source: str | None, target: str | None, columns: str | None) -> list[TermList]:
    if path.suffix.lower() in (".tbx", ".xml"):
        return [read_termbase(path, source, target)]
    if is_workbook(path):
        return _read_workbook(path, source, target, columns)
    format = document_format(path)
    if format and not format.has_file_per_language:
        return [_read_bilingual(path, source, target)]
    if format or path.suffix.lower() in _OTHER_FORMATS:
        raise NamesakeError(
            f"{path}: a glossary cannot be a {path.suffix} file. Save it as CSV, with a term and its "
            "translation in each row, or as xlsx or TBX."
        )
    rows = read_rows(path, [language for language in (source, target) if language])
    return [GlossaryTable(str(path), rows, source, target, columns).terms()]


def _read_workbook(path: Path, source: str | None, target: str | None, columns: str | None) -> list[TermList]:
    """Of several sheets, those with a header that fits. The others may hold notes, or other languages."""
    sheets = read_sheets(InputFile(path))
    tables = {
        title: GlossaryTable(f'{path}, sheet "{title}"', rows, source, target, columns)
        for title, rows in sheets.items()
    }
    if len(tables) > 1:
        tables = {title: table for title, table in tables.items() if table.has_header()}
        if not tables:
            raise NamesakeError(
                f"{path} has the sheets {', '.join(sheets)}, and none has a header that fits. Head the "
                f"columns {source or '`source`'} and {target or '`target`'}, or name them "
                "with --glossary-columns."
            )
        for title in (title for title in sheets if title not in tables):
            log.warning(f'{path}: the sheet "{title}" has no header that fits, and is not read.')
    lists = {title: table.terms() for title, table in tables.items()}
    for title, terms in lists.items():
        terms.origin += f' of the sheet "{title}"'
    return list(lists.values())


def _read_bilingual(path: Path, source: str | None, target: str | None) -> TermList:
    format = document_format(path)
    assert format
    document, given = format.open(path), (source, target) if source and target else None
    try:
        own = document.languages(None)
    except NamesakeError:
        own = document.languages(given)
    wanted = [language for language in (source, target) if language]
    is_forward = all(map(same_language, wanted, own))
    if not is_forward and not all(map(same_language, wanted, own[::-1])):
        raise OtherLanguages(
            f"{path} has terms in {' and '.join(own)}, not {' and '.join(wanted)}. Give another."
        )
    terms = TermList("its entries in {} and {}".format(*(own if is_forward else own[::-1])))
    for unit in document.units(own):
        if unit.state == "translated" and unit.target:
            pair = unit.directed(is_forward)
            terms.pairs.append((unit.line or 0, pair.source.strip(), pair.target.strip()))
        else:
            terms.skipped["with no reviewed translation"].append(unit.line or 0)
    return terms


def _skipped(terms: TermList) -> str:
    return "".join(
        f" Skipped {len(lines):,} {why} ({_listed(lines)})." for why, lines in terms.skipped.items()
    )


def _listed(lines: Sequence[int]) -> str:
    shown = ", ".join([*map(str, lines[:_LINES_SHOWN]), *["…"] * (len(lines) > _LINES_SHOWN)])
    return f"line{'s' * (len(lines) > 1)} {shown}"


def _without_repeats(pairs: Iterable[tuple[int, str, str]], path: str | Path) -> list[Entry]:
    seen: dict[str, tuple[int, Entry]] = {}
    for line, source, target in pairs:
        if len(f"{source} {target}".splitlines()) > 1:
            raise NamesakeError(
                f"{path}, line {line}: a term has a line break inside. Give each term a row of its own."
            )
        first_line, first = seen.setdefault(fold(source), (line, Entry(source, target)))
        if first.target != target and fold(first.target) != fold(target):
            raise NamesakeError(
                f"{path}: '{source}' is '{first.target}' in line {first_line} but '{target}' in line {line}. "
                "Remove one of the two."
            )
    return [entry for _, entry in seen.values()]
