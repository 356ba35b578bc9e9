"""A table as floats for a paper in one or two columns. They need the packages booktabs and graphicx."""

import math
import re
import textwrap
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from namesake.evaluation.metrics import metric_titles
from namesake.report.cells import Grid, Row, ScoreCell, spell, visible
from namesake.report.headings import heading

# By system, test set and metric.
PValues = Mapping[tuple[str, str, str], float]

MARKS = {0.01: r"\ddagger", 0.05: r"\dagger"}
# Characters of small type in a column and across a page of ACL's layout, and lines on such a page.
COLUMN, PAGE, LINES_PER_FLOAT = 52, 108, 50
GAP, LONG_CELL, SHORT_HEADING = 2, 32, 10

_ESCAPES = str.maketrans(
    {
        **{char: "\\" + char for char in "&%$#_{}"},
        # At the start of a row these would become arguments of the `\\` before them.
        **{char: "{" + char + "}" for char in "[*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
    }
)
# All but the Latin letters and signs that pdfLaTeX can set in the T1 encoding.
_BEYOND_PDFLATEX = re.compile("[^ -\u017e–—‘’‚“”„…€]|[ĦħĸĿŀŉŦŧ]")


class _Column(NamedTuple):
    heading: str
    cells: Row
    is_figure: bool

    @property
    def width(self) -> int:
        return max(len(spell(cell)) + 5 * bool(getattr(cell, "spread", None)) for cell in self.cells)

    @property
    def wraps(self) -> bool:
        return self.width > LONG_CELL

    def heading_lines(self) -> list[str]:
        room = max(self.width, SHORT_HEADING)
        return textwrap.wrap(self.heading, room, break_long_words=False, break_on_hyphens=False)

    def room(self) -> int:
        return max(self.width, *map(len, self.heading_lines())) + GAP


def latex_table(name: str, caption: str, grid: Grid, figures: Sequence[bool], marks: PValues) -> str:
    """`figures` says which columns hold figures. A table with no rows is only a comment."""
    if not grid.rows:
        return "% This experiment has nothing to show in this table.\n"
    columns, notes = _shown_columns(grid, figures)
    scores = _Scores([cell for row in grid.rows for cell in row], marks)
    wrapping = sum(column.wraps for column in columns)
    fixed = sum(GAP if column.wraps else column.room() for column in columns)
    wrapped = max((PAGE - fixed) // max(wrapping, 1), LONG_CELL // 2)
    environment = "table" if fixed <= COLUMN and not wrapping else "table*"
    paragraph = rf"p{{{wrapped / PAGE:.2f}\linewidth}}"
    sides = "".join(paragraph if one.wraps else "r" if one.is_figure else "l" for one in columns)
    captions = " ".join([escape(" ".join([caption, *notes])), *scores.key()])
    label = f"\\label{{tab:{name.replace('_', '-')}}}"
    lines = []
    for part, body in enumerate(_bodies(columns, scores, wrapped)):
        lines += [
            rf"\begin{{{environment}}}[tp]",
            r"\centering\small\setlength{\tabcolsep}{4pt}",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{sides}}}",
            r"\toprule",
            " & ".join(map(_heading, columns)) + r" \\",
            r"\midrule",
            *body,
            r"\bottomrule",
            r"\end{tabular}}",
            rf"\caption{{{captions} (Continued.)}}" if part else rf"\caption{{{captions}}}{label}",
            rf"\end{{{environment}}}",
        ]
    return "\n".join(lines) + "\n"


def escape(text: str) -> str:
    """XeLaTeX and LuaLaTeX get every character. pdfLaTeX gets the number of one that would stop it."""
    escaped = re.sub("-(?=-)", "-{}", unicodedata.normalize("NFC", visible(text)).translate(_ESCAPES))
    return _BEYOND_PDFLATEX.sub(
        lambda one: rf"\ifdefined\Umathchar {one[0]}\else{{[U+{ord(one[0]):04X}]}}\fi{{}}", escaped
    )


