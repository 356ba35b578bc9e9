"""What `mask` and `bpe` write: lines of JSON, in blocks that are compressed."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import NotRequired, TypedDict

import msgspec
import numpy as np
from safetensors.numpy import save

from namesake.network.subwords.encoder import EncodedLines, Hint
from namesake.network.subwords.tags import covered
from namesake.text.blocks import Rows, json_lines, packed
from namesake.text.spans import Marked, Span

# A source span, and the target span that repeats it.
Copy = tuple[Span, Span]


class Treated(TypedDict):
    """A line of `mask`'s file: one pair."""

    source: Marked
    target: Marked
    source_entities: list[Span]
    target_entities: list[Span]
    factors: list[Span]
    copies: NotRequired[list[Copy]]
    hints: NotRequired[list[Hint]]


class Cut(TypedDict):
    """A line of `bpe`'s file: a block of pairs, laid end to end."""

    # As safetensors: ids, lengths and copies, and for each key of `labels` a row of starts and one of ends.
    arrays: bytes
    labels: dict[str, list[str]]


parse_treated: Callable[[str], Treated] = msgspec.json.Decoder(Treated).decode


def treated_pairs(rows: Rows) -> list[Treated]:
    return [parse_treated(line) for (line,) in rows]


def packed_cut(
    pairs: Sequence[Treated], source: EncodedLines, target: EncodedLines, copies: np.ndarray | None = None
) -> bytes:
    arrays = {} if copies is None else {"copies": narrowed(copies)}
    for side, lines in (("source", source), ("target", target)):
        arrays |= {side: narrowed(lines.ids), f"{side}_lengths": lines.lengths.astype(np.int32)}
    labels = {}
    for name, lines, spans in (
        ("source_tags", source, [pair["source_entities"] for pair in pairs]),
        ("target_tags", target, [pair["target_entities"] for pair in pairs]),
        ("factors", source, [pair["factors"] for pair in pairs]),
    ):
        if any(spans):
            arrays[name] = narrowed(covered(lines.offsets, lines.placed(spans)))
            labels[name] = [span.label for span in chain(*spans)]
    return packed(json_lines([Cut(arrays=save(arrays), labels=labels)]))


def narrowed(values: np.ndarray) -> np.ndarray:
    """In the smallest type that holds them."""
    return values.astype(np.min_scalar_type(values.max(initial=0)), order="C")
