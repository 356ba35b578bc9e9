"""Entity F1 (Xie et al. 2022): the entities of the output against those of the reference."""

from collections import Counter
from collections.abc import Iterable, Sequence

from namesake.evaluation.metrics.base import Metric, ScoredLine
from namesake.text.spans import Span

PARTS = ("matched", "found", "expected")


class EntityF1(Metric):
    """Per-sentence multisets of (type, surface), micro-averaged."""

    title = "Entity F1"
    needs = ("reference", "tagger")
    prominence = 1

    def counts(self, line: ScoredLine) -> Sequence[float]:
        return [entities.total() for entities in compare_entities(line).values()]

    def score(self, totals: Sequence[float]) -> float:
        return f1(*totals)

    def cases(self, totals: Sequence[float]) -> float:
        return totals[PARTS.index("expected")]

    def signature(self) -> str:
        return f"tagger:{self.settings.tagger_name or 'unnamed'}|match:type+surface|case:mixed|average:micro"


def entities_of(text: str, spans: Iterable[Span]) -> Counter[tuple[str, str]]:
    """How often each (type, surface) occurs."""
    return Counter((span.label, span.text(text)) for span in spans)


def compare_entities(line: ScoredLine) -> dict[str, Counter[tuple[str, str]]]:
    """By `PARTS`: the entities of both output and reference, of the output, and of the reference."""
    found = entities_of(line.output, line.output_entities)
    expected = entities_of(line.reference, line.reference_entities)
    return {"matched": found & expected, "found": found, "expected": expected}


def f1(matched: float, found: float, expected: float) -> float:
    return 200 * matched / (found + expected) if matched else 0.0
