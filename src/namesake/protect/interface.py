"""A line on its way through the model: masked and cut into segments, then translated but not yet demasked."""

from dataclasses import dataclass, field

from namesake.protect.restore import Filling
from namesake.text.spans import Marked, Span


@dataclass
class Segment:
    start: int  # In the raw line.
    end: int
    first_mask: int  # Among the line's masks.
    source: Marked
    ids: list[int]
    factors: list[int]
    output: Marked = field(default_factory=lambda: Marked(""))
    # For each output mask: attention to the source masks or, with the guarantee, the one it is bound to.
    attention: list[list[float]] = field(default_factory=list)
    bindings: list[int] | None = None
    steps: int = 0  # Subwords written, with the end of sentence.
    set_apart: list[int] = field(default_factory=list)

    @property
    def masks(self) -> slice:
        return slice(self.first_mask, self.first_mask + len(self.source.marks))


@dataclass
class Draft:
    line: str
    masks: list[Span]
    fillings: list[Filling]
    terms: list[tuple[Span, str]]
    segments: list[Segment]
    fell_back: bool = False
