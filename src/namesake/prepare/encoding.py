"""From treated pairs to ids, and from ids to the arrays that the trainer reads."""

from array import array
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import save_file

from namesake.network.subwords.encoder import Encoded, Encoder
from namesake.network.subwords.tags import OUTSIDE, copied_places, factor_bits, hinted_places, iob_tags
from namesake.network.subwords.vocabulary import EOS, Vocabulary
from namesake.prepare.pairs import marked_side
from namesake.progress import track
from namesake.text.files import json_line, read_records, whole_file, write_records
from namesake.text.spans import Span

SIDES = ("source", "target")


def encode_corpus(treated: str, subwords: str, languages: Mapping[str, str], output: str) -> None:
    encoders = {side: Encoder(Path(subwords), languages[side]) for side in SIDES}

    def encoded() -> Iterator[dict[str, Any]]:
        for record in track(read_records(treated), "subwords", "pairs"):
            source, target = (encoders[side].encode(marked_side(record, side)) for side in SIDES)
            if record.get("hints"):
                source = encoders["target"].hinted(source, record["hints"])
            if "copies" in record:
                record["copies"] = _origins(source, target, record["copies"], encoders["source"].vocabulary)
            yield record | {"source": source, "target": target}

    write_records(output, encoded())


def _origins(source: Encoded, target: Encoded, copies: list[Any], vocabulary: Vocabulary) -> list[int]:
    copied = copied_places(source, target, [(Span(*read), Span(*written)) for read, written in copies])
    hinted = hinted_places(source.ids, target.ids, vocabulary)
    return [one or other for one, other in zip(hinted, copied, strict=True)]


def align_tags(encoded: str, factor_labels: Sequence[str], output: str) -> None:
    """Flat arrays with a value for each id. Every sentence ends with the end-of-sentence id."""
    columns = {"factors": array("h")}
    for side in SIDES:
        columns |= {side: array("i"), f"{side}_tags": array("h"), f"{side}_lengths": array("i")}
    tag_ids = {OUTSIDE: 0}
    for record in track(read_records(encoded), "align tags", "pairs"):
        for side in SIDES:
            ids, offsets = record[side]
            columns[side].extend([*ids, EOS])
            columns[f"{side}_tags"].extend(_tag_numbers(offsets, record[f"{side}_entities"], tag_ids))
            columns[f"{side}_lengths"].append(len(ids) + 1)
        offsets, factors = record["source"][1], [Span(*span) for span in record["factors"]]
        bits = factor_bits(offsets, factors, factor_labels) if factors else [0] * len(offsets)
        columns["factors"].extend([*bits, 0])
        if "copies" in record:
            columns.setdefault("copies", array("i")).extend([*record["copies"], 0])
    with whole_file(output) as scratch:
        arrays = {name: np.asarray(column) for name, column in columns.items()}
        save_file(arrays, scratch, metadata={"tags": json_line(list(tag_ids))})


def _tag_numbers(offsets: list[tuple[int, int]], entities: list[Any], tag_ids: dict[str, int]) -> list[int]:
    """A number for each subword's tag and for the end of the sentence. New tags are added to `tag_ids`."""
    if not entities:
        return [tag_ids[OUTSIDE]] * (len(offsets) + 1)
    tags = [*iob_tags(offsets, [Span(*span) for span in entities]), OUTSIDE]
    return [tag_ids.setdefault(tag, len(tag_ids)) for tag in tags]