def _shown_columns(grid: Grid, figures: Sequence[bool]) -> tuple[list[_Column], list[str]]:
    """Those that say something, and for the caption what all rows have in common."""
    columns, notes = [], []
    for name, cells, is_figure in zip(grid.columns, zip(*grid.rows, strict=True), figures, strict=True):
        distinct = set(map(spell, cells))
        if name == "testset" and len(distinct) == 1:
            notes.append(f"Test set: {cells[0]}.")
        elif distinct != {""} and (name, distinct) != ("seeds", {"1"}):
            titles = metric_titles() if name == "metric" else {}
            columns.append(_Column(heading(name), [titles.get(cell, cell) for cell in cells], is_figure))
    return columns, notes


def _heading(column: _Column) -> str:
    text = r"\\".join(rf"\textbf{{{escape(line)}}}" for line in column.heading_lines())
    if len(column.heading_lines()) > 1:
        text = rf"\begin{{tabular}}[b]{{@{{}}{'r' if column.is_figure else 'l'}@{{}}}}{text}\end{{tabular}}"
    # Spreads and marks stand to the right of the scores.
    has_scores = any(isinstance(cell, ScoreCell) for cell in column.cells)
    return rf"\multicolumn{{1}}{{c}}{{{text}}}" if has_scores else text


def _bodies(columns: Sequence[_Column], scores: "_Scores", wrapped: int) -> Iterator[list[str]]:
    """The rows, in parts that fit a page. A rule parts the test sets, where they lead."""
    body: list[str] = []
    used, last = 0, None
    for row in zip(*(column.cells for column in columns), strict=True):
        long = [len(spell(cell)) for cell, column in zip(row, columns, strict=True) if column.wraps]
        height = math.ceil(max([1, *long]) / wrapped)
        if body and used + height > LINES_PER_FLOAT:
            yield body
            body, used = [], 0
        if body and row[0] != last and columns[0].heading == heading("testset"):
            body.append(r"\midrule")
        cells = (
            scores.spelt(cell) if isinstance(cell, ScoreCell) and cell else _plain(spell(cell), column)
            for cell, column in zip(row, columns, strict=True)
        )
        body.append(" & ".join(cells) + r" \\")
        used, last = used + height, row[0]
    yield body


def _plain(text: str, column: _Column) -> str:
    if column.is_figure:
        text = f"{int(text):,}" if re.fullmatch("[1-9][0-9]{4,}", text) and column.heading != "Line" else text
        return re.sub("^-", "$-$", escape(text))
    if not column.wraps:
        return escape(text)
    # URLs and signatures have no spaces to wrap at.
    pieces = re.split(r"(?<=[/=?|])|(?<=\.)(?=\w)", text)
    return r"\raggedright\let\\\tabularnewline " + r"\allowbreak{}".join(map(escape, pieces))


class _Scores:
    """The scores of one table: which is the best of its kind, and which differ from the baseline's."""

    def __init__(self, cells: Row, marks: PValues) -> None:
        scores = [cell for cell in cells if isinstance(cell, ScoreCell) and cell]
        rivals = defaultdict(list)
        for cell in scores:
            rivals[cell.contest].append(float(cell))
        self._best = {contest: max(values) for contest, values in rivals.items() if len(values) > 1}
        self._marks = marks
        self._has_spread = any(cell.spread is not None for cell in scores)
        self._is_tested = any((cell.system, *cell.contest) in marks for cell in scores)

    def spelt(self, cell: ScoreCell) -> str:
        text = cell.replace("-", "$-$")
        text = rf"\textbf{{{text}}}" if float(cell) == self._best.get(cell.contest) else text
        p = self._marks.get((cell.system, *cell.contest), 1.0)
        mark = next((f"^{{{sign}}}" for level, sign in MARKS.items() if p < level), "")
        spread = "" if cell.spread is None else rf"_{{\pm{cell.spread:.2f}}}"
        # Boxes of one width keep the decimal points under each other.
        if self._has_spread:
            return rf"{text}\makebox[2.4em][l]{{${{}}{mark}{spread}$}}"
        return rf"{text}\makebox[0.5em][l]{{${{}}{mark}$}}" if self._is_tested else text

    def key(self) -> Iterator[str]:
        if self._best:
            yield "The best is in bold."
        if self._has_spread:
            yield r"$\pm$ is the standard deviation over seeds."
        if self._is_tested:
            levels = " and ".join(f"${sign}$ at $p<{level}$" for level, sign in reversed(MARKS.items()))
            yield f"Differs from the baseline: {levels} (paired bootstrap, Holm's correction)."
