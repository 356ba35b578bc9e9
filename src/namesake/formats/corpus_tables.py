"""CSV, TSV and xlsx as a corpus, with columns by number or by their name in a header."""

import codecs
import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from namesake.config.corpus import Layout
from namesake.errors import NamesakeError
from namesake.formats.archives import InputFile
from namesake.formats.tables import SEPARATOR_LINE, Row, find_separator, headed_sides, quoted_rows
from namesake.formats.units import LanguagePair, Unit, one_line
from namesake.formats.workbooks import read_sheets
from namesake.progress import log

# What a spreadsheet makes of a cell with quotation marks in it.
DOUBLED_QUOTES = re.compile(r'"[^"]*(""[^"]*){2,}"')
IN_QUOTES = re.compile(r'"[^"]*"')
SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar"}
MAX_TITLE_LINES = 20
SAMPLE_LINES = 200

Line = tuple[int, str]


def read(file: InputFile, languages: LanguagePair, layout: Layout) -> Iterator[Unit]:
    return _Table(file, languages, layout).units()


class _Table:
    def __init__(self, file: InputFile, languages: LanguagePair, layout: Layout) -> None:
        self.file, self.languages, self.layout = file, languages, layout
        self.sides, self.group = layout.sides(languages), [layout.group] if layout.group else []
        self.lines = _sheet_lines(file) if layout.format == "xlsx" else enumerate(file.lines(languages), 1)
        self.head = list(islice(self.lines, SAMPLE_LINES))
        self.header: Row | None = None
        self.has_quoted_header = False
        self._refuse_old_line_ends(self.head[:1])
        declared = SEPARATOR_LINE.match(self.head[0][1]) if self.head else None
        if declared:
            self.head = self.head[1:]
        if self.sides and isinstance(self.sides[0], int):
            self.places = [int(column) - 1 for column in (*self.sides, *self.group)]
            known = declared[1] if declared else "\t" if layout.format == "tsv" else None
            self.separator = known or find_separator("\n".join(line for _, line in self.head), str(file))
        else:
            separators = [declared[1]] if declared else SEPARATORS
            self.header, self.places, self.separator = self._find_header(separators)
            self.has_quoted_header = dict(self.head)[self.header.line].startswith('"')
            self.head = [line for line in self.head if line[0] > self.header.line]

    def units(self) -> Iterator[Unit]:
        lines = chain(self.head, self.lines)
        is_quoted = self.layout.quoted
        if is_quoted is None:
            is_quoted = self.separator != "\t" or self.layout.format == "csv" or self.has_quoted_header
            is_quoted = is_quoted or _is_unicode_text(self.file)
        first = self.header
        for row in self._quoted_rows(lines) if is_quoted else self._plain_rows(lines):
            # Files that were joined repeat their header.
            if any(row.cells) and not (self.header and row.cells == self.header.cells):
                first = first or row
                self._check_width(row, first)
                source, target, *groups = (row.cells[place] for place in self.places)
                yield Unit(source, target, groups=tuple(filter(None, groups)))

    def _check_width(self, row: Row, first: Row) -> None:
        mark, width = SEPARATORS.get(self.separator, self.separator), len(first.cells)
        if len(row.cells) <= max(self.places):
            raise NamesakeError(
                f"{self.file}, line {row.line}: the row has no column {max(self.places) + 1}. "
                f"Separate its cells with {mark}s, or mend `columns`. "
                "If cells in quotation marks span lines, set `quoted: true`."
            )
        if len(row.cells) > width and not self.layout.ragged:
            # Even if the surplus is empty, a stray separator may have pushed text into an unused column.
            is_pushed = row.cells[width - 1] and width - 1 > max(self.places)
            if is_pushed or any(row.cells[width:]):
                raise NamesakeError(
                    f"{self.file}, line {row.line}: {len(row.cells)} cells, but line {first.line} has "
                    f"{width}. Take the {mark} out of the text, or put its cell in quotation marks."
                )

    def _plain_rows(self, lines: Iterable[Line]) -> Iterator[Row]:
        for number, line in lines:
            if "\r" in line:
                self._refuse_old_line_ends([(number, line)])
            cells = [cell.strip() for cell in line.split(self.separator)]
            if self.layout.quoted is None and '"' in line and _looks_quoted(cells):
                raise NamesakeError(
                    f"{self.file}, line {number}: a cell is quoted as spreadsheets do it. "
                    "Set `quoted: true` to take that quoting off, "
                    "or `quoted: false` to keep the quotation marks as text."
                )
            yield Row(number, cells)

    def _quoted_rows(self, lines: Iterable[Line]) -> Iterator[Row]:
        texts, first = (f"{line}\n" for _, line in lines), self.head[0][0] if self.head else 1
        mend = "Mend its quotation marks, or set `quoted: false` if they are part of the text."
        for line, cells in quoted_rows(texts, self.separator, self.file, mend, first):
            yield Row(line, [cell.replace("\n", " ") for cell in cells])

    def _refuse_old_line_ends(self, lines: list[Line]) -> None:
        for number, line in lines:
            if "\r" in line.rstrip("\r") and not self.layout.ragged:
                raise NamesakeError(
                    f"{self.file}, line {number}: a carriage return inside the row. "
                    "Save with LF or CRLF line ends."
                )

    def _find_header(self, separators: Iterable[str]) -> tuple[Row, list[int], str]:
        """The first row that has the columns, their places, and its separator. Rows above it are titles."""
        lines = [(number, line) for number, line in self.head if line.strip(" \t\r,;")]
        for number, line in lines[: MAX_TITLE_LINES + 1]:
            for separator in separators:
                if separator in line and len(line) < csv.field_size_limit():
                    [cells] = csv.reader([line.replace("\r", "")], delimiter=separator, skipinitialspace=True)
                    row = Row(number, [cell.strip() for cell in cells])
                    if places := self._places(row):
                        return row, places, separator
        source, target = self.languages
        wanted = [*(self.sides or self.languages), *self.group]
        begins = f"it begins with {lines[0][1][:60]!r}" if lines else "it is empty"
        raise NamesakeError(
            f"{self.file} has no header with the columns {', '.join(map(str, wanted))}; {begins}. "
            f"Name them so, or say which they are, as in `columns: {{{source}: 1, {target}: 2}}`."
        )

    def _places(self, row: Row) -> list[int] | None:
        where = f"{self.file}, line {row.line}"
        found = () if self.sides else headed_sides(row.cells, self.languages, where)
        cells = [_plain_name(cell) for cell in row.cells]
        names = [_plain_name(str(column)) for column in (*(self.sides or ()), *self.group)]
        if found is None or not set(names) <= set(cells):
            return None
        if repeated := [name for name in names if cells.count(name) > 1]:
            raise NamesakeError(f"{where}: two columns are `{repeated[0]}`. Rename one.")
        if found:
            source, target = map(row.cell, found)
            log.info(f"{where}: the source is `{source}`, and the target is `{target}`.")
        return [*found, *map(cells.index, names)]


def _sheet_lines(file: InputFile) -> Iterator[Line]:
    """A workbook's one sheet, as the lines of a CSV file."""
    sheets = read_sheets(file)
    if len(sheets) > 1:
        raise NamesakeError(f"{file} has the sheets {', '.join(sheets)}. Hide or delete all but one.")
    for rows in sheets.values():
        width = max(len(row.cells) for row in rows)
        for row in rows:
            cells = (one_line(row.cell(column)).replace('"', '""') for column in range(width))
            yield row.line, ",".join(f'"{cell}"' for cell in cells)


def _is_unicode_text(file: InputFile) -> bool:
    """Excel saves its "Unicode text" with this mark, and quotes cells as in CSV."""
    with file.open() as stream:
        return stream.read(2) == codecs.BOM_UTF16_LE


def _looks_quoted(cells: list[str]) -> bool:
    return all(map(IN_QUOTES.fullmatch, cells)) or any(map(DOUBLED_QUOTES.fullmatch, cells))


def _plain_name(name: str) -> str:
    return " ".join(name.casefold().split())
