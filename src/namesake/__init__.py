"""Machine translation that gets names, numbers, URLs and placeholders right."""

import os
from typing import TYPE_CHECKING, Any

from namesake.errors import FallbackWarning, NamesakeError
from namesake.text.spans import Span

if TYPE_CHECKING:
    from namesake.translator import Translator

__all__ = ["FallbackWarning", "NamesakeError", "Span", "Translator"]

# By default, OpenMP's threads spin so long for one that has lost its core that decoding crawls on a busy
# machine. A short spin is as fast on an idle one. OpenMP reads this once, when torch loads it.
if "OMP_WAIT_POLICY" not in os.environ:
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")


def __getattr__(name: str) -> Any:
    # Lazy, because torch takes seconds to import.
    if name == "Translator":
        from namesake.translator import Translator

        return Translator
    raise AttributeError(f"module 'namesake' has no attribute {name!r}")
