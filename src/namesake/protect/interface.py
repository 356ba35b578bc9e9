"""What the protection loop asks of a back end, and what passes between the two."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from namesake.check.checker import Problem
from namesake.config.corpus import Languages
from namesake.config.loading import validate
from namesake.config.system import Decoding
from namesake.errors import NamesakeError
from namesake.find.finder import Finder
from namesake.find.glossary import Entry
from namesake.find.patterns import Patterns
from namesake.protect.names import NameTreatment
from namesake.protect.restore import Mask
from namesake.text.spans import Marked, Span
from namesake.text.words import words


class Given(NamedTuple):
    """Terms and hints that hold for one line alone. They win over those for all lines."""

    terms: tuple[Entry, ...] = ()
    hints: tuple[Entry, ...] = ()


class Masking(NamedTuple):
    """How a line is shown to a back end. Lengths are in its own tokens."""

    hides: Callable[[str, Span], bool] | None  # Whether a span of a line becomes a mask. None masks nothing.
    split_above: float = math.inf  # A longer line is split into sentences.
    max_length: float = math.inf  # A longer sentence is cut again.
    factor_labels: Sequence[str] = ()
    names: NameTreatment | None = None
    # The stretches of a text that the back end cannot read. They are masked too, and so copied.
    unreadable: Callable[[str], Iterable[Span]] | None = None
    lists: bool = True  # Whether a line's first `1.` or `-` marks a list item, and stays in place.


@dataclass(frozen=True)
class Attempt:
    """One try at the lines that are still broken. A back end may subclass it to add its own settings."""

    masking: Masking
    plain: bool = False  # Every span is set between spaces, and the back end writes as plainly as it can.


class Output(NamedTuple):
    text: Marked  # The label of each mark is its kind of mask.
    matches: Sequence[int | None]  # For each mark, the source mask that it stands for.
    tokens: int = 0


@dataclass
class Sentence:
    """A stretch of a line that is translated by itself."""

    start: int  # In the line.
    end: int
    source: Marked  # The label of each mark is its kind of mask.
    masks: list[Mask]
    factors: list[Span]  # In `source`.
    line: str
    escape: Callable[[str], str] = str  # Writes plain text as the line's format needs it.
    dialects: Sequence[str] = ()
    hints: Sequence[Entry] = ()  # The line's own.
    # What the earlier attempts left.
    output: Output | None = None
    problems: list[Problem] = field(default_factory=list)
    harmed: set[int] = field(default_factory=set)  # Masks that were written, and whose spans still broke.
    set_apart: set[int] = field(default_factory=set)  # Masks that are restored between spaces.
    plain: bool = False
    state: Any = None  # The back end's own.
    # What the back end says of its last output.
    shown: set[int] = field(default_factory=set)  # Masks whose text it has in place of a mark.
    faults: list[Problem] = field(default_factory=list)  # They make the line broken, whatever the check says.


class Backend(ABC):
    """Turns masked sentences into translations, and owns its tokeniser."""

    languages: Languages
    decoding: Decoding
    parameters = 0
    tagger_seconds = 0.0
    batch_scale = 1  # Above 1 if each call is costly: that many times more lines are gathered for one.
    reads_numbers = True  # Whether it can translate a number that is not masked.

    @abstractmethod
    def attempts(self, patterns: Patterns) -> Sequence[Attempt]:
        """Ever stricter tries. Without the guarantee, only the first is made."""

    @abstractmethod
    def translate(self, sentences: Sequence[Sentence], attempt: Attempt) -> Sequence[Output]:
        """One output for each sentence."""

    def configured(self, decoding: Mapping[str, Any], hints: Sequence[Entry] = ()) -> Self:
        """A copy with these changes to `decoding`, and with these hints. It shares the weights."""
        if hints:
            raise NamesakeError("This system takes no hints. Give the names as a glossary.")
        backend = copy(self)
        backend.decoding = validate(Decoding, {**self.decoding.model_dump(), **decoding})
        return backend

    def finder(self, patterns: Mapping[str, str], terms: Sequence[Entry]) -> Finder:
        """For the user's patterns and terms, and any that the model carries."""
        return Finder.of(patterns, terms)

    def token_starts(self, text: Marked) -> Sequence[int]:
        """The offset at which each token of the text starts."""
        return [word.start for word in words(text.text)]

    def tagger_parameters(self) -> int | None:
        """Those of the tagger that reads the source: 0 with none, and None if they cannot be known."""
        return 0

    def find_names(self, lines: Sequence[str]) -> Sequence[Sequence[Span]]:
        """For each line, the names that `Masking.names` treats."""
        return [()] * len(lines)
