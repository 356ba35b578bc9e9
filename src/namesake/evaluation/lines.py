"""One line of a test set with its translation, annotated once for every analysis."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypedDict

from namesake.check.verdict import Verdict
from namesake.find.glossary import Entry, Glossary
from namesake.text.spans import Span


class Emitted(TypedDict):
    label: str
    source: int | None


class Record(TypedDict):
    """What the decoder did with a line. `source` in `emitted` is an index into `masks`."""

    fell_back: bool
    masks: list[tuple[int, int, str]]
    emitted: list[Emitted]


class Inserted(TypedDict):
    """The value that was put into a line of a synthetic set."""

    context: int
    label: str
    value: str
    start: int
    end: int


class AnnotatedText(NamedTuple):
    """A text with its protected spans."""

    text: str
    spans: Sequence[Span]

    def matches_of(self, wanted: str) -> list[Span]:
        """The pattern matches that spell `wanted`: `12` is not in `2012`, nor a URL in a longer one."""
        return [span for span in self.spans if span.text(self.text) == wanted]

    def words_of(self, wanted: str, label: str) -> list[Span]:
        """Where a name or term stands as whole words."""
        return [span for span, _ in Glossary([Entry(wanted, wanted, label)]).matches(self.text, self.spans)]


@dataclass(frozen=True)
class Line:
    number: int
    source: AnnotatedText
    reference: AnnotatedText
    output: AnnotatedText
    verdict: Verdict
    literal: Verdict  # As the papers count. The sides have its spans.
    terms: Mapping[Span, str]
    names: Sequence[Span]
    record: Record
    inserted: Inserted | None

    @property
    def fell_back(self) -> bool:
        return self.record["fell_back"]

    @property
    def intact(self) -> bool:
        return self.verdict.intact and not self.fell_back

    @property
    def counts_for_intact(self) -> bool:
        return self.verdict.is_scored or self.fell_back

    def expected(self, span: Span) -> str:
        """What a source span should come out as: its target term, or else itself."""
        return self.terms.get(span) or span.text(self.source.text)

    def places(self, span: Span, annotated: AnnotatedText) -> list[Span]:
        """Where the expected text of a source span stands verbatim in the output or the reference."""
        text = self.expected(span)
        if span not in self.terms and any(match[:2] == span[:2] for match in self.source.spans):
            return annotated.matches_of(text)
        return annotated.words_of(text, span.label)
