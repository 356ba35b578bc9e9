"""Wrapped lines are joined. Paragraphs, lists, columns and indentation are kept."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from namesake.check.variants import Piece
from namesake.find.casing import is_word, starts_sentence
from namesake.find.patterns import blank
from namesake.protect.markup import BLOCK_TAGS
from namesake.protect.messages.expansion import Expansion, Line, Setting, copied, part_of
from namesake.text.scripts import UNSPACED
from namesake.text.spans import Span, replace

# A text whose longest line has this many characters was wrapped to fit a window, as its translation will be.
WRAPPED_WIDTH = 60
_FULL_LINE = 40

_ROW = regex.compile(r"[^\s](?:[^\n]*[^\s])?")
_MARKER = regex.compile(r"(?:[-*+•·–—]|>+|#{1,6}|\d{1,2}[.)]|[a-z]\)) +(?=\S)")
_COLUMN_GAP = regex.compile(r" {3,}|(?<![.!?:]) {2}| *\t[ \t]*")
_BLOCK = "|".join(sorted(BLOCK_TAGS))
_OWN_LINE = regex.compile(
    rf"""(?ix) --?[a-z] | [|$] \s | [-=~*_`]{{3}} | </?(?:{_BLOCK})\b | \.\.\s
    | \S+:\s | (?-i:\p{{Lu}}) \S*(?:\ \S+)?:(?:\s|$)"""
)
_ENDED = regex.compile(
    rf"""(?irx) (?: [.!?…:;。！？：؟।] [\p{{Pf}}\p{{Pi}}\p{{Pe}}"']* (?:</\w+>)* | </?(?:{_BLOCK})\b[^<>]*>
    | \| | [-=~*_`]{{3}} ) \Z"""
)
_VERBATIM = regex.compile(r"(?is)<pre\b.*?(?:</pre>|\Z)")
_FIRST_WORD = regex.compile(r"(?:<[^<>]*>|[\p{Ps}\p{Pi}\p{Pf}\"'*_])*+(\p{L}*)")
_LAST_WORD = regex.compile(r"(?r)(\p{L}*)([-,]?)\Z")
# No line may begin with what would be read as a list marker, or with the unit of a number.
_NEXT_WORD = regex.compile(r" +([^ ]+(?:(?<=\x00) \p{L}{1,3}(?!\p{L})[^ ]*)?(?: [\p{P}\p{S}]+(?= |$))*)")
_UNSPACED = regex.compile(rf"[{UNSPACED}\u3000-\u303f\uff00-\uffef]")
# After a hyphen, these show that a word was cut short: `Vor- und Nachname`.
_CONJUNCTIONS = ("und", "oder", "bzw", "sowie", "and", "or", "en", "of", "och", "og", "eller", "ja")


class _Cell(NamedTuple):
    """A line's text after its indentation and list marker, or a column of it."""

    start: int
    end: int
    column: int
    is_alone: bool  # Whether nothing but indentation shares its line.
    is_last: bool


def unwrapped(line: Line, setting: Setting) -> Expansion | None:
    text = line.text
    if "\n" not in text and "  " not in text:
        return None
    if "\n" not in text and "   " not in text.strip() and not text.startswith((" ", "-")):
        return None
    cells = list(_cells(text, blank(text, setting.spans(line))))
    if not cells or cells[0][:2] == (0, len(text)):
        return None
    width = max(cell.column + cell.end - cell.start for cell in cells)
    verbatim = [range(*found.span()) for found in _VERBATIM.finditer(text)]
    runs = [[cells[0]]]
    for index, (above, below) in enumerate(pairwise(cells)):
        is_free = not any(below.start in block for block in verbatim)
        if (
            is_free
            and _fits_under(text, above, below)
            and _goes_on(text, cells, index, width, setting.source)
        ):
            runs[-1].append(below)
        else:
            runs.append([below])

    def join(texts: Sequence[str]) -> str:
        laid_out = [
            _wrapped(line._replace(text=new), run, text, setting)
            for new, run in zip(texts, runs, strict=True)
        ]
        return replace(text, [Span(run[0].start, run[-1].end, "") for run in runs], laid_out)[0]

    return Expansion([part_of(line, _joined(line, run, setting.source)) for run in runs], join)


