"""From treated pairs to ids."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from namesake.network.subwords.encoder import Encoder
from namesake.network.subwords.tags import copied_places, hinted_places
from namesake.prepare.records import packed_cut, treated_pairs
from namesake.text.blocks import ALONE, Division, Rows, write_blocks


def encode_corpus(
    treated: str, subwords: str, languages: Mapping[str, str], output: str, division: Division = ALONE
) -> None:
    reader, writer = (Encoder(Path(subwords), languages[side]) for side in ("source", "target"))

    def encode_block(rows: Rows) -> bytes:
        pairs = treated_pairs(rows)
        source = reader.encode_all([pair["source"] for pair in pairs])
        target = writer.encode_all([pair["target"] for pair in pairs])
        source = writer.all_hinted(source, [pair.get("hints", []) for pair in pairs])
        if "copies" not in pairs[0]:
            return packed_cut(pairs, source, target)
        hinted = hinted_places(source, target, reader.vocabulary)
        copied = copied_places(source, target, [pair["copies"] for pair in pairs])
        return packed_cut(pairs, source, target, np.where(hinted, hinted, copied))

    write_blocks(output, division.map_rows(encode_block, [treated], "subwords"))
