"""From a translated draft to the final line. Needs no network, and imports no torch."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from namesake.alignment.aligner import Aligner
from namesake.backends.folder import ALIGNER, Manifest
from namesake.protect.interface import Draft, Segment
from namesake.protect.masks import kind_of
from namesake.protect.matching import match_masks
from namesake.protect.restore import SPACED_LETTER, capitalisable, restore
from namesake.text.spans import Span


@dataclass(frozen=True)
class Translation:
    text: str
    fell_back: bool  # The guarantee could not be met, and `text` is the source line.
    masks: list[Span]
    emitted: list[tuple[str, int | None]]  # Each mask written: its label, and which of `masks` filled it.

    def record(self) -> dict[str, Any]:
        emitted = [{"label": label, "source": source} for label, source in self.emitted]
        return {"fell_back": self.fell_back, "masks": self.masks, "emitted": emitted}


class Demasker:
    def __init__(self, aligner: Aligner | None = None) -> None:
        self._aligner = aligner

    @classmethod
    def load(cls, folder: Path, manifest: Manifest) -> "Demasker":
        return cls(Aligner(folder / ALIGNER) if manifest.decoding.demask == "aligner" else None)

    def finish(self, draft: Draft) -> Translation:
        if draft.fell_back:
            return Translation(draft.line, True, draft.masks, [])
        parts: list[str] = []
        emitted: list[tuple[str, int | None]] = []
        position = masks_done = 0

        def copy_masks(stop: int) -> None:
            """Masks between segments never reach the model."""
            emitted.extend((draft.masks[index].label, index) for index in range(masks_done, stop))

        for segment in draft.segments:
            text, matches = self.restore(draft, segment)
            gap = draft.line[position : segment.start]
            if parts and not gap and _needs_space(parts[-1], text, bool(segment.set_apart)):
                gap = " "
            parts += [gap, text]
            copy_masks(segment.first_mask)
            position, masks_done = segment.end, segment.masks.stop
            for written, match in zip(segment.output.marks, matches, strict=True):
                index = None if match is None else segment.first_mask + match
                emitted.append((kind_of(written.label) if index is None else draft.masks[index].label, index))
        copy_masks(len(draft.masks))
        return Translation("".join(parts) + draft.line[position:], False, draft.masks, emitted)

    def restore(self, draft: Draft, segment: Segment) -> tuple[str, list[int | None]]:
        matches = self._match(segment)
        fillings = draft.fillings[segment.masks]
        terms = capitalisable(draft.line, segment.start, draft.masks[segment.masks], fillings)
        return restore(segment.source, fillings, segment.output, matches, segment.set_apart, terms), matches

    def _match(self, segment: Segment) -> list[int | None]:
        if segment.bindings is not None:
            return list(segment.bindings)
        source, output, weights = segment.source, segment.output, segment.attention
        if self._aligner and source.marks and output.marks:
            weights = self._aligner.mask_weights(*source, *output)
        return match_masks([m.label for m in source.marks], [m.label for m in output.marks], weights)


def _needs_space(before: str, after: str, always: bool) -> bool:
    """Between segments that had none, as Japanese sentences do."""
    return always or any(
        (SPACED_LETTER.match(edge) or (edge.isascii() and edge)) for edge in (before[-1:], after[:1])
    )