def _cells(text: str, free: str) -> Iterator[_Cell]:
    """`free` is the text with its spans blanked, so that none is cut."""
    for row in _ROW.finditer(free):
        margin, marker = free.rfind("\n", 0, row.start()) + 1, _MARKER.match(text, *row.span())
        start = marker.end() if marker and free[marker.end() - 1] == " " else row.start()
        gaps = [gap.span() for gap in _COLUMN_GAP.finditer(free, start, row.end())]
        for gap in [*gaps, (row.end(), row.end())]:
            column = len(text[margin:start].expandtabs())
            yield _Cell(start, gap[0], column, start == row.start() and not gaps, gap[0] == row.end())
            start = gap[1]


def _fits_under(text: str, above: _Cell, below: _Cell) -> bool:
    """Whether the layout allows that the second line carries on the first."""
    if not (above.is_last and below.is_alone) or text.count("\n", above.end, below.start) != 1:
        return False
    if text[text.rfind("\n", 0, above.start) + 1 : above.start].startswith("#"):
        return False
    # Only the first line of a paragraph may be indented, and only a line of a table may hang.
    is_indented = above.is_alone and not below.column and above.end - above.start >= _FULL_LINE
    is_hanging = not above.is_alone and 0 < below.column - above.column <= 2
    # In XML, a sentence begins right after its tag, and goes on under the tag's indentation.
    is_opening = above.is_alone and below.column > above.column and "\n" not in text[: above.start]
    is_opening = is_opening and bool(_ENDED.search(text.rstrip()))
    is_own = _OWN_LINE.match(text, below.start, below.end)
    return (above.column == below.column or is_indented or is_hanging or is_opening) and not is_own


def _goes_on(text: str, cells: Sequence[_Cell], index: int, width: int, language: str) -> bool:
    """Whether the words say so too."""
    above, below = cells[index : index + 2]
    first, second = (text[cell.start : cell.end] for cell in (above, below))
    length = above.column + len(first) * (2 if _UNSPACED.match(first[-1]) else 1)
    is_full = length >= _FULL_LINE and length + len(second.partition(" ")[0]) >= 0.8 * width
    last, following = _LAST_WORD.search(first), _FIRST_WORD.match(second)
    assert last and following
    if _ENDED.search(first):
        # Before a word in lower case, the stop is an abbreviation's.
        return is_full and first[-1] == "." and following[1][:1].islower() and not first[0].islower()
    # Nothing else hangs under a list item or a table's cell.
    if (last[2] == "-" and last[1]) or (below.column and not above.is_alone):
        return True
    ends = any(_ENDED.search(text, cell.start, cell.end) for cell in cells[index + 1 : index + 4])
    if following[1][:1].islower():
        # Lines that all begin in lower case, and end in no stop, are a list.
        return is_full or ends or not first[0].islower()
    if following[1][:1].isupper() and starts_sentence(following[1], language):
        return False
    return is_full or (ends and " " in first and not last[1][:1].isupper()) or (ends and first[-1] in "、，")


def _joined(line: Line, run: Sequence[_Cell], language: str) -> Iterator[Piece]:
    text = line.text
    for above, below in pairwise(run):
        last, following = (
            _LAST_WORD.search(text, above.start, above.end),
            _FIRST_WORD.match(text, below.start),
        )
        assert last and following
        end, space = above.end, " "
        if last[2] == "-" and last[1] and following[1] not in _CONJUNCTIONS:
            end, space = end - (following[1].islower() and is_word(last[1] + following[1], language)), ""
        elif _UNSPACED.match(text[end - 1]) and _UNSPACED.match(text[below.start]):
            space = ""
        yield from (copied(line, above.start, end), Piece(space, end, below.start))
    yield copied(line, run[-1].start, run[-1].end)


def _wrapped(translation: Line, run: Sequence[_Cell], source: str, setting: Setting) -> str:
    """To the width of the source's lines, at spaces outside the spans."""
    text, width = translation.text, max(cell.column + cell.end - cell.start for cell in run)
    if len(run) == 1 or width < WRAPPED_WIDTH:
        return text
    spans = setting.spans_in_translation(text, translation)
    line_break = source[run[0].end : run[1].start].lstrip(" \t")
    breaks, start = [], -run[0].column
    for word in _NEXT_WORD.finditer(blank(text, spans)):
        if word.end() - start > width:
            breaks.append(Span(word.start(), word.start(1), ""))
            start = word.start(1) - run[1].column
    return replace(text, breaks, [line_break] * len(breaks))[0]
