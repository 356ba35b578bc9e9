"""Entity F1 (Xie et al. 2022): the entities of the output against those of the reference."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from namesake.evaluation.bootstrap import Estimate, Statistics
from namesake.text.spans import Span

Entities = Counter[tuple[str, str]]


def entities_of(line: str, spans: Iterable[Span]) -> Entities:
    return Counter((span.label, span.text(line)) for span in spans)


def f1(counts: Sequence[float]) -> float:
    """The formula for `(matched, in the output, in the reference)`."""
    matched, found, expected = counts
    return 200 * matched / (found + expected) if matched else 0.0


def entity_signature(tagger_name: str | None) -> str:
    return f"tagger:{tagger_name or 'unnamed'}|match:type+surface|case:mixed|average:micro"


class EntityScore:
    """Per-sentence multisets of (type, surface), micro-averaged."""

    def __init__(self, tagger_name: str | None) -> None:
        self._signature = entity_signature(tagger_name)
        self.statistics = Statistics(f1)
        self.by_type: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def add(self, unit: int, found: Entities, expected: Entities) -> None:
        parts = {"matched": found & expected, "found": found, "expected": expected}
        self.statistics.add(unit, [entities.total() for entities in parts.values()])
        for part, entities in parts.items():
            for (label, _), count in entities.items():
                self.by_type[label][part] += count

    def counts(self) -> Counter[str]:
        return sum(self.by_type.values(), Counter())

    def estimate(self, seed: int) -> Estimate | None:
        expected = self.counts()["expected"]
        if not expected:
            return None
        return self.statistics.estimate(n=expected, signature=self._signature, seed=seed)
