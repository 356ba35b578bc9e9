"""Whether the names and terms that a test set gives for a line are in its translation."""

from collections.abc import Iterable, Sequence

from namesake.evaluation.bootstrap import share
from namesake.evaluation.metrics.base import Metric, ScoredLine


class _Found(Metric):
    """As in the benchmarks' own scripts, a text counts in any case, and also inside a longer word."""

    prominence = 1

    def score(self, totals: Sequence[float]) -> float:
        return share(totals)

    def cases(self, totals: Sequence[float]) -> float:
        return totals[1]

    def signature(self) -> str:
        return "match:substring|case:folded"


class EntityAccuracy(_Found):
    """M-ETA (Conia et al. 2024): the share of lines whose output holds any of their gold mentions."""

    title = "M-ETA"
    needs = ("mentions",)

    def counts(self, line: ScoredLine) -> Sequence[float]:
        return [_holds(line.output, line.mentions), bool(line.mentions)]


class TermSuccess(_Found):
    """The share of the lines' terms that have one of their targets in the output."""

    title = "Term success"
    needs = ("terms",)

    def counts(self, line: ScoredLine) -> Sequence[float]:
        return [sum(_holds(line.output, targets) for _, *targets in line.terms), len(line.terms)]


def _holds(output: str, texts: Iterable[str]) -> bool:
    return any(text.casefold() in output.casefold() for text in texts)
