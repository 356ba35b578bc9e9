"""The rows of a CSV or TSV file, as spreadsheets save it."""

import csv
import re
from collections.abc import Iterable, Iterator
from io import StringIO
from pathlib import Path
from typing import NamedTuple

from namesake.errors import NamesakeError
from namesake.formats.archives import InputFile, decode

SEPARATOR_LINE = re.compile(r'"?sep=([^\r\n"])"?[,;\t]*(?=[\r\n]|$)', re.IGNORECASE)
_QUOTED_CELL = re.compile(r'(?<![^,;\t\r\n ])"(?:[^"]|"")*+"')
_TAB_SUFFIXES = (".tsv", ".tab", ".txt")
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def refuse_workbook(path: str | Path) -> None:
    if Path(path).suffix.lower() in _WORKBOOK_SUFFIXES:
        raise NamesakeError(f"{path} is a workbook. Save the sheet as CSV UTF-8.")


def read_rows(path: str | Path) -> list[Row]:
    """Every row that is not empty, with the line it starts in. Cells lose their outer whitespace."""
    refuse_workbook(path)
    text = decode(InputFile(Path(path), is_limited=False).content(), path)
    if declared := SEPARATOR_LINE.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = find_separator(text, path)
    mend = "Put a cell that holds quotation marks in quotation marks, and double those inside it."
    return [row for row in quoted_rows(StringIO(text, newline=""), separator, path, mend) if any(row.cells)]


def quoted_rows(
    lines: Iterable[str], separator: str, name: object, mend: str, first: int = 1
) -> Iterator[Row]:
    """`lines` have their line ends, and start at line `first`. `mend` is the advice for a malformed row."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = first
    try:
        for cells in reader:
            yield Row(line, [cell.strip() for cell in cells])
            line = first + reader.line_num
    except csv.Error as error:
        raise NamesakeError(f"{name}, line {line}: cannot read the row ({error}). {mend}") from None


def find_separator(text: str, path: str | Path) -> str:
    """The character that splits the most rows. A tab also stands for a file of one column."""
    unquoted = _QUOTED_CELL.sub(lambda cell: "x" + "\n" * cell[0].count("\n"), text)
    lines = {number: line.strip(" ") for number, line in enumerate(unquoted.splitlines(), 1) if line.strip()}
    split = {mark: [number for number, line in lines.items() if mark in line] for mark in "\t;,"}
    # In prose, as in `Smith, Jones & Co`, a space follows.
    tight = {
        mark: sum(lines[n].count(mark) > lines[n].count(mark + " ") for n in split[mark]) for mark in split
    }
    best = max(split, key=lambda mark: (len(split[mark]) * (2 if mark == "\t" else 1), tight[mark]))
    if best == "\t":
        return best
    if Path(path).suffix.lower() in _TAB_SUFFIXES:
        is_misnamed = not split["\t"] and tight[best] == len(lines) > 1
        return best if is_misnamed else "\t"
    if not tight[best] and len(split[best]) < len(lines):
        raise NamesakeError(
            f"{path}, line {split[best][0]}: the '{best}' may end a cell or be part of it. "
            f"Put the cell in quotation marks, or begin the file with the line sep={best} if it ends there."
        )
    return best
