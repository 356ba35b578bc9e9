"""What a metric is given, and what it must define."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from namesake.evaluation.bootstrap import Estimate, Statistics
from namesake.text.spans import Span


@dataclass(frozen=True)
class MetricSettings:
    source_language: str = ""
    target_language: str = ""
    glossary_size: int = 0
    tagger_name: str | None = None
    bleu: Mapping[str, Any] = field(default_factory=dict)


class ScoredLine(NamedTuple):
    """One translated line. `intact` is None if it has nothing to keep intact."""

    source: str
    output: str
    reference: str
    output_entities: Sequence[Span] = ()
    reference_entities: Sequence[Span] = ()
    intact: bool | None = None
    more_references: Sequence[str] = ()
    mentions: Sequence[str] = ()
    terms: Sequence[Sequence[str]] = ()  # Each is a source term, and then the targets that are right.

    @property
    def references(self) -> list[str]:
        return list(dict.fromkeys([self.reference, *self.more_references]))


class Metric(ABC):
    """A score from 0 to 100, higher being better, made of counts that add up over lines."""

    title: ClassVar[str]
    # Of "reference", "tagger", "mentions" and "terms". Without them the metric is left out.
    needs: ClassVar[Sequence[str]] = ("reference",)
    # Pages show the most prominent first.
    prominence: ClassVar[int] = 0
    in_significance_table: ClassVar[bool] = True

    def __init__(self, settings: MetricSettings) -> None:
        self.settings = settings
        self.statistics = Statistics(self.score)
        self._lines = 0

    @abstractmethod
    def counts(self, line: ScoredLine) -> Sequence[float]:
        """The line's sufficient statistics."""

    @abstractmethod
    def score(self, totals: Sequence[float]) -> float:
        """The score of the lines whose counts sum to `totals`."""

    @abstractmethod
    def signature(self) -> str:
        """All that another person needs to get the same score."""

    def cases(self, totals: Sequence[float]) -> float:
        """How many cases the score rests on."""
        return self._lines

    def add(self, unit: int, line: ScoredLine) -> Sequence[float]:
        """Gives the line's counts. Lines of one `unit` are resampled together."""
        self.statistics.add(unit, counts := self.counts(line))
        self._lines += 1
        return counts

    def estimate(self, seed: int) -> Estimate | None:
        """The score of the lines added so far, or None if they hold no case."""
        cases = int(self.cases(self.statistics.totals())) if self._lines else 0
        return self.statistics.estimate(n=cases, signature=self.signature(), seed=seed) if cases else None


def estimates(metrics: Mapping[str, Metric], seed: int) -> dict[str, Estimate]:
    """By name, for the metrics that met a case."""
    return {name: estimate for name, metric in metrics.items() if (estimate := metric.estimate(seed))}
