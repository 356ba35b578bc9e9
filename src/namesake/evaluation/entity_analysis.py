"""What lies behind one entity F1: types, seen and unseen names, entity-rich lines and examples."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import product
from typing import Any

import ahocorasick
import numpy as np

from namesake.annotate.taggers.labels import OUTSIDE, spans_from_tags
from namesake.evaluation.bootstrap import Estimate, Statistics, share
from namesake.evaluation.examples import Sample
from namesake.evaluation.metrics.base import Metric, MetricSettings, ScoredLine, estimates
from namesake.evaluation.metrics.entity_f1 import EntityF1, compare_entities
from namesake.evaluation.scores import EntityExample, Excerpt
from namesake.find.glossary import Entry, Glossary, fold
from namesake.text.spans import Span
from namesake.text.words import occurrences

NAME_GROUPS = ("seen", "unseen")
RICH_LINE_METRICS = ("bleu", "entity_f1")
HIGHEST_THRESHOLD = 10
_EXAMPLES = 6
GROUPS = list(product(("verbatim", "translated"), ("all", "seen", "unseen")))
SIGNATURE = "match:surface|case:mixed|whole words"


class EntityAnalysis:
    """`seen` holds the names that occur in training, if that is known."""

    def __init__(self, settings: MetricSettings, seen: Collection[str] | None, seed: int) -> None:
        self.by_type: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.by_group: dict[str, Counter[str]] = {group: Counter() for group in NAME_GROUPS}
        self.examples = Sample[EntityExample](seed)
        self._seen, self._seed = seen, seed
        self._groups = {group: EntityF1(settings) for group in NAME_GROUPS}
        self._recall = NameRecall(seen)
        self._lines_by_richness: Counter[int] = Counter()
        self._by_richness: defaultdict[tuple[str, int], Any] = defaultdict(int)

    def add(self, number: int, unit: int, line: ScoredLine) -> None:
        for part, entities in compare_entities(line).items():
            for label, text in entities.elements():
                self.by_type[label][part] += 1
                if self._seen is not None:
                    self.by_group["seen" if text in self._seen else "unseen"][part] += 1
        self._recall.add(unit, line)
        if self._seen is not None:
            for group, metric in self._groups.items():
                metric.add(unit, _with_names(line, self._seen, among=group == "seen"))
        if line.reference_entities:
            reference = Excerpt(line.reference, list(line.reference_entities))
            output = Excerpt(line.output, list(line.output_entities))
            self.examples.offer(number, EntityExample(number, line.source, reference, output), _EXAMPLES)

    def add_richness(self, entities: int, counts: Mapping[str, Sequence[float]]) -> None:
        """A line's number of entities, and its counts by metric."""
        self._lines_by_richness[entities] += 1
        for name in RICH_LINE_METRICS:
            self._by_richness[name, entities] += np.asarray(counts[name])

    def estimates(self) -> dict[str, Estimate]:
        return estimates(self._groups, self._seed) | self._recall.estimates(self._seed)

    def rich_lines(self, metrics: Mapping[str, Metric]) -> dict[int, dict[str, float]]:
        """For each k, the scores on the lines that have at least k entities."""
        most = max(self._lines_by_richness, default=0)
        curve = {}
        for threshold in range(min(most, HIGHEST_THRESHOLD) + 1) if most else ():
            lines = {count: n for count, n in self._lines_by_richness.items() if count >= threshold}
            scores = {
                name: metrics[name].score(np.sum([self._by_richness[name, n] for n in lines], 0).tolist())
                for name in RICH_LINE_METRICS
            }
            curve[threshold] = {"lines": sum(lines.values()), **scores}
        return curve


def _with_names(line: ScoredLine, names: Collection[str], *, among: bool) -> ScoredLine:
    """The line with only the entities that are among the names, or only those that are not."""
    found = [span for span in line.output_entities if (span.text(line.output) in names) == among]
    expected = [span for span in line.reference_entities if (span.text(line.reference) in names) == among]
    return line._replace(output_entities=found, reference_entities=expected)


class NameRecall:
    """Which of the reference's names reach the output: those to copy and to translate, seen and unseen.

    It looks for each name's text, so it does not depend on how the tagger reads the output.
    """

    def __init__(self, seen: Collection[str] | None) -> None:
        self._seen = seen
        self._groups = {group: Statistics(share) for group in GROUPS}
        self._cases: Counter[tuple[str, str]] = Counter()

    def add(self, unit: int, line: ScoredLine) -> None:
        hits: Counter[tuple[str, str]] = Counter()
        cases: Counter[tuple[str, str]] = Counter()
        for name, count in Counter(span.text(line.reference) for span in line.reference_entities).items():
            kind = "verbatim" if occurrences(name, line.source, "") else "translated"
            known = [] if self._seen is None else ["seen" if name in self._seen else "unseen"]
            for group in product([kind], ["all", *known]):
                hits[group] += min(count, len(occurrences(name, line.output, "")))
                cases[group] += count
        self._cases += cases
        for group, statistics in self._groups.items():
            statistics.add(unit, [hits[group], cases[group]])

    def estimates(self, seed: int) -> dict[str, Estimate]:
        return {
            "_".join(group): self._groups[group].estimate(n=cases, signature=SIGNATURE, seed=seed)
            for group, cases in self._cases.items()
        }


def occurring(names: Iterable[str], lines: Iterable[str]) -> set[str]:
    """The names that stand in some line as whole words, also inside a longer name."""
    folded = {name: fold(name).strip() for name in names}
    pending = {text: Glossary([Entry(text, text)]) for text in folded.values() if text}
    if not pending:
        return set()
    automaton = ahocorasick.Automaton()
    for text in pending:
        automaton.add_word(text, text)
    automaton.make_automaton()
    for line in lines:
        # The automaton finds substrings quickly, and a glossary knows where words end in every script.
        for text in {text for _, text in automaton.iter(fold(line)) if text in pending}:
            if pending[text].find(line):
                del pending[text]
    return {name for name, text in folded.items() if text and text not in pending}


def tag_counts(sentences: Iterable[Mapping[str, Sequence[str]]]) -> Counter[str]:
    """How often subwords and whole entities agree in the `gold` and `predicted` IOB tags (Xie, Table 12)."""
    counts: Counter[str] = Counter()
    for sentence in sentences:
        gold, predicted = sentence["gold"], sentence["predicted"]
        for wanted, given in zip(gold, predicted, strict=True):
            counts.update(tokens=1, right_tokens=int(wanted == given))
            if wanted != OUTSIDE:
                counts.update(entity_tokens=1, right_entity_tokens=int(wanted == given))
        expected, found = _entities(gold), _entities(predicted)
        counts.update(matched=len(expected & found), found=len(found), expected=len(expected))
    return counts


def _entities(tags: Sequence[str]) -> set[Span]:
    return set(spans_from_tags((Span(place, place + 1, "") for place in range(len(tags))), tags))
