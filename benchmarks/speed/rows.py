"""The rows of results/bench.tsv, and the notes on how they came about."""

import csv
from pathlib import Path
from statistics import median
from typing import NamedTuple

from namesake.text.files import read_json, write_json

TABLE, NOTES = Path("results/bench.tsv"), Path("results/bench.json")
COLUMNS = ("measure", "ours", "peer", "unit", "ratio")
REPEATS = 3


class Row(NamedTuple):
    measure: str
    ours: float
    peer: float
    unit: str
    more_is_better: bool = True

    def cells(self):
        ratio = self.ours / self.peer if self.more_is_better else self.peer / self.ours
        return [self.measure, f"{self.ours:.2f}", f"{self.peer:.2f}", self.unit, f"{ratio:.2f}"]


def in_turn(**contestants):
    """Each contestant's results, taken in alternation so that a slow spell of the machine hits all alike."""
    results = {name: [] for name in contestants}
    for repeat in range(1, REPEATS + 1):
        for name, run in contestants.items():
            results[name].append(run())
            print(f"{name}, run {repeat} of {REPEATS}: {results[name][-1]}", flush=True)
    return results


def middle(results, key):
    return median(result[key] for result in results)


def memory_row(measure, ours, peer):
    return Row(f"{measure}_memory", middle(ours, "megabytes"), middle(peer, "megabytes"), "peak MB", False)


def record(group, rows, notes):
    """Rows of other groups stay, so that one group can be run by itself."""
    kept = read_json(NOTES) if NOTES.exists() else {}
    kept[group] = {"rows": [row.cells() for row in rows], **notes}
    write_json(NOTES, kept)
    with TABLE.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream, delimiter="\t", lineterminator="\n")
        writer.writerows([COLUMNS, *(row for one in kept.values() for row in one["rows"])])
