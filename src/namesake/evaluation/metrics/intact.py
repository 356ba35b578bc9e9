"""The share of lines with no error, among those that have a span or an error."""

from collections.abc import Sequence

from namesake.check.problems import RULES_VERSION
from namesake.evaluation.bootstrap import share
from namesake.evaluation.metrics.base import Metric, ScoredLine


class Intact(Metric):
    title = "Intact"
    needs = ()
    prominence = 2
    in_significance_table = False

    def counts(self, line: ScoredLine) -> Sequence[float]:
        return [line.intact is True, line.intact is not None]

    def score(self, totals: Sequence[float]) -> float:
        return share(totals)

    def cases(self, totals: Sequence[float]) -> float:
        return totals[1]

    def signature(self) -> str:
        languages = f"{self.settings.source_language}-{self.settings.target_language}"
        return f"languages:{languages}|terms:{self.settings.glossary_size}|rules:{RULES_VERSION}"
