"""Drawn sets are stored at their first draw, so that later data does not change them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from namesake.corpus.pairs import Pair
from namesake.text.files import read_json, write_json


class FrozenSets:
    """The sets that were drawn with these `settings`, if any were. Other settings have a draw of their own.

    `steps` holds each corpus's own preprocessing. It counts for the corpora that were there at the draw:
    rewritten, a held-out pair would not be known again, and would be trained on.
    """

    def __init__(self, folder: str | Path, settings: Mapping[str, Any], steps: Mapping[str, Any]) -> None:
        draws = {path: read_json(path) for path in sorted(Path(folder).glob("draw-*.json"))}
        fitting = [
            path
            for path, draw in draws.items()
            if draw["settings"] == settings
            and all(steps.get(corpus, own) == own for corpus, own in draw["steps"].items())
        ]
        last = max((int(path.stem.removeprefix("draw-")) for path in draws), default=0)
        self.path = fitting[0] if fitting else Path(folder, f"draw-{last + 1}.json")
        self.replaces_a_draw = bool(draws) and not fitting
        self._draw = draws.get(self.path, {"settings": settings, "steps": steps, "sets": {}})
        self.sets = {
            name: [Pair(source, target, tuple(groups)) for source, target, groups in pairs]
            for name, pairs in self._draw["sets"].items()
        }

    def add(self, sets: Mapping[str, list[Pair]]) -> None:
        """Store those sets that are not stored yet."""
        if not sets.keys() <= self.sets.keys():
            self.sets = {**sets, **self.sets}
            write_json(self.path, self._draw | {"sets": self.sets})
