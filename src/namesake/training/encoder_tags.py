"""What the encoder's own tag head finds in a set (Xie et al., section 5.6)."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import torch
from safetensors.torch import load_file

from namesake.network.subwords.encoder import Encoder
from namesake.network.subwords.tags import iob_tags
from namesake.network.transformer import EOS, Architecture, Transformer
from namesake.progress import track
from namesake.text.files import read_json, read_lines, read_spans, write_records
from namesake.text.spans import Marked


@torch.no_grad()
def write_encoder_tags(files: Mapping[str, str], language: str, output: str) -> None:
    """`files` has `weights`, `metadata`, `subwords`, the `source` text and a tagger's `names` in it."""
    torch.set_num_threads(1)
    metadata, encoder = read_json(files["metadata"]), Encoder(Path(files["subwords"]), language)
    model = Transformer(Architecture(**metadata["architecture"])).eval()
    model.load_state_dict(load_file(files["weights"]))

    def tagged() -> Iterator[dict[str, list[str]]]:
        for line, names in zip(read_lines(files["source"]), read_spans(files["names"]), strict=True):
            ids, offsets = encoder.encode(Marked(line))
            _, _, features = model.encode(torch.tensor([[*ids, EOS]]))
            best = model.source_tagger(features)[0, :-1].argmax(-1).tolist()
            yield {"gold": iob_tags(offsets, names), "predicted": [metadata["tags"][tag] for tag in best]}

    write_records(output, track(tagged(), "encoder tags"))
