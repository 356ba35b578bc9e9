"""Decoding in whole numbers."""

from torch import nn

from namesake.network.transformer import Transformer
from namesake.runtime.int8 import Int8Linear, has_int8, with_int8_layers

# In a narrower network, rounding the inputs takes as long as the products save.
LEAST_WIDTH = 256


def int8_pays(model: Transformer) -> bool:
    return has_int8(model.embedding.weight.device) and model.architecture.width >= LEAST_WIDTH


def to_int8(model: Transformer) -> None:
    """Changes the layers in place. The small heads stay in float32."""
    output = model.output if isinstance(model.output, nn.Linear) else model.embedding
    model.output = Int8Linear(output.weight, None)
    with_int8_layers(model.encoder)
    with_int8_layers(model.decoder)
