"""Tables about the data, which depend on no system."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, islice
from pathlib import Path

from namesake.find.finder import Finder
from namesake.progress import track
from namesake.report.cells import NO_DATA, Grid, Row, columns, sorted_labels
from namesake.report.results import synthetic_label
from namesake.text.files import read_json, read_lines, read_parallel, read_records

Sets = Mapping[str, tuple[Path, Path]]

_CONTEXTS_SHOWN = 2
_VALUES_SHOWN = 3


@columns("step", "name", "pairs")
def cleaning_table(cleaning: Path) -> Iterator[Row]:
    report = read_json(cleaning)
    for step in ("read", "dropped", "kept"):
        yield from ((step, name, count) for name, count in report[step].items())


def data_sizes(data: Sets, source_language: str, target_language: str) -> Grid:
    rows: list[Row] = []
    for name, files in data.items():
        sizes = Counter(sentences=0, source=0, target=0)
        for source, target in read_parallel(*files):
            sizes.update(sentences=1, source=len(source.split()), target=len(target.split()))
        rows.append([name, *sizes.values()])
    words = (f"source_words_{source_language}", f"target_words_{target_language}")
    return Grid(["set", "sentences", *words], rows)


def entity_counts(entities: Mapping[str, Mapping[str, Path]], languages: Sequence[str]) -> Grid:
    rows: list[Row] = []
    for name, files in entities.items():
        if sizes := {language: Counter(map(len, read_records(path))) for language, path in files.items()}:
            totals = {language: sum(lines.elements()) for language, lines in sizes.items()}
            sentences = next(iter(sizes.values())).total()
            rows.append([name, sentences, *(totals.get(language, "") for language in languages)])
    return Grid(["set", "sentences", *(f"entities_{language}" for language in languages)], rows)


def label_counts(data: Sets, finder: Finder) -> Grid:
    real = [name for name in data if not synthetic_label(name)]
    counts = [_count_labels(name, data[name], finder) for name in real]
    labels = sorted_labels([*filter(None, map(synthetic_label, data)), *sum(counts, Counter())])
    return Grid(["label", *real], [[label, *(count[label] for count in counts)] for label in labels])


def _count_labels(name: str, files: tuple[Path, Path], finder: Finder) -> Counter[str]:
    labels: Counter[str] = Counter()
    is_training = name.partition("+")[0] == "train"
    for source, target in track(read_parallel(*files), f"Counting spans in {name}"):
        spans, terms = finder.find_with_terms(source)
        found = Counter((span.label, span.text(source)) for span in spans if span not in terms)
        translated = [span.label for span, text in terms.items() if not is_training or text in target]
        if found and is_training:
            found &= Counter((span.label, span.text(target)) for span in finder.find(target))
        labels.update([*translated, *(label for label, _ in found.elements())])
    return labels


@columns("testset", "context", "value", "source")
def synthetic_examples(data: Sets, values: Mapping[str, Path]) -> Iterator[Row]:
    for name, path in values.items():
        yield from list(_first_lines(name, data[name][0], path)) or [(name, "", "", NO_DATA)]


def _first_lines(name: str, source: Path, values: Path) -> Iterator[Row]:
    lines = zip(read_records(values), read_lines(source), strict=True)
    for context, group in islice(groupby(lines, key=lambda pair: pair[0]["context"]), _CONTEXTS_SHOWN):
        for inserted, line in islice(group, _VALUES_SHOWN):
            yield name, context, inserted["value"], line
