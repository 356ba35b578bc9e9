"""The span sources of a system, merged by one precedence."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from namesake.find.dialects.spans import opened_selections
from namesake.find.family import Context
from namesake.find.foreign import foreign_words
from namesake.find.full import FullPatterns
from namesake.find.glossary import Entry, Glossary, Match
from namesake.find.labels import FOREIGN
from namesake.find.messages import has_selection
from namesake.find.patterns import Patterns
from namesake.text.files import read_records
from namesake.text.spans import Span, merge


class Finder:
    """Glossary terms come first, then patterns, then the dictionary of names.

    A term may cover whole pattern matches (`Windows 11`), but never cuts into one.
    """

    def __init__(
        self, patterns: Patterns, glossary: Glossary | None = None, dictionary: Glossary | None = None
    ) -> None:
        self.patterns = patterns
        self.glossary = glossary or Glossary()
        self.dictionary = dictionary or Glossary()

    def full(self, language: str | None) -> "Finder":
        """With every pattern family and form of a term, for a source in this language. Not for training."""
        glossary = self.glossary.in_any_form(language) if language else self.glossary
        return Finder(FullPatterns(self.patterns.custom, language), glossary, self.dictionary)

    @classmethod
    def of(cls, patterns: Mapping[str, str], terms: Iterable[Entry], names: Iterable[Entry] = ()) -> "Finder":
        return cls(Patterns(patterns), Glossary(terms), Glossary(names))

    def find(self, line: str, dialects: Sequence[str] = ()) -> list[Span]:
        return self.find_with_terms(line, dialects)[0]

    def find_with_terms(self, line: str, dialects: Sequence[str] = ()) -> tuple[list[Span], dict[Span, str]]:
        """Every span, and the target text of those that are glossary terms."""
        matched = self.patterns.find(line, dialects)
        if not (self.glossary.entries or self.dictionary.entries):
            return matched, {}
        solid = self._solid(matched)
        terms = dict(self.glossary.matches(line, solid))
        names = [span for span, _ in self.dictionary.matches(line, solid)]
        spans = merge(terms, solid, names)
        if len(solid) < len(matched) and isinstance(self.patterns, FullPatterns):
            spans = foreign_words(line, spans, Context(self.patterns.language))
        return spans, terms

    def terms(self, line: str, dialects: Sequence[str] = ()) -> list[tuple[Span, str]]:
        """For a check, which also looks inside the branches of a plural or select message."""
        if not self.glossary:
            return []
        solid = self._find_solid(line, dialects)
        if isinstance(self.patterns, FullPatterns) and has_selection(line):
            solid = opened_selections(line, solid, lambda text: self._find_solid(text, ()))
        return self.glossary.matches(line, solid)

    def term_matches(self, line: str, dialects: Sequence[str] = ()) -> list[Match]:
        """As `terms`, with whether each is inflected in the line."""
        return self.glossary.match(line, self._find_solid(line, dialects)) if self.glossary else []

    def names(self, line: str) -> list[Span]:
        """The dictionary's matches that no other source takes."""
        if not self.dictionary:
            return []
        matched = self.patterns.find(line)
        names = {span for span, _ in self.dictionary.matches(line, matched)}
        return [span for span in self.find(line) if span in names]

    def _find_solid(self, line: str, dialects: Sequence[str]) -> list[Span]:
        return self._solid(self.patterns.find(line, dialects))

    def _solid(self, spans: list[Span]) -> list[Span]:
        """Those that a term cannot cut into. It may be one word of a run of foreign ones."""
        return [span for span in spans if span.label != FOREIGN or FOREIGN in self.patterns.custom]


def read_entries(path: str | Path | None) -> list[Entry]:
    """A stored glossary or dictionary: one JSON `[source, target, label]` a line."""
    return [Entry(*record) for record in read_records(path)] if path else []
