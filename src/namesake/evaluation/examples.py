"""A bounded sample of lines to show to a reader."""

import hashlib
from bisect import insort
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from operator import itemgetter
from typing import Any, Generic, TypeVar

from namesake.check.diagnosis import Fault, diagnose
from namesake.evaluation.lines import AnnotatedText, Line
from namesake.evaluation.scores import Example, Excerpt, MangledUrl
from namesake.text.spans import Span, merge

# How many of each to keep: from a real set, and from a synthetic one.
_SIZES = {"broken": (12, 2), "intact": (3, 1), "mangled": (10, 5)}

T = TypeVar("T")


class Sample(Generic[T]):
    """Lines are ranked by a hash of their number, so systems tend to show the same ones."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._kept: list[tuple[bytes, int, T]] = []

    def offer(self, number: int, item: T, size: int) -> None:
        rank = hashlib.sha256(f"{self._seed}:{number}".encode()).digest()
        insort(self._kept, (rank, number, item), key=itemgetter(0))
        del self._kept[size:]

    def in_order(self) -> list[T]:
        return [item for _, _, item in sorted(self._kept, key=itemgetter(1))]


class Examples:
    def __init__(self, seed: int) -> None:
        self._samples = {kind: Sample[Line](seed) for kind in _SIZES}

    def add(self, line: Line) -> None:
        if line.counts_for_intact:
            self._offer("intact" if line.intact else "broken", line)
        if any(mangled_urls(line)):
            self._offer("mangled", line)

    def lines(self) -> list[Example]:
        return [_example(line) for kind in ("broken", "intact") for line in self._samples[kind].in_order()]

    def urls(self) -> list[MangledUrl]:
        lines = self._samples["mangled"].in_order()
        return [MangledUrl(line.number, *change) for line in lines for change in mangled_urls(line)]

    def _offer(self, kind: str, line: Line) -> None:
        self._samples[kind].offer(line.number, line, _SIZES[kind][line.inserted is not None])


def mangled_urls(line: Line) -> Iterator[tuple[str, str]]:
    """Each URL that was changed, with what it became."""
    if any(problem.label == "URL" for problem in line.verdict.problems):
        for fault in diagnose(line.verdict, line.source.text, line.output.text):
            if fault.label == "URL" and fault.found:
                yield fault.text, fault.found


def differences(expected: str, output: str) -> Iterator[tuple[str, str]]:
    """Pieces of text, each `same`, `removed` or `added`, that turn `expected` into `output`."""
    for edit, start, end, new_start, new_end in SequenceMatcher(None, expected, output, False).get_opcodes():
        if edit == "equal":
            yield "same", expected[start:end]
            continue
        if start < end:
            yield "removed", expected[start:end]
        if new_start < new_end:
            yield "added", output[new_start:new_end]


def describe(faults: Sequence[Fault], source: AnnotatedText, output: AnnotatedText) -> dict[str, Any]:
    """The `problems`, `source` and `output` of an `Example`, as JSON values."""
    return {
        "problems": [fault.record() for fault in faults],
        "source": vars(_excerpt(source, (fault.source_span for fault in faults))),
        "output": vars(_excerpt(output, (fault.output_span for fault in faults))),
    }


def _excerpt(annotated: AnnotatedText, faults: Iterable[Span | None] = ()) -> Excerpt:
    wrong = merge(filter(None, faults))
    return Excerpt(annotated.text, merge(wrong, annotated.spans), wrong)


def _example(line: Line) -> Example:
    faults = diagnose(line.verdict, line.source.text, line.output.text)
    if line.fell_back:
        faults.append(Fault("fell_back", "", "", None, None, None))

    def with_words(side: AnnotatedText) -> AnnotatedText:
        found = (line.places(span, side) for span in [*line.terms, *line.names])
        return AnnotatedText(side.text, merge(*found, side.spans))

    source = AnnotatedText(line.source.text, merge(line.source.spans, line.names))
    return Example(
        line.number,
        line.intact,
        [fault.record() for fault in faults],
        _excerpt(source, (fault.source_span for fault in faults)),
        _excerpt(with_words(line.output), (fault.output_span for fault in faults)),
        _excerpt(with_words(line.reference)),
    )
