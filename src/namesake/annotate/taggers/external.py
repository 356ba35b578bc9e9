"""What the taggers in other processes share: they get only plain, short lines that have some text."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from namesake.annotate.taggers.labels import normalise_label
from namesake.annotate.taggers.windows import Window, windows
from namesake.errors import NamesakeError
from namesake.progress import track
from namesake.runtime.processes import Process, variables_for
from namesake.text.files import chunked
from namesake.text.spans import Span, merge

# Control characters, line breaks and lone surrogates. Each becomes one space, so that offsets hold.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ud800-\udfff]")
WORKERS = Path(__file__).parent / "workers"


class ExternalTagger(ABC):
    lines_per_chunk = 1024
    longest_text = 10_000

    @abstractmethod
    def tag_texts(self, texts: list[str]) -> list[list[Span]]:
        """The spans of each text, with the tagger's own labels."""

    def tag(self, lines: Iterable[str]) -> Iterator[list[Span]]:
        chunks = chunked(lines, self.lines_per_chunk)
        return track((spans for chunk in chunks for spans in self._tag_chunk(chunk)), "Tagging names")

    def count_parameters(self) -> int | None:
        return None

    def _windows(self, line: str) -> list[Window]:
        cut = windows(len(line), self.longest_text, self.longest_text // 5, line)
        return [window for window in cut if line[window.read].strip()]

    def _tag_chunk(self, lines: list[str]) -> Iterator[list[Span]]:
        lines = [_UNSAFE.sub(" ", line) for line in lines]
        cut = [(line, self._windows(line)) for line in lines]
        texts = list(dict.fromkeys(line[part.read] for line, parts in cut for part in parts))
        found = dict(zip(texts, self.tag_texts(texts) if texts else [], strict=True))
        for line, parts in cut:
            names = (
                _tidy(span.shifted(part.read.start), line)
                for part in parts
                for span in found[line[part.read]]
                if span.start + part.read.start in part.believed
            )
            yield merge(span for span in names if span.start < span.end)


def _tidy(span: Span, line: str) -> Span:
    text = span.text(line)
    start = span.end - len(text.lstrip())
    return Span(start, start + len(text.strip()), normalise_label(span.label))


class Worker(Process):
    """A script of `workers/`, in its own environment. It answers a JSON list, or `{"error": message}`."""

    def __init__(
        self, name: str, python: Path, script: str, arguments: Sequence[str], threads: int | None
    ) -> None:
        # The caller's PYTHONPATH and user packages stay out, and the workers can still import each other.
        command = [str(python), "-E", "-s", str(WORKERS / script), *arguments]
        super().__init__(f"tagger '{name}'", command, variables_for(threads))
        # A model that cannot load fails here, and no later line pays for the loading.
        self.answer([])

    def count_parameters(self) -> int:
        return self.ask(json.dumps("parameters"))

    def answer(self, batch: list[Any]) -> list[Any]:
        answer = self.ask(json.dumps(batch))
        if isinstance(answer, dict):
            self.stop()
            raise NamesakeError(f"Cannot load the {self.name}: {answer['error']}")
        return answer
