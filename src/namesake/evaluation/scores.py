"""A score file: one system's metrics on one test set, and the counts and examples behind the tables."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter

from namesake.evaluation.bootstrap import Estimate
from namesake.text.files import write_lines
from namesake.text.spans import Span

T = TypeVar("T")


@dataclass(frozen=True)
class Excerpt:
    """A text to show. `faults` are those of its `spans` that went wrong."""

    text: str
    spans: list[Span]
    faults: list[Span] = field(default_factory=list)


@dataclass(frozen=True)
class Example:
    line: int
    intact: bool
    problems: list[dict[str, str]]
    source: Excerpt
    output: Excerpt
    reference: Excerpt


@dataclass(frozen=True)
class EntityExample:
    line: int
    source: str
    reference: Excerpt
    hypothesis: Excerpt


@dataclass(frozen=True)
class MangledUrl:
    line: int
    expected: str
    output: str


@dataclass(frozen=True)
class Scores:
    """Counts are by label, except `numbers` (by digit count) and `name_groups` (seen or unseen)."""

    lines: int
    seed: int
    metrics: dict[str, Estimate]
    is_reference: bool = False
    synthetic: bool = False
    groups: int = 0  # How many were resampled, if any holds several lines.
    in_training: int | None = None  # The lines that this system was trained on, if it was trained here.
    entity_scores: dict[str, Estimate] = field(default_factory=dict)
    entities: dict[str, Counter[str]] = field(default_factory=dict)
    name_groups: dict[str, Counter[str]] = field(default_factory=dict)
    # By the fewest entities in a line: the number of such `lines`, and each metric's score on them.
    entity_rich: dict[int, dict[str, int | float]] = field(default_factory=dict)
    recall: dict[str, Counter[str]] = field(default_factory=dict)
    numbers: dict[str, Counter[str]] = field(default_factory=dict)
    mask_events: Counter[str] = field(default_factory=Counter)
    mask_recall: dict[str, dict[str, Counter[str]]] = field(default_factory=dict)
    mask_order: Counter[str] = field(default_factory=Counter)
    examples: list[Example] = field(default_factory=list)
    entity_examples: list[EntityExample] = field(default_factory=list)
    mangled_urls: list[MangledUrl] = field(default_factory=list)


def save(path: str | Path, kind: type[T], value: T) -> None:
    """Write a typed value as a JSON file."""
    write_lines(path, [TypeAdapter(kind).dump_json(value).decode()])


def load(path: str | Path, kind: type[T]) -> T:
    return TypeAdapter(kind).validate_json(Path(path).read_bytes())
