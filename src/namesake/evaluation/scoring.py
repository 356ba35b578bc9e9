"""Score one system on one test set, in one pass over its files."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from namesake.check.checker import Checker
from namesake.evaluation.bootstrap import Estimate, Statistics, share
from namesake.evaluation.entity_analysis import EntityAnalysis
from namesake.evaluation.examples import Examples
from namesake.evaluation.lines import AnnotatedText, Line, Record
from namesake.evaluation.masks import MaskTally
from namesake.evaluation.overlap import overlap_scores
from namesake.evaluation.recall import RecallTally
from namesake.evaluation.seen import occurring
from namesake.find.finder import Finder
from namesake.progress import track
from namesake.text.files import read_lines, read_parallel, write_records
from namesake.text.spans import Span

_NO_MASKS = Record(fell_back=False, masks=[], emitted=[])


def score_translation(
    *,
    source: str | Path,
    reference: str | Path,
    hypothesis: str | Path,
    output: str | Path,
    source_language: str,
    target_language: str,
    finder: Finder,
    record: str | Path | None = None,
    values: str | Path | None = None,
    reference_entities: str | Path | None = None,
    hypothesis_entities: str | Path | None = None,
    second_reference_entities: str | Path | None = None,
    second_hypothesis_entities: str | Path | None = None,
    training_target: str | Path | None = None,
    tagger_name: str | None = None,
    second_tagger_name: str | None = None,
    seed: int = 1,
    bleu: Mapping[str, Any] | None = None,
) -> None:
    """Write the metrics, and the counts and examples behind the tables, to one JSON file.

    `values` makes the set synthetic. A hypothesis that is the reference file itself gets no metric
    that compares with the reference. `training_target` tells seen names from unseen ones.
    `bleu` has options for `overlap_scores`.
    """
    is_reference = Path(hypothesis).resolve() == Path(reference).resolve()
    seen = None
    if training_target and reference_entities and hypothesis_entities:
        names = _names(reference, reference_entities) | _names(hypothesis, hypothesis_entities)
        seen = occurring(names, read_lines(training_target))
    entities = EntityAnalysis(tagger_name, second_tagger_name, seen, seed)
    scorer = Scorer(
        source_language, target_language, finder, entities, seed, compare=not is_reference, bleu=bleu
    )
    rows = _read_rows(
        source=source,
        reference=reference,
        hypothesis=hypothesis,
        record=record,
        values=values,
        reference_entities=reference_entities,
        hypothesis_entities=hypothesis_entities,
        second_reference_entities=second_reference_entities,
        second_hypothesis_entities=second_hypothesis_entities,
    )
    for row in track(rows, f"Scoring {hypothesis}"):
        scorer.add(row)
    write_records(output, [{"is_reference": is_reference, "synthetic": bool(values), **scorer.result()}])


def _names(text: str | Path, entities: str | Path) -> set[str]:
    return {
        Span(*span).text(line) for line, spans in read_parallel(text, entities) for span in json.loads(spans)
    }


def _read_rows(**files: str | Path | None) -> Iterator[dict[str, str]]:
    given = {name: path for name, path in files.items() if path}
    return (dict(zip(given, lines, strict=True)) for lines in read_parallel(*given.values()))


class Scorer:
    """Takes line N of each file of `score_translation`, under that argument's name."""

    def __init__(
        self,
        source_language: str,
        target_language: str,
        finder: Finder,
        entities: EntityAnalysis,
        seed: int,
        *,
        compare: bool,
        bleu: Mapping[str, Any] | None = None,
    ) -> None:
        self._finder = finder
        self._checker = Checker(source_language, target_language, finder.patterns)
        self._intact_signature = f"languages:{source_language}-{target_language}|terms:{len(finder.glossary)}"
        self._seed = seed
        self._compare = compare
        self._lines = 0
        self._overlap = overlap_scores(target_language, **(bleu or {})) if compare else {}
        self._entities = entities
        self._intact = Statistics(share)
        self._recall = RecallTally()
        self._masks = MaskTally()
        self._examples = Examples(seed)

    def add(self, row: dict[str, str]) -> None:
        self._lines += 1
        line = self._annotate(row)
        for score in self._overlap.values():
            score.add(line.unit, row["hypothesis"], row["reference"])
        if self._compare:
            self._entities.add(line.unit, row)
        self._intact.add(line.unit, [line.counts_for_intact and line.intact, line.counts_for_intact])
        self._recall.add(line)
        self._masks.add(line)
        self._examples.add(line)

    def result(self) -> dict[str, Any]:
        metrics = {name: score.estimate(self._seed) for name, score in self._overlap.items()}
        metrics |= {"entity_f1": self._entities.score.estimate(self._seed), "intact": self._estimate_intact()}
        rich = self._entities.rich_lines(self._overlap["bleu"].statistics) if self._compare else {}
        return {
            "lines": self._lines,
            "seed": self._seed,
            "metrics": {name: estimate for name, estimate in metrics.items() if estimate},
            "entities": self._entities.score.by_type,
            "entity_scores": self._entities.estimates(),
            "name_groups": self._entities.group_counts(),
            "entity_rich": rich,
            "entity_examples": self._entities.examples(),
            "recall": self._recall.by_label,
            "numbers": self._recall.numbers,
            "mask_events": self._masks.events,
            "mask_recall": self._masks.recall,
            "mask_order": self._masks.order,
            "examples": self._examples.lines(),
            "mangled_urls": self._examples.urls(),
        }

    def _annotate(self, row: dict[str, str]) -> Line:
        source, reference, output = row["source"], row["reference"], row["hypothesis"]
        terms = self._finder.terms(source)
        verdict = self._checker.check(source, output, terms)
        return Line(
            number=self._lines,
            source=AnnotatedText(source, verdict.source_spans),
            reference=AnnotatedText(reference, self._finder.patterns.find(reference)),
            output=AnnotatedText(output, verdict.output_spans),
            verdict=verdict,
            terms=dict(terms),
            names=self._finder.names(source),
            record=json.loads(row["record"]) if "record" in row else _NO_MASKS,
            inserted=json.loads(row["values"]) if "values" in row else None,
        )

    def _estimate_intact(self) -> Estimate | None:
        cases = self._intact.totals()[1] if self._lines else 0
        if not cases:
            return None
        return self._intact.estimate(n=cases, signature=self._intact_signature, seed=self._seed)
