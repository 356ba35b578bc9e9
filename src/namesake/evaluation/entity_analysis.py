"""What lies behind one entity F1: types, seen and unseen names, entity-rich lines and examples."""

import hashlib
import json
from bisect import insort
from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any

from namesake.evaluation.bootstrap import Estimate, Statistics
from namesake.evaluation.entities import Entities, EntityScore, entities_of
from namesake.evaluation.name_recall import NameRecall
from namesake.text.spans import Span

NAME_GROUPS = ("seen", "unseen")
HIGHEST_THRESHOLD = 10
_EXAMPLES = 6


class EntityAnalysis:
    """Takes the rows of `Scorer`. `seen` holds the names that occur in training, if that is known."""

    def __init__(
        self, tagger_name: str | None, second_tagger_name: str | None, seen: Collection[str] | None, seed: int
    ) -> None:
        self.score = EntityScore(tagger_name)
        self._second = EntityScore(second_tagger_name)
        self._seen = seen
        self._groups = {group: EntityScore(tagger_name) for group in NAME_GROUPS}
        self._recall = NameRecall(seen)
        self._seed = seed
        self._richness: dict[int, int] = {}
        self._examples: list[tuple[bytes, dict[str, Any]]] = []

    def add(self, number: int, row: Mapping[str, str]) -> None:
        if "second_reference_entities" in row and "second_hypothesis_entities" in row:
            self._second.add(number, *_entities(row, "second_"))
        if "reference_entities" not in row or "hypothesis_entities" not in row:
            return
        found, expected = _entities(row)
        self.score.add(number, found, expected)
        self._richness[number] = expected.total()
        names = Counter(text for _, text in expected.elements())
        self._recall.add(number, names, row["source"], row["hypothesis"])
        if self._seen is not None:
            seen_found, seen_expected = _among(found, self._seen), _among(expected, self._seen)
            self._groups["seen"].add(number, seen_found, seen_expected)
            self._groups["unseen"].add(number, found - seen_found, expected - seen_expected)
        if expected:
            self._offer_example(number, row)

    def estimates(self) -> dict[str, Estimate]:
        scores = {"second_tagger": self._second, **self._groups}
        found = {name: estimate for name, score in scores.items() if (estimate := score.estimate(self._seed))}
        return found | self._recall.estimates(self._seed)

    def group_counts(self) -> dict[str, Counter[str]]:
        return {group: score.counts() for group, score in self._groups.items()}

    def rich_lines(self, bleu: Statistics) -> dict[str, dict[str, float]]:
        """For each k, the scores on the lines whose reference has at least k entities."""
        most = max(self._richness.values(), default=0)
        curve = {}
        for threshold in range(min(most, HIGHEST_THRESHOLD) + 1) if most else ():
            lines = [number for number, count in self._richness.items() if count >= threshold]
            curve[str(threshold)] = {
                "lines": len(lines),
                "bleu": bleu.value_on(lines),
                "entity_f1": self.score.statistics.value_on(lines),
            }
        return curve

    def examples(self) -> list[dict[str, Any]]:
        return sorted((example for _, example in self._examples), key=lambda example: example["line"])

    def _offer_example(self, number: int, row: Mapping[str, str]) -> None:
        """The choice depends on the reference alone, so all systems show the same lines."""
        rank = hashlib.sha256(f"{self._seed}:{number}".encode()).digest()
        example = {"line": number, "source": row["source"]} | {
            side: {"text": row[side], "spans": _spans(row[f"{side}_entities"])}
            for side in ("reference", "hypothesis")
        }
        insort(self._examples, (rank, example), key=lambda ranked: ranked[0])
        del self._examples[_EXAMPLES:]


def _spans(record: str) -> list[Span]:
    return [Span(*span) for span in json.loads(record)]


def _entities(row: Mapping[str, str], prefix: str = "") -> list[Entities]:
    return [
        entities_of(row[side], _spans(row[f"{prefix}{side}_entities"]))
        for side in ("hypothesis", "reference")
    ]


def _among(entities: Entities, names: Collection[str]) -> Entities:
    return Counter({(label, text): count for (label, text), count in entities.items() if text in names})
