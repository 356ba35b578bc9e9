"""A model folder's subwords and network, for each kind of folder."""

from pathlib import Path

from safetensors.torch import load_file

from namesake.backends.fairseq.backend import FairseqEngine
from namesake.backends.fairseq.imported_network import ImportedArchitecture, ImportedTransformer
from namesake.backends.fairseq.imported_subwords import ImportedEncoder
from namesake.backends.folder import SUBWORDS, WEIGHTS, Manifest
from namesake.backends.native import Engine
from namesake.network.subwords.encoder import Encoder
from namesake.network.subwords.vocabulary import Vocabulary
from namesake.network.transformer import Architecture, Transformer
from namesake.runtime.hardware import avoid_plans_by_shape, best_device, keep_freed_memory
from namesake.text.spans import Marked


def load_encoder(folder: Path, manifest: Manifest) -> Encoder | ImportedEncoder:
    source, target = manifest.languages.source, manifest.languages.target
    imported = manifest.backend == "imported"
    encoder = (
        ImportedEncoder(folder / SUBWORDS, source, target) if imported else Encoder(folder / SUBWORDS, source)
    )
    encoder.encode(Marked("a"))  # A damaged subword model shows only when it is used.
    return encoder


def load_network(folder: Path, manifest: Manifest) -> Transformer:
    model = (
        ImportedTransformer(ImportedArchitecture(**manifest.architecture))
        if manifest.backend == "imported"
        else Transformer(Architecture(**manifest.architecture))
    )
    model.load_state_dict(load_file(folder / WEIGHTS))
    return model.eval()


def load_engine(folder: Path, manifest: Manifest, vocabulary: Vocabulary) -> Engine | FairseqEngine:
    if manifest.backend == "fairseq":
        return FairseqEngine(folder, vocabulary, manifest)
    keep_freed_memory()
    avoid_plans_by_shape()
    return Engine(load_network(folder, manifest).to(best_device()), vocabulary, manifest)
