"""What lies behind one entity F1: types, seen and unseen names, entity-rich lines and examples."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from namesake.evaluation.bootstrap import Estimate
from namesake.evaluation.examples import Sample
from namesake.evaluation.metrics.base import Metric, MetricSettings, ScoredLine, estimates
from namesake.evaluation.metrics.entity_f1 import EntityF1, compare_entities
from namesake.evaluation.name_recall import NameRecall
from namesake.evaluation.scores import EntityExample, Excerpt

NAME_GROUPS = ("seen", "unseen")
RICH_LINE_METRICS = ("bleu", "entity_f1")
HIGHEST_THRESHOLD = 10
_EXAMPLES = 6


class EntityAnalysis:
    """`seen` holds the names that occur in training, if that is known."""

    def __init__(self, settings: MetricSettings, seen: Collection[str] | None, seed: int) -> None:
        self.by_type: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.by_group: dict[str, Counter[str]] = {group: Counter() for group in NAME_GROUPS}
        self.examples = Sample[EntityExample](seed)
        self._seen, self._seed = seen, seed
        self._groups = {group: EntityF1(settings) for group in NAME_GROUPS}
        self._recall = NameRecall(seen)
        self._richness: dict[int, int] = {}

    def add(self, number: int, line: ScoredLine) -> None:
        for part, entities in compare_entities(line).items():
            for label, text in entities.elements():
                self.by_type[label][part] += 1
                if self._seen is not None:
                    self.by_group["seen" if text in self._seen else "unseen"][part] += 1
        self._richness[number] = len(line.reference_entities)
        self._recall.add(number, line)
        if self._seen is not None:
            for group, metric in self._groups.items():
                metric.add(number, _with_names(line, self._seen, among=group == "seen"))
        if line.reference_entities:
            reference = Excerpt(line.reference, list(line.reference_entities))
            output = Excerpt(line.output, list(line.output_entities))
            self.examples.offer(number, EntityExample(number, line.source, reference, output), _EXAMPLES)

    def estimates(self) -> dict[str, Estimate]:
        return estimates(self._groups, self._seed) | self._recall.estimates(self._seed)

    def rich_lines(self, metrics: Mapping[str, Metric]) -> dict[int, dict[str, float]]:
        """For each k, the scores on the lines whose reference has at least k entities."""
        most = max(self._richness.values(), default=0)
        curve = {}
        for threshold in range(min(most, HIGHEST_THRESHOLD) + 1) if most else ():
            lines = [number for number, count in self._richness.items() if count >= threshold]
            scores = {name: metrics[name].statistics.value_on(lines) for name in RICH_LINE_METRICS}
            curve[threshold] = {"lines": len(lines), **scores}
        return curve


def _with_names(line: ScoredLine, names: Collection[str], *, among: bool) -> ScoredLine:
    """The line with only the entities that are among the names, or only those that are not."""
    found = [span for span in line.output_entities if (span.text(line.output) in names) == among]
    expected = [span for span in line.reference_entities if (span.text(line.reference) in names) == among]
    return line._replace(output_entities=found, reference_entities=expected)
