"""A WMT campaign's files: references, the systems' submissions, and what people thought of them."""

import math
import re
from collections import defaultdict
from pathlib import Path

from namesake.errors import NamesakeError
from namesake.text.files import read_lines

COLUMNS = ("LP", "HUMAN", "SYSTEM")
# A system's name becomes part of a path.
_NAME = re.compile(r"\w[\w.+-]*")


def read_human_scores(path: str | Path) -> dict[str, dict[str, float]]:
    """Scores by language pair and system, from a table whose columns are parted by spaces."""
    rows = (line.split() for line in read_lines(path))
    header = next(rows, [])
    if not set(COLUMNS) <= set(header):
        raise NamesakeError(f"{path}, line 1: name the columns, as in `{' '.join(COLUMNS)}`.")
    scores: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for number, row in enumerate(rows, 2):
        if not row:
            continue
        try:
            pair, human, system = map(dict(zip(header, row, strict=True)).__getitem__, COLUMNS)
            score = float(human)
        except ValueError:
            score = math.nan
        if not math.isfinite(score):
            raise NamesakeError(
                f"{path}, line {number}: write {len(header)} columns, with a number as HUMAN."
            )
        if not _NAME.fullmatch(system):
            raise NamesakeError(f"{path}, line {number}: name the system with letters, digits and `._+-`.")
        if system in scores[pair]:
            raise NamesakeError(f"{path}, line {number}: {system} has a score for {pair} already. Keep one.")
        scores[pair][system] = score
    return dict(scores)


def reference_name(test_set: str, pair: str) -> str:
    source, target = pair.split("-")
    return f"references/{test_set}-{source}{target}-ref.{target}"


def find_submissions(folder: Path, test_set: str, pair: str) -> dict[str, Path]:
    """By system. WMT's own archive has one more level of folders, for the test set."""
    start, end = f"{test_set}.", f".{pair}"
    return {
        file.name.removeprefix(start).removesuffix(end): file
        for place in (pair, f"{test_set}/{pair}")
        for file in sorted((folder / "system-outputs" / place).glob(f"{start}*{end}"))
    }
