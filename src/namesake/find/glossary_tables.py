"""A glossary as a table: which rows are its title, its header and its entries, and which columns count."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from namesake.errors import NamesakeError, OtherLanguages
from namesake.find.glossary import fold
from namesake.formats.tables import Heading, Row, heading_words, read_heading
from namesake.formats.terms import RETIRED, TermList
from namesake.text.languages import closest_language

# Alone in the first row, these are as likely a term as a heading.
_DOUBTFUL_HEADINGS = {"word", "name", "wort", "quelle", "original"}
_MOST_TITLE_ROWS = 10
_NO_HEADER = Row(0, [])
# A formula's error in any language of Excel or LibreOffice, or what people write where they have no term yet.
_NO_VALUE = re.compile(
    r"#(?:NV|\w{1,2}/\w|[¡¿]?[^\s\da-z]{3,}0?[!?])|Err:\d{3}|(?i:n/a|tbd|todo)|NULL|[-–—?]+"
)
_YES = {"x", "1", "y", "yes", "true", "ja", "wahr", "oui", "sí"}
# A line of YAML, PO, XML or Markdown, or a pair with something else than a separator in it.
_OTHER_SYNTAX = re.compile(
    r"[=|→⇒]|->|\w: ?\S|:$|\s[-–—]\s|\S {2,}\S|^[-*] |^msg(?:id|str)|^<.*>$|^[{}\[\]]$"
)
_NUMBERED_COLUMN = re.compile(
    r"(?:column|col|spalte|colonne|columna|field|feld) ?(?:\d+|\b[a-z])", re.IGNORECASE
)


class Columns(NamedTuple):
    source: int
    target: int | None
    other_languages: Sequence[int] = ()


def _is_remark(row: Row) -> bool:
    """A comment, or the fence around a table pasted from Markdown."""
    return row.cells[0].startswith(("# ", "```")) and not any(row.cells[1:])


class GlossaryTable:
    def __init__(
        self,
        name: str,
        rows: Sequence[Row],
        source_language: str | None,
        target_language: str | None,
        chosen: str | None,
    ) -> None:
        """`chosen` is a user's choice of columns, as in `Begriff,English` or `2,1`."""
        self.name = name
        self.source_language = source_language
        self.target_language = target_language
        self.languages = [language for language in (source_language, target_language) if language]
        self.chosen = [column.strip() for column in chosen.split(",")] if chosen else []
        if len(self.chosen) > 2 or "" in self.chosen or len(set(self.chosen)) < len(self.chosen):
            raise NamesakeError(
                f"Cannot read --glossary-columns {chosen}. Give the term's column and the translation's, "
                "as in Begriff,English or 2,1."
            )
        self.rows = [row for row in rows if not _is_remark(row)]
        self.is_list = all(len(row.filled()) == 1 for row in self.rows)

    def has_header(self) -> bool:
        try:
            return bool(self.rows and self._layout()[0].cells)
        except NamesakeError:
            return False

    def terms(self) -> TermList:
        if not self.rows:
            return TermList("no column")
        header, columns = self._layout()
        used = [column for column in columns[:2] if isinstance(column, int)]
        names = " and ".join(f'"{header.cell(one)}"' if header.cell(one) else str(one + 1) for one in used)
        target_heading = read_heading(header.cell(columns.target), self.languages)
        terms = TermList(
            f"the column{'s' * (len(used) > 1)} {names}{'' if header.cells else ', with no header'}",
            names_target=bool(target_heading and target_heading.language and not self.chosen),
        )
        notes = self._note_columns(header, columns)
        flags = [column for column in notes if RETIRED.match(header.cell(column))]
        width = len(header.cells)
        for row in self.rows:
            # Files that were joined repeat their header.
            if row.line <= header.line or (row.cells == header.cells and not self.is_list):
                continue
            if width and any(row.cells[width:]):
                raise self._error(
                    row,
                    "more cells than the header has. Quote the cell that holds a separator, or add a heading",
                )
            source, target = row.cell(columns.source), row.cell(columns.target)
            if not (source and target) and any(map(row.cell, columns.other_languages)):
                terms.skipped["with only other languages"].append(row.line)
            elif any(cell.startswith("#") and _NO_VALUE.fullmatch(cell) for cell in (source, target)) or (
                source != target and _NO_VALUE.fullmatch(target)
            ):
                terms.skipped["with an error or a blank such as #N/A"].append(row.line)
            elif any(RETIRED.match(row.cell(column)) for column in notes) or any(
                row.cell(column).casefold() in _YES for column in flags
            ):
                terms.skipped["marked as not to be used"].append(row.line)
            elif source:
                terms.pairs.append((row.line, source, target or source))
            elif target:
                raise self._error(row, f"'{target}' has no source term. Add one, or remove the row")
        return terms

    def _layout(self) -> tuple[Row, Columns]:
        if self.chosen:
            return self._chosen_layout()
        found = self._header()
        # `terms:` is no header, but the start of a YAML file.
        if not found or _OTHER_SYNTAX.search(found[0].filled()[0]):
            self._refuse_other_syntax()
        return found or (_NO_HEADER, self._first_columns())

    def _chosen_layout(self) -> tuple[Row, Columns]:
        top, width = self.rows[: _MOST_TITLE_ROWS + 1], max(len(row.cells) for row in self.rows)
        for row in top:
            cells = [fold(cell).casefold() for cell in row.cells]
            if all(cells.count(fold(name).casefold()) == 1 and not name.isdecimal() for name in self.chosen):
                first, *places = (cells.index(fold(name).casefold()) for name in self.chosen)
                return row, Columns(first, next(iter(places), None))
        if not all(name.isdecimal() and 0 < int(name) <= width for name in self.chosen):
            raise self._error(
                top[0],
                f"there are no columns {' and '.join(self.chosen)}; the first row is "
                f"{', '.join(top[0].filled())}. Mend --glossary-columns",
            )
        first, *places = (int(name) - 1 for name in self.chosen)
        header = self._doubtful_header() or _NO_HEADER
        return header, Columns(first, next(iter(places), None))

    def _note_columns(self, header: Row, columns: Columns) -> list[int]:
        """Those that may say that a row is not to be used. `Status (fr)` says nothing of German."""
        notes = []
        for column in range(max(len(row.cells) for row in self.rows)):
            role, language = read_heading(header.cell(column), self.languages) or Heading(None, None)
            is_note = not language or (role == "note" and closest_language(language, self.languages))
            if is_note and column not in columns[:2]:
                notes.append(column)
        return notes

    def _refuse_other_syntax(self) -> None:
        odd = [row for row in self.rows if len(row.filled()) == 1 and _OTHER_SYNTAX.search(row.filled()[0])]
        if 2 * len(odd) >= len(self.rows):
            raise self._error(
                odd[0],
                f"'{odd[0].filled()[0][:60]}' is no row of a table. Put a comma or a tab between a term "
                "and its translation; if these are terms to keep as they are, make `term` the first row",
            )

    def _doubtful_header(self) -> Row | None:
        """The first row of several cells, if it has headings' words and does not say one thing twice."""
        row = next((row for row in self.rows[: _MOST_TITLE_ROWS + 1] if len(row.filled()) > 1), None)
        if not row or len({cell.casefold() for cell in row.filled()}) == 1:
            return None
        cells = row.filled()
        if all(map(_NUMBERED_COLUMN.fullmatch, cells)):
            return row
        headings = [read_heading(cell, self.languages) for cell in cells]
        # Beside a term and its translation, a cell such as `Name` is a note.
        if len(set(headings[:2])) > 1 or len(set(headings) - {None}) > 1:
            return row
        words = {frozenset(heading_words(cell, self.languages)) for cell in cells}
        return row if len(words - {frozenset()}) > 1 else None

    def _first_columns(self) -> Columns:
        if self._may_have_title():
            raise self._error(
                self.rows[0],
                f"'{self.rows[0].filled()[0]}' may be a title or a term to keep. "
                "Put a header that names `source` and `target` right above the first entry",
            )
        if row := self._doubtful_header():
            raise self._error(
                row, f"this may be a header or an entry: {', '.join(row.filled())}. {self._ask(row)}"
            )
        width = max(len(row.cells) for row in self.rows)
        used = [column for column in range(width) if any(row.cell(column) for row in self.rows)]
        if len(used) > 2 and all(row.cell(used[0]).isdigit() for row in self.rows):
            raise self._error(
                self.rows[0], "the first column holds numbers. Add a header that names `source` and `target`"
            )
        return Columns(used[0], used[0] + 1 if len(used) > 1 else None)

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
                has_languages = any(heading and heading.language for heading in headings[1:])
                raise (OtherLanguages if has_languages else NamesakeError)(
                    f"{self.name}, line {row.line}: the header ({', '.join(row.filled())}) does not tell "
                    f"which columns to use. {self._ask(row)}."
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

    def _ask(self, row: Row) -> str:
        wanted = " and ".join(self.languages) if len(self.languages) > 1 else "`source` and `target`"
        return (
            f"Which hold the term and its translation? Head them {wanted}, or name them, as in "
            f"--glossary-columns '{','.join(row.filled()[:2])}'. "
            "If this row is an entry, put a header above it"
        )

    def _error(self, row: Row, problem: str) -> NamesakeError:
        return NamesakeError(f"{self.name}, line {row.line}: {problem}.")
