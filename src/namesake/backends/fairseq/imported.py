"""An imported fairseq Transformer, decoded by Namesake's search."""

from namesake.backends.fairseq.imported_network import ImportedArchitecture, ImportedTransformer
from namesake.backends.fairseq.imported_subwords import ImportedEncoder
from namesake.backends.folder import SUBWORDS
from namesake.backends.native import NativeBackend


class ImportedBackend(NativeBackend):
    def load_tokeniser(self) -> ImportedEncoder:
        return ImportedEncoder(self.folder / SUBWORDS, *self.languages.both())

    def new_network(self) -> ImportedTransformer:
        return ImportedTransformer(ImportedArchitecture(**self.manifest.architecture))
