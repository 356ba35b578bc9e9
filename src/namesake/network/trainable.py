"""What the trainer and the loss ask of a network."""

from abc import ABC, abstractmethod
from typing import Protocol

from torch import Tensor, nn

from namesake.network.pointer import Pointer


class Blueprint(Protocol):
    """A frozen dataclass. Its fields are part of a checkpoint's fingerprint."""

    @property
    def source_tags(self) -> int: ...

    @property
    def target_tags(self) -> int: ...

    @property
    def pointer(self) -> bool: ...

    def build(self) -> "Trainable":
        """The network as it is before the first update."""


class Trainable(nn.Module, ABC):
    """It takes the ids of a batch, in which 0 is padding and 1 ends a sentence."""

    architecture: Blueprint
    # Each is there only if the architecture says so.
    source_tagger: nn.Module
    target_tagger: nn.Module
    pointer: Pointer

    @abstractmethod
    def encode(self, source: Tensor, factors: Tensor | None = None) -> tuple[Tensor, Tensor, Tensor | None]:
        """The memory for the decoder, what hides its padding, and what the source's tag head reads."""

    @abstractmethod
    def decode(self, previous: Tensor, memory: Tensor, source_bias: Tensor) -> Tensor:
        """The decoder's last states, for all target positions at once."""

    @abstractmethod
    def output_layer(self, states: Tensor, target: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Two matrices whose rows' products are the logits, and each target id's row in the second."""
