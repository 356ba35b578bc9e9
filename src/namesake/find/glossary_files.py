"""Read a glossary from CSV, TSV or TBX."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from namesake.errors import NamesakeError
from namesake.find.glossary import Entry, fold
from namesake.formats.tables import Heading, Row, read_heading, read_rows
from namesake.formats.tbx import read_term_pairs
from namesake.text.languages import closest_language

# Alone in the first row, these are as likely a term as a heading.
_DOUBTFUL_HEADINGS = {"word", "name", "wort", "quelle", "original"}
_MOST_TITLE_ROWS = 10


class Columns(NamedTuple):
    source: int
    target: int | None
    other_languages: Sequence[int] = ()


def read_glossary(
    path: str | Path, source_language: str | None = None, target_language: str | None = None
) -> list[Entry]:
    """The entries in file order. The languages pick the columns of a table, or the terms of a termbase."""
    if Path(path).suffix.lower() in (".tbx", ".xml"):
        pairs = read_term_pairs(path, source_language, target_language)
    else:
        pairs = _Table(path, source_language, target_language).pairs()
    return _without_repeats(pairs, path)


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


def _is_remark(row: Row) -> bool:
    """A comment, or the fence around a table pasted from Markdown."""
    return row.cells[0].startswith(("# ", "```")) and not any(row.cells[1:])


class _Table:
    """Tells the title, the header and the entries of a spreadsheet apart."""

    def __init__(self, path: str | Path, source_language: str | None, target_language: str | None) -> None:
        self.path = path
        self.source_language = source_language
        self.target_language = target_language
        self.languages = [language for language in (source_language, target_language) if language]
        self.rows = [row for row in read_rows(path) if not _is_remark(row)]
        self.is_list = all(len(row.filled()) == 1 for row in self.rows)

    def pairs(self) -> Iterator[tuple[int, str, str]]:
        if not self.rows:
            return
        header, columns = self._header() or (Row(0, []), self._first_columns())
        for row in self.rows:
            # Files that were joined repeat their header.
            if row.line <= header.line or (row.cells == header.cells and not self.is_list):
                continue
            if header.cells and any(row.cells[len(header.cells) :]):
                raise self._error(
                    row,
                    "more cells than the header has. Quote the cell that holds a separator, or add a heading",
                )
            source, target = row.cell(columns.source), row.cell(columns.target)
            if not (source and target) and any(map(row.cell, columns.other_languages)):
                continue
            if source:
                yield row.line, source, target or source
            elif target:
                raise self._error(row, f"'{target}' has no source term. Add one, or remove the row")

    def _first_columns(self) -> Columns:
        if self._may_have_title():
            raise self._error(
                self.rows[0],
                f"'{self.rows[0].filled()[0]}' may be a title or a term to keep. "
                "Put a header that names `source` and `target` right above the first entry",
            )
        width = max(len(row.cells) for row in self.rows)
        used = [column for column in range(width) if any(row.cell(column) for row in self.rows)]
        if len(used) > 2 and all(row.cell(used[0]).isdigit() for row in self.rows):
            raise self._error(
                self.rows[0], "the first column holds numbers. Add a header that names `source` and `target`"
            )
        return Columns(used[0], used[0] + 1)

    def _may_have_title(self) -> bool:
        first, *rest = self.rows
        if self.is_list or len(first.filled()) > 1:
            return False
        is_set_apart = rest[0].line > first.line + 1 and all(len(row.filled()) > 1 for row in rest)
        return is_set_apart or read_heading(first.filled()[0], self.languages) == Heading("term", None)

    def _header(self) -> tuple[Row, Columns] | None:
        for index, row in enumerate(self.rows[: _MOST_TITLE_ROWS + 1]):
            headings = [read_heading(cell, self.languages) for cell in row.cells]
            if not self._is_header(row, headings):
                continue
            above = self.rows[:index]
            is_under_title = (
                not above
                or row.line > above[-1].line + 1
                or (not self.is_list and all(len(title.filled()) == 1 for title in above))
            )
            columns = self._columns(row, headings)
            if is_under_title and columns:
                return row, columns
            if is_under_title:
                wanted = " and ".join(self.languages) or "`source` and `target`"
                raise self._error(
                    row,
                    f"the header ({', '.join(row.filled())}) does not tell which columns to use. "
                    f"Name them {wanted}; if this row is an entry, put such a header above it",
                )
            if columns:
                raise self._error(
                    row,
                    "this looks like a header, but entries come before it. Put a header in the first row, "
                    "or an empty row between the title and the header",
                )
        return None

    def _is_header(self, row: Row, headings: list[Heading | None]) -> bool:
        known = {heading for heading in headings if heading}
        if not self.is_list:
            # `Quelle,source` and `Deutsch,German` say one thing twice, so they are entries.
            return len(known) > 1 and any(heading.role != "note" for heading in known)
        [cell] = row.filled()
        if cell.casefold() in _DOUBTFUL_HEADINGS:
            if row is not self.rows[0]:
                return False
            raise self._error(
                row,
                f"'{cell}' may be a heading or a term. Make `term` the first row, above it or in its place",
            )
        if not known:
            return False
        [(role, language)] = known
        if role or not language:
            return role in ("term", "source")
        if self.source_language:
            return bool(closest_language(self.source_language, [language]))
        return row is self.rows[0] and not cell.isupper()

    def _columns(self, row: Row, headings: list[Heading | None]) -> Columns | None:
        """None if the header has no source column, or seems to lack only the right target column."""
        usable = {column: found for column, found in enumerate(headings) if found and found.role != "note"}
        languages = {column: found.language for column, found in usable.items() if found.language}

        def pick(language: str | None, roles: Sequence[str], taken: int | None) -> int | None:
            free = {column: code for column, code in languages.items() if column != taken}
            if language and (closest := closest_language(language, free.values())):
                return next(column for column, code in free.items() if code == closest)
            for role in roles:
                for column, found in usable.items():
                    if found.role == role and column != taken and not (language and found.language):
                        return column
            return None if language else next(iter(free), None)

        source = pick(self.source_language, ("term", "source"), None)
        target = pick(self.target_language, ("target",), source)
        unexplained = any(
            cell and column != source and (found is None or found.role != "note")
            for column, (cell, found) in enumerate(zip(row.cells, headings, strict=True))
        )
        if source is None or (target is None and unexplained):
            return None
        return Columns(source, target, [column for column in languages if column not in (source, target)])

    def _error(self, row: Row, problem: str) -> NamesakeError:
        return NamesakeError(f"{self.path}, line {row.line}: {problem}.")
