"""A bounded sample of lines to show to a reader."""

import hashlib
from bisect import insort
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any

from namesake.check.diagnosis import Fault, diagnose
from namesake.evaluation.lines import AnnotatedText, Line
from namesake.text.spans import Span, merge

# How many of each to keep: from a real set, and from a synthetic one.
_SIZES = {"broken": (12, 2), "intact": (3, 1), "mangled": (10, 5)}


class Examples:
    """Lines are ranked by a hash of their number, so systems tend to show the same ones."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._kept: dict[str, list[tuple[bytes, Line]]] = {kind: [] for kind in _SIZES}

    def add(self, line: Line) -> None:
        if line.counts_for_intact:
            self._offer("intact" if line.intact else "broken", line)
        if any(mangled_urls(line)):
            self._offer("mangled", line)

    def lines(self) -> list[dict[str, Any]]:
        return [_describe(line) for kind in ("broken", "intact") for line in self._sample(kind)]

    def urls(self) -> list[dict[str, Any]]:
        return [
            {"line": line.number, "expected": expected, "output": output}
            for line in self._sample("mangled")
            for expected, output in mangled_urls(line)
        ]

    def _offer(self, kind: str, line: Line) -> None:
        rank = hashlib.sha256(f"{self._seed}:{line.number}".encode()).digest()
        insort(self._kept[kind], (rank, line), key=lambda ranked: ranked[0])
        del self._kept[kind][_SIZES[kind][line.inserted is not None] :]

    def _sample(self, kind: str) -> list[Line]:
        return sorted((line for _, line in self._kept[kind]), key=lambda line: line.number)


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
    """A line for the report's browser. On each side, `faults` are those of its `spans` that went wrong."""

    def marked(side: AnnotatedText, places: Iterable[Span | None]) -> dict[str, Any]:
        wrong = merge(filter(None, places))
        return {"text": side.text, "spans": merge(wrong, side.spans), "faults": wrong}

    return {
        "problems": [fault.record() for fault in faults],
        "source": marked(source, (fault.source_span for fault in faults)),
        "output": marked(output, (fault.output_span for fault in faults)),
    }


def _describe(line: Line) -> dict[str, Any]:
    faults = diagnose(line.verdict, line.source.text, line.output.text)
    if line.fell_back:
        faults.append(Fault("fell_back", "", "", None, None, None))

    def with_words(side: AnnotatedText) -> AnnotatedText:
        found = (line.places(span, side) for span in [*line.terms, *line.names])
        return AnnotatedText(side.text, merge(*found, side.spans))

    source = AnnotatedText(line.source.text, merge(line.source.spans, line.names))
    return {
        "line": line.number,
        "intact": line.intact,
        **describe(faults, source, with_words(line.output)),
        "reference": with_words(line.reference)._asdict(),
    }
