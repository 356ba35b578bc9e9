"""Tables about entities, from the score files and the encoders' tags."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from namesake.evaluation.entity_analysis import GROUPS, NAME_GROUPS, tag_counts
from namesake.evaluation.metrics.entity_f1 import PARTS, entities_of, f1
from namesake.evaluation.scores import Excerpt
from namesake.report.cells import Row, against, columns, note, percent, rate, value_of, with_bounds
from namesake.report.results import BASELINE, REFERENCE, Result, Runs, mean_of, on_real_sets, system_of
from namesake.text.files import read_records
from namesake.text.spans import between

_SCORE_COLUMNS = ("entity_f1", "low", "high", "difference", "p", "n", "note")
_MARKS = {"text": "{}", "entity": "[{}]", "right": "[+{}+]", "wrong": "[-{}-]"}


class Piece(NamedTuple):
    """A stretch of a line. Its kind is a key of `_MARKS`."""

    kind: str
    text: str
    label: str = ""


class LineVersions(NamedTuple):
    testset: str
    line: int
    versions: list[tuple[str, list[Piece]]]


@columns("system", "testset", "rank", "type", "precision", "recall", "entity_f1", "n", "note")
def entity_types(results: Sequence[Result]) -> Iterator[Row]:
    for result in on_real_sets(results):
        by_type = result.scores.entities
        ranked = sorted((-_f1(counts), label) for label, counts in by_type.items() if counts["expected"])
        for rank, (_, label) in enumerate(ranked, 1):
            counts = by_type[label]
            scores = [*_precision_and_recall(counts), percent(_f1(counts))]
            yield [*result.key, rank, label, *scores, counts["expected"], note(counts["expected"])]


@columns("system", "testset", "names", "precision", "recall", *_SCORE_COLUMNS)
def seen_names(results: Sequence[Result]) -> Iterator[Row]:
    for group in NAME_GROUPS:
        for result, cells in _entity_scores(results, group):
            yield [*result.key, group, *_precision_and_recall(result.scores.name_groups[group]), *cells]


@columns("system", "testset", "kind", "names", "recall", *_SCORE_COLUMNS[1:])
def name_recall(results: Sequence[Result]) -> Iterator[Row]:
    for group in GROUPS:
        for result, cells in _entity_scores(results, "_".join(group)):
            yield [*result.key, *group, *cells]


@columns("system", "testset", "first_tagger_f1", *_SCORE_COLUMNS)
def second_tagger(results: Sequence[Result]) -> Iterator[Row]:
    for result, cells in _entity_scores(results, "second_tagger"):
        yield [*result.key, value_of(result.metrics.get("entity_f1")), *cells]


def _entity_scores(results: Sequence[Result], name: str) -> Iterator[tuple[Result, list[str | float]]]:
    scored = [(own, score) for own in on_real_sets(results) if (score := own.scores.entity_scores.get(name))]
    baselines = {result.testset: score for result, score in scored if result.system == BASELINE}
    for result, score in scored:
        compared = against(score, None if result.system == BASELINE else baselines.get(result.testset))
        yield result, [*with_bounds(score), *compared, score.n, note(score.n)]


@columns("system", "testset", "min_entities", "bleu", "entity_f1", "lines", "note")
def entity_rich(results: Sequence[Result]) -> Iterator[Row]:
    for result in on_real_sets(results):
        for k, at in result.scores.entity_rich.items():
            scores = percent(at["bleu"]), percent(at["entity_f1"])
            yield [*result.key, k, *scores, at["lines"], note(at["lines"])]


@columns("system", "seeds", "tacc", "etacc", "f1", "tokens", "entity_tokens", "entities")
def encoder_ner(encoder_tags: Mapping[str, Path], runs: Runs) -> Iterator[Row]:
    by_system = defaultdict(list)
    for run, path in encoder_tags.items():
        by_system[system_of(run, runs)].append(tag_counts(read_records(path)))
    for system, each in by_system.items():
        counts = mean_of(each)
        sizes = ("tokens", "entity_tokens")
        accuracies = [rate(counts[f"right_{size}"], counts[size]) for size in sizes]
        score = percent(_f1(counts)) if counts["expected"] else ""
        yield [system, len(each), *accuracies, score, *(counts[size] for size in (*sizes, "expected"))]


@columns("testset", "line", "system", "text")
def entity_examples(results: Sequence[Result]) -> Iterator[Row]:
    for testset, line, versions in marked_examples(results):
        for name, pieces in versions:
            yield [testset, line, name, "".join(_MARKS[kind].format(text) for kind, text, _ in pieces)]


def marked_examples(results: Sequence[Result]) -> list[LineVersions]:
    """Each sampled line as the source, the reference and every system have it."""
    examples: dict[tuple[str, int], LineVersions] = {}
    for result in on_real_sets(results):
        for sample in result.scores.entity_examples:
            key, reference = (result.testset, sample.line), sample.reference
            given = [("source", [Piece("text", sample.source)]), (REFERENCE, list(_pieces(reference)))]
            example = examples.setdefault(key, LineVersions(*key, given))
            example.versions.append((result.system, list(_pieces(sample.hypothesis, reference))))
    return list(examples.values())


def _pieces(excerpt: Excerpt, reference: Excerpt | None = None) -> Iterator[Piece]:
    line, spans = excerpt.text, excerpt.spans
    unmatched = entities_of(reference.text, reference.spans) if reference else None
    gaps = between(line, spans)
    yield Piece("text", next(gaps))
    for span, gap in zip(spans, gaps, strict=True):
        kind, entity = "entity", (span.label, span.text(line))
        if unmatched is not None:
            kind = "right" if unmatched[entity] > 0 else "wrong"
            unmatched[entity] -= 1
        yield Piece(kind, span.text(line), span.label)
        yield Piece("text", gap)


def _f1(counts: Counter[str]) -> float:
    return f1(*(counts[part] for part in PARTS))


def _precision_and_recall(counts: Counter[str]) -> list[str]:
    return [rate(counts["matched"], counts[total]) for total in ("found", "expected")]
