"""A table's rows, as spreadsheets save them, and what its headings say."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO
from pathlib import Path
from typing import NamedTuple

from namesake.errors import NamesakeError
from namesake.formats.archives import InputFile
from namesake.formats.units import LanguagePair
from namesake.text.encodings import decoded
from namesake.text.files import refuse_nul
from namesake.text.languages import (
    base_language,
    closest_language,
    closest_pair,
    is_language_code,
    language_named,
    same_language,
)

SEPARATOR_LINE = re.compile(r'"?sep=([^\r\n"])"?[,;\t]*(?=[\r\n]|$)', re.IGNORECASE)
_QUOTED_CELL = re.compile(r'(?<![^,;\t\r\n ])"(?:[^"]|"")*+"')
_TAB_SUFFIXES = (".tsv", ".tab", ".txt")
# The words of headings. In a heading of several words, the role listed first wins.
_ROLE_WORDS = {
    "note": "note notes comment comments description definition context status type category domain pos id "
    "nr remark remarks notiz notizen kommentar anmerkung bemerkung "
    "hinweis beschreibung kontext erklärung erläuterung beispiel explanation example usage "
    "remarque commentaire définition explication nota comentario definición descripción 備考 备注",
    "target": "target tgt trg translation translations translated ziel zielsprache zieltext zielbegriff "
    "übersetzung cible traduction destino traducción 訳語 译文",
    "term": "term terms keep dnt word words name names begriff begriffe benennung wort "
    "fachbegriff stichwort terminus terme termes término términos termine termo термин 用語 术语",
    "source": "source src original quelle quelltext quellsprache quellbegriff ausgangssprache ausgangstext "
    "origen 原文 原語",
}
_ROLES = {word: role for role, words in _ROLE_WORDS.items() for word in words.split()}
_FILLER_WORDS = {"language", "text", "sentence", "segment", "string"}
# What makes an adjective of a language's name, as in `Deutscher Begriff` and `Traduction anglaise`.
_ENDING = re.compile(r"(?:e[mnrs]?|a|s)$")
_KEEP_HEADINGS = {"do not translate", "don't translate", "keep as is", "nicht übersetzen"}
# Whose names for languages are known when the caller gives no languages.
_COMMON_LANGUAGES = ("de", "fr", "es", "it", "ru", "ja", "zh")
# In a corpus, `original` or `translation` may as well say where a sentence came from.
_SIDE_WORDS = {"source", "src", "target", "tgt", "trg"}


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def read_rows(path: str | Path, languages: Sequence[str] = ()) -> list[Row]:
    """Every row that is not empty, with the line it starts in. Cells lose their outer whitespace."""
    text = "".join(decoded([InputFile(Path(path), is_limited=False).content()], path, languages))
    refuse_nul(text, path)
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


class Heading(NamedTuple):
    role: str | None
    language: str | None


def read_heading(cell: str, languages: Sequence[str]) -> Heading | None:
    """What a cell says as a heading, if each of its words is one that headings use."""
    text = " ".join(unicodedata.normalize("NFC", cell).casefold().replace("’", "'").split()).strip(" :*#")
    if text in _KEEP_HEADINGS:
        return Heading("term", None)
    words = _words(text)
    roles = {_ROLES[word] for word in words if word in _ROLES}
    role = next((role for role in _ROLE_WORDS if role in roles), None)
    if language := _language(text, languages):
        return Heading(role if role == "note" and len(words) > 1 else None, language)
    rest = [word for word in words if word not in _ROLES]
    language = _language("-".join(rest), languages) or _language(" ".join(rest), languages)
    if role and rest and not language:
        # What is left of `Term in German` or `Término en inglés` ends with the language.
        language = _named_by_word(rest[-1], languages) if len("".join(rest[:-1])) <= 3 else None
    return Heading(role, language) if language or (role and not rest) else None


def heading_words(cell: str, languages: Sequence[str]) -> set[str]:
    """The roles and the languages that any of a cell's words name."""
    named = (_ROLES.get(word) or _named_by_word(word, languages) for word in _words(cell))
    return set(filter(None, named))


def headed_sides(headings: Sequence[str], languages: LanguagePair, where: str) -> tuple[int, int] | None:
    """The places of the two languages among the headings, or else those of `source` and `target`."""
    read = [read_heading(heading, languages) or Heading(None, None) for heading in headings]
    codes = [code.replace("_", "-") if code and role not in ("note", "term") else None for role, code in read]
    if pair := closest_pair(*languages, [code for code in codes if code]):
        for wanted, code in zip(languages, pair, strict=True):
            is_exact = code in (wanted.lower().replace("_", "-"), base_language(wanted))
            rivals = [
                heading
                for heading, other in zip(headings, codes, strict=True)
                if other == code
                or (other and not is_exact and other not in pair and same_language(wanted, other))
            ]
            if len(rivals) > 1:
                raise NamesakeError(
                    f"{where}: `{rivals[0]}` and `{rivals[1]}` are both {wanted}. Set `columns`."
                )
        return codes.index(pair[0]), codes.index(pair[1])
    roles = [
        heading.role if _SIDE_WORDS.issuperset(_words(cell)) else None
        for cell, heading in zip(headings, read, strict=True)
    ]
    if roles.count("source") == roles.count("target") == 1:
        return roles.index("source"), roles.index("target")
    return None


def _words(heading: str) -> list[str]:
    return [word for word in re.findall(r"[^\W_]+", heading.casefold()) if word not in _FILLER_WORDS]


def _named_by_word(word: str, languages: Sequence[str]) -> str | None:
    written_in = languages if len(languages) > 1 else (*languages, *_COMMON_LANGUAGES)
    return language_named(word, written_in) or language_named(_ENDING.sub("", word), written_in)


def _language(text: str, languages: Sequence[str]) -> str | None:
    if text.replace("_", "-") in (language.lower().replace("_", "-") for language in languages):
        return text
    if not is_language_code(text):
        return language_named(text, languages or _COMMON_LANGUAGES)
    if closest_language(text, languages):
        return text
    # `ID` and `No` head a column of numbers, and many short words spell a code of three letters.
    is_doubtful = text in ("id", "no") or (len(text) == 3 and (languages or len(base_language(text)) > 2))
    return None if is_doubtful else text
