"""Excel's workbooks, as the text that their cells show."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing
from io import BytesIO
from pathlib import PurePath
from typing import Any
from zipfile import BadZipFile, ZipFile

from namesake.errors import NamesakeError
from namesake.formats.archives import InputFile, check_expansion
from namesake.formats.tables import Row

_SUFFIXES = (".xlsx", ".xlsm")
_OTHER_SUFFIXES = (".xls", ".xlsb", ".ods", ".numbers")


def is_workbook(name: str | PurePath) -> bool:
    """Refuses the kinds of workbook that cannot be read."""
    suffix = PurePath(name).suffix.lower()
    if suffix in _OTHER_SUFFIXES:
        raise NamesakeError(f"{name} is a kind of workbook that cannot be read. Save it as xlsx or CSV.")
    return suffix in _SUFFIXES


def read_sheets(file: InputFile) -> dict[str, list[Row]]:
    """The rows that are not empty, of each sheet that has some and is not hidden."""
    from openpyxl import load_workbook  # Slow to import.

    content = file.content()
    try:
        with ZipFile(BytesIO(content)) as archive:
            check_expansion(str(file), sum(part.file_size for part in archive.infolist()), len(content))
        # It warns of styles and extensions that it would not write back.
        with (
            warnings.catch_warnings(action="ignore"),
            closing(load_workbook(BytesIO(content), read_only=True, data_only=True)) as book,
        ):
            sheets = {one.title: list(_rows(one)) for one in book.worksheets if one.sheet_state == "visible"}
    except (BadZipFile, OSError, LookupError, SyntaxError, TypeError, ValueError):
        raise NamesakeError(f"{file} is not a valid workbook. Save it again, with no password.") from None
    return {title: rows for title, rows in sheets.items() if rows}


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs declare the wrong size.
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if any(cells := list(_texts(values))):
            yield Row(number, cells)


def _texts(values: Iterable[object]) -> Iterator[str]:
    from openpyxl.utils.escape import unescape

    for value in values:
        text = "" if value is None else str(value).upper() if isinstance(value, bool) else str(value)
        yield unescape(text).strip()
