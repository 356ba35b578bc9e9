"""The result for a line or a unit, and how it is made from those of a unit's parts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from namesake.check.problems import IN_OUTPUT, Problem
from namesake.protect.messages.expansion import Part
from namesake.protect.messages.retries import INCOMPLETE
from namesake.text.spans import Span, merge

_MOST_NAMED = 3


@dataclass(frozen=True)
class Translation:
    text: str
    fell_back: bool  # No attempt was intact, so `text` is the source.
    problems: list[Problem]  # Of the text or, after a fallback, of the last attempt.
    masks: list[Span] = field(default_factory=list)
    # Each mask written: its label, and which of `masks` it stands for.
    emitted: list[tuple[str, int | None]] = field(default_factory=list)
    tokens: int = 0
    copied: list[str] = field(default_factory=list)  # The words of each sentence that came back unchanged.

    def record(self) -> dict[str, Any]:
        """What an experiment stores beside the text."""
        emitted = [{"label": label, "source": source} for label, source in self.emitted]
        return {"fell_back": self.fell_back, "masks": self.masks, "emitted": emitted}

    def worst_problems(self) -> list[Problem]:
        """The first few, errors first."""
        return sorted(self.problems, key=lambda problem: problem.severity != "error")[:_MOST_NAMED]

    def summary(self) -> str:
        return ", ".join(f"{problem.kind} {problem.text!r}" for problem in self.worst_problems())

    def fallback_message(self) -> str:
        return f"could not be kept intact ({self.summary()}), and is left untranslated."


def assembled(
    source: str, text: str | None, problems: list[Problem], parts: Sequence[tuple[Part, Translation]]
) -> Translation:
    """`problems` are those of the parts once joined. With no `text`, the source comes back.

    A span of the source counts as one mask, however many branches of a message repeat it.
    """
    places = [[part.locate(mask) for mask in result.masks] for part, result in parts]
    masks = merge(place for own in places for place in own)
    tokens = sum(result.tokens for _, result in parts)
    # Each part shows best whether it is complete, and why it failed.
    inherited = [
        problem if problem.kind in IN_OUTPUT else problem._replace(span=part.locate(problem.span))
        for part, result in parts
        for problem in result.problems
        if result.fell_back or problem.kind in INCOMPLETE
    ]
    kinds = {problem.kind for problem in inherited}
    problems = [*(p for p in problems if p.kind not in kinds), *dict.fromkeys(inherited)]
    if text is None:
        too_large = Problem("untranslated", "LINE", "too many branches", Span(0, len(source), "LINE"))
        return Translation(source, True, problems if parts else [too_large], masks, [], tokens)
    free = {mask: index for index, mask in enumerate(masks)}
    emitted: list[tuple[str, int | None]] = []
    for own, (_, result) in zip(places, parts, strict=True):
        for label, index in result.emitted:
            if index is None or own[index] in free:
                emitted.append((label, None if index is None else free.pop(own[index])))
    copied = [words for _, result in parts for words in result.copied]
    return Translation(text, False, problems, masks, emitted, tokens, copied)
