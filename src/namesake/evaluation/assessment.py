"""Source-based direct assessment (Xie et al., section 5.4): the sheets that people score."""

import csv
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from namesake.corpus.pairs import digest
from namesake.errors import NamesakeError
from namesake.evaluation.scores import load, save
from namesake.formats.tables import read_rows
from namesake.text.files import read_parallel, whole_file
from namesake.text.words import words

KEY, SHEETS = "key.json", "sheets"
HEADER = ("item", "source", "translation", "score")
# Xie et al. have 12 controls for 88 items. With under 10, one slip would fail an assessor.
CONTROLS_PER_ITEM, LEAST_CONTROLS = 12 / 88, 10


@dataclass(frozen=True)
class Item:
    """One row of a sheet. It stands for all the `systems` that wrote its text, or is a control."""

    assessor: str
    line: int
    systems: list[str]
    spoils: str | None = None  # The item that a control is a worse copy of.


Key = dict[str, Item]


def export(
    source: Path, systems: Mapping[str, Path], folder: Path, assessors: int, lines: int, seed: int
) -> Key:
    """Write a sheet for each assessor, and the key. All translations of a line go to one assessor."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise NamesakeError(f"{folder} is not empty, and may hold people's scores. Name a new folder.")
    numbered = enumerate(read_parallel(source, *systems.values()), 1)
    rows = [(number, texts) for number, texts in numbered if texts[0].strip()]
    chance = random.Random(seed)
    sample = chance.sample(rows, min(lines, len(rows)))
    if len(sample) < assessors:
        raise NamesakeError(
            f"{len(sample)} lines of {source} cannot fill {assessors} sheets. Lower --assessors."
        )
    outputs = [text for _, (_, *texts) in rows for text in texts if text.strip()]
    key: Key = {}
    for place in range(assessors):
        assessor, shown = f"assessor-{place + 1}", {}
        for number, (original, *texts) in sample[place::assessors]:
            for text in dict.fromkeys(texts):
                writers = [name for name, own in zip(systems, texts, strict=True) if own == text]
                name = _item_name(seed, number, original, text)
                key[name], shown[name] = Item(assessor, number, writers), (original, text)
        spoilable = [name for name, (_, text) in shown.items() if text.strip()]
        wanted = max(round(CONTROLS_PER_ITEM * len(shown)), LEAST_CONTROLS)
        for name in chance.sample(spoilable, min(wanted, len(spoilable))):
            original, text = shown[name]
            control = _item_name(seed, name)
            key[control] = Item(assessor, key[name].line, [], spoils=name)
            shown[control] = original, spoilt(text, chance.choice(outputs), chance)
        order = chance.sample(list(shown), len(shown))
        _write_sheet(folder / SHEETS / f"{assessor}.csv", [(name, *shown[name], "") for name in order])
    save(folder / KEY, Key, key)
    return key


def spoilt(text: str, other: str, chance: random.Random) -> str:
    """A third of its words give way to a run from another line, so that only reading shows the harm."""
    own, foreign = words(text), words(other)
    if not own:
        return ""
    size = max(1, round(len(own) / 3))
    start, taken = chance.randint(0, len(own) - size), chance.randint(0, max(len(foreign) - size, 0))
    before, after = text[: own[start].start], text[own[start + size - 1].end :]
    run = foreign[taken : taken + size]
    changed = before + (other[run[0].start : run[-1].end] if run else "") + after
    return changed if changed != text else (before + after).strip()


def read_scores(folder: Path) -> tuple[Key, dict[str, float]]:
    """The key, and the score of each item that has one. Sheets may be renamed, and their rows sorted."""
    if not (folder / KEY).is_file():
        raise NamesakeError(f"{folder} has no {KEY}. Give the folder that `namesake assess export` wrote.")
    key = load(folder / KEY, Key)
    scores: dict[str, float] = {}
    places: dict[str, str] = {}
    for sheet in sorted((folder / SHEETS).glob("[!.~]*")):
        rows = read_rows(sheet)
        names = [cell.casefold() for cell in rows[0].cells] if rows else []
        if not {"item", "score"} <= set(names):
            raise NamesakeError(f"{sheet} does not begin with the columns `item` and `score`. Put them back.")
        for row in rows[1:]:
            name, cell = (row.cell(names.index(column)) for column in ("item", "score"))
            where = f"{sheet}, line {row.line}"
            if name not in key:
                raise NamesakeError(
                    f"{where}: {folder / KEY} has no item {name!r}. Use this export's sheets."
                )
            if cell and name in places:
                raise NamesakeError(
                    f"{where}: this item also has a score in {places[name]}. Keep one of them."
                )
            if cell:
                scores[name], places[name] = _score(cell, where), where
    if not scores:
        raise NamesakeError(f"No sheet in {folder / SHEETS} has a score. Put the filled sheets there.")
    return key, scores


def _score(cell: str, where: str) -> float:
    try:
        score = float(cell.replace(",", "."))
    except ValueError:
        score = -1
    if not 0 <= score <= 100:
        raise NamesakeError(f"{where}: the score is {cell!r}. Give a number from 0 to 100.")
    return score


def _item_name(*parts: object) -> str:
    """It tells nothing, differs for other texts, and is not taken for a number by a spreadsheet."""
    return f"i{digest(repr(parts)):016x}"


def _write_sheet(path: Path, rows: Sequence[Sequence[str]]) -> None:
    # Excel needs the byte-order mark to read UTF-8, and would run a cell that starts like a formula.
    with whole_file(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as stream:
        guarded = (["'" * cell.lstrip().startswith(tuple("=+-@")) + cell for cell in row] for row in rows)
        csv.writer(stream).writerows([HEADER, *guarded])
