"""Any command as a tagger: lines of text on its stdin, a line of JSON for each on its stdout."""

import json
from typing import Any

from namesake.annotate.taggers.external import ExternalTagger
from namesake.config.tagger import Tagger as Settings
from namesake.errors import NamesakeError
from namesake.runtime.processes import CHARACTERS_SHOWN, Process, parse_answer, run_to_end, variables_for
from namesake.text.spans import Span


class CommandTagger(ExternalTagger):
    # Large, because a command that is not kept alive loads its model for each chunk.
    lines_per_chunk = 32_768

    def __init__(self, settings: Settings, threads: int | None = None) -> None:
        self.name = f"tagger '{settings.signature}'"
        self.command, self.variables = settings.command, variables_for(threads)
        self.process = Process(self.name, self.command, self.variables) if settings.keep_alive else None

    def tag_texts(self, texts: list[str]) -> list[list[Span]]:
        if self.process is None:
            return list(map(self._spans, texts, self._run_once(texts)))
        return [self._spans(text, self.process.ask(text)) for text in texts]

    def _run_once(self, texts: list[str]) -> list[Any]:
        lines = "".join(text + "\n" for text in texts).encode()
        written = run_to_end(self.name, self.command, lines, self.variables)
        answers = [parse_answer(self.name, answer) for answer in written.splitlines()]
        if len(answers) != len(texts):
            raise NamesakeError(
                f"The {self.name} read {len(texts)} lines and wrote {len(answers)}. "
                "It must write one for each, with [] for a line without names."
            )
        return answers

    def _spans(self, text: str, answer: Any) -> list[Span]:
        """From the lines of a span file, or from those of `namesake annotate`."""
        entries = answer.get("spans") if isinstance(answer, dict) else answer
        if isinstance(entries, list):
            spans = [_span(entry, len(text)) for entry in entries]
            if all(spans):
                return list(filter(None, spans))
        if self.process:
            self.process.stop()
        raise NamesakeError(
            f"The {self.name} answered {text[:CHARACTERS_SHOWN]!r} with "
            f"{json.dumps(answer, ensure_ascii=False)[:CHARACTERS_SHOWN]}. It must write a list of "
            "[start, end, label] that lie within the line, counted in characters from 0."
        )


def _span(entry: Any, length: int) -> Span | None:
    match entry:
        case [int(start), int(end), str(label)] | {"start": int(start), "end": int(end), "label": str(label)}:
            return Span(start, end, label) if label and 0 <= start < end <= length else None
    return None
