"""Score one system on one test set, in one pass over its files."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from namesake.check.checker import Checker
from namesake.check.literal import LiteralChecker
from namesake.errors import NamesakeError
from namesake.evaluation.bootstrap import Estimate, mean_of_lines
from namesake.evaluation.entity_analysis import EntityAnalysis, occurring
from namesake.evaluation.examples import Examples
from namesake.evaluation.lines import AnnotatedText, Line, Record
from namesake.evaluation.metrics import METRICS, usable_metrics
from namesake.evaluation.metrics.base import MetricSettings, ScoredLine, estimates
from namesake.evaluation.metrics.entity_f1 import EntityF1
from namesake.evaluation.recall import MaskTally, RecallTally
from namesake.evaluation.scorers import LineScores
from namesake.evaluation.scores import Scores
from namesake.find.finder import Finder
from namesake.progress import track
from namesake.text.files import read_lines, read_parallel
from namesake.text.spans import Span

Files = Mapping[str, str | Path]

_NO_MASKS = Record(fell_back=False, masks=[], emitted=[])


def score_translation(
    files: Files,
    settings: MetricSettings,
    finder: Finder,
    seed: int,
    second_tagger_name: str | None = None,
    line_scores: Mapping[str, LineScores] | None = None,
) -> Scores:
    """`files` names the `source`, `reference` and `hypothesis`, and any of these:

    - `record`: what the decoder did with each line's masks;
    - `values`: the value put into each line, which makes the set synthetic;
    - `reference_entities` and `hypothesis_entities`: a tagger's spans, and with `second_` another's;
    - `source_entities`: its spans in the source, if those say how rich in entities a line is;
    - `annotations`: each line's `group`, `references`, `mentions` and `terms`;
    - `training_target`: the text that tells seen names from unseen ones.

    A hypothesis that is the reference file itself gets no metric that needs a reference.
    `line_scores` are those of other programs, by their metrics' names.
    """
    is_reference = Path(files["hypothesis"]).resolve() == Path(files["reference"]).resolve()
    tagged = "reference_entities" in files and not is_reference
    given = ["reference", "tagger"] if tagged else [] if is_reference else ["reference"]
    given += ["mentions", "terms"] if "annotations" in files else []
    settings = replace(settings, glossary_size=len(finder.glossary))
    metrics = {name: METRICS[name](settings) for name in usable_metrics(given)}
    second = EntityF1(replace(settings, tagger_name=second_tagger_name))
    entities = EntityAnalysis(settings, _seen_names(files) if tagged else None, seed)
    recall, masks, examples = RecallTally(), MaskTally(), Examples(seed)
    languages = settings.source_language, settings.target_language
    finders = finder, finder.full(settings.source_language)
    checkers = LiteralChecker(*languages, finder.patterns), Checker(*languages, finder.patterns)
    units: list[int] = []
    first_of_group: dict[str, int] = {}
    for number, row in enumerate(track(_rows(files), f"Scoring {files['hypothesis']}"), 1):
        line = _annotate(number, row, finders, checkers)
        scored = _scored_line(row)._replace(intact=line.intact if line.counts_for_intact else None)
        units.append(unit := _unit(line, row, first_of_group))
        counts = {name: metric.add(unit, scored) for name, metric in metrics.items()}
        for tally in (recall, masks, examples):
            tally.add(line)
        if tagged:
            entities.add(number, unit, scored)
            entities.add_richness(
                len(json.loads(row.get("source_entities", row["reference_entities"]))), counts
            )
            second.add(unit, _scored_line(row, "second_"))
    means = {
        name: mean_of_lines(one.values, units, one.signature, seed)
        for name, one in (line_scores or {}).items()
        if units
    }
    return Scores(
        lines=len(units),
        seed=seed,
        metrics=estimates(metrics, seed) | means,
        is_reference=is_reference,
        synthetic="values" in files,
        groups=len(set(units)) if len(set(units)) < len(units) else 0,
        entity_scores=estimates({"second_tagger": second}, seed) | entities.estimates(),
        entities=entities.by_type,
        name_groups=entities.by_group,
        entity_rich=entities.rich_lines(metrics),
        recall=recall.by_label,
        numbers=recall.numbers,
        mask_events=masks.events,
        mask_recall=masks.recall,
        mask_order=masks.order,
        examples=examples.lines(),
        entity_examples=entities.examples.in_order(),
        mangled_urls=examples.urls(),
    )


def score_submission(files: Files, tagger_name: str, seed: int) -> Estimate:
    """Entity F1 alone, from the `reference`, the `hypothesis` and their `_entities`."""
    metric = EntityF1(MetricSettings(tagger_name=tagger_name))
    for number, row in enumerate(_rows(files)):
        metric.add(number, _scored_line(row))
    if not (estimate := metric.estimate(seed)):
        raise NamesakeError(
            f"{tagger_name} finds no entity in {files['reference']}. Choose a tagger for its language."
        )
    return estimate


def _rows(files: Files) -> Iterator[dict[str, str]]:
    """Line N of each file, under that file's key."""
    keys = [key for key in files if key != "training_target"]
    return (dict(zip(keys, lines, strict=True)) for lines in read_parallel(*(files[key] for key in keys)))


def _scored_line(row: Mapping[str, str], tagger: str = "") -> ScoredLine:
    found, expected = (
        [Span(*span) for span in json.loads(row.get(f"{tagger}{text}_entities", "[]"))]
        for text in ("hypothesis", "reference")
    )
    notes = json.loads(row.get("annotations", "{}"))
    gold = (notes.get(key, ()) for key in ("references", "mentions", "terms"))
    return ScoredLine(
        row.get("source", ""), row["hypothesis"], row["reference"], found, expected, None, *gold
    )


def _unit(line: Line, row: Mapping[str, str], first_of_group: dict[str, int]) -> int:
    """Lines of one group or synthetic context are not independent, so they are resampled together."""
    if line.inserted:
        return line.inserted["context"]
    group = json.loads(row.get("annotations", "{}")).get("group")
    return first_of_group.setdefault(group[0], line.number) if group else line.number


def _seen_names(files: Files) -> set[str] | None:
    if "training_target" not in files:
        return None
    names: set[str] = set()
    for line in map(_scored_line, _rows(files)):
        names.update(span.text(line.output) for span in line.output_entities)
        names.update(span.text(line.reference) for span in line.reference_entities)
    return occurring(names, read_lines(files["training_target"]))


def _annotate(
    number: int,
    row: Mapping[str, str],
    finders: tuple[Finder, Finder],
    checkers: tuple[LiteralChecker, Checker],
) -> Line:
    """The first finder and checker count as the papers do; the second judge `intact`."""
    (finder, full_finder), (literal_checker, checker) = finders, checkers
    source, reference, output = row["source"], row["reference"], row["hypothesis"]
    terms = finder.terms(source)
    literal = literal_checker.check(source, output, terms)
    return Line(
        number=number,
        source=AnnotatedText(source, literal.source_spans),
        reference=AnnotatedText(reference, finder.patterns.find(reference)),
        output=AnnotatedText(output, literal.output_spans),
        verdict=checker.check(source, output, full_finder.terms(source)),
        literal=literal,
        terms=dict(terms),
        names=finder.names(source),
        record=json.loads(row["record"]) if "record" in row else _NO_MASKS,
        inserted=json.loads(row["values"]) if "values" in row else None,
    )
