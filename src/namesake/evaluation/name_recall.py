"""Which of the reference's names reach the output: those to copy and those to translate, seen and unseen."""

from collections import Counter
from collections.abc import Collection, Iterable
from itertools import product

import ahocorasick

from namesake.evaluation.bootstrap import Estimate, Statistics, share
from namesake.evaluation.metrics.base import ScoredLine
from namesake.find.glossary import Entry, Glossary, fold
from namesake.text.words import occurrences

GROUPS = list(product(("verbatim", "translated"), ("all", "seen", "unseen")))
SIGNATURE = "match:surface|case:mixed|whole words"


class NameRecall:
    """It looks for each name's text, so it does not depend on how the tagger reads the output."""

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
