"""An imported fairseq Transformer: our layers and search, between its own embeddings and positions."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from namesake.backends.fairseq.imported_subwords import ImportedEncoder
from namesake.backends.folder import SUBWORDS
from namesake.backends.native import NativeBackend
from namesake.network.transformer import Architecture, Transformer


@dataclass(frozen=True, kw_only=True)
class ImportedArchitecture(Architecture):
    source_vocabulary: int
    positions: int
    activation: str


class ImportedTransformer(Transformer):
    def __init__(self, architecture: ImportedArchitecture) -> None:
        super().__init__(architecture)
        width = architecture.width
        # The embeddings are stored with their scale, and the positions as a table, be they learnt or not.
        self.source_embedding = nn.Embedding(architecture.source_vocabulary, width)
        self.output = nn.Linear(width, architecture.vocabulary, bias=False)
        self.encoder_positions = nn.Parameter(torch.empty(architecture.positions, width))
        self.decoder_positions = nn.Parameter(torch.empty(architecture.positions, width))
        if architecture.activation == "gelu":
            for layer in (*self.encoder, *self.decoder):
                layer.activation = nn.GELU()

    def _source_inputs(self, source: Tensor, factors: Tensor | None) -> Tensor:
        return self.source_embedding(source) + _rows(self.encoder_positions, 0, source.size(1))

    def _target_inputs(self, previous: Tensor, first: int = 0) -> Tensor:
        return self.embedding(previous) + _rows(self.decoder_positions, first, previous.size(1))


def _rows(table: Tensor, first: int, count: int) -> Tensor:
    """Past the table's end, its last position repeats."""
    return table[torch.arange(first, first + count, device=table.device).clamp(max=len(table) - 1)]


class ImportedBackend(NativeBackend):
    def load_tokeniser(self) -> ImportedEncoder:
        return ImportedEncoder(self.folder / SUBWORDS, *self.languages.both())

    def new_network(self) -> ImportedTransformer:
        return ImportedTransformer(ImportedArchitecture(**self.manifest.architecture))
