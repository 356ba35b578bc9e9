"""Machine translation that gets names, numbers, URLs and placeholders right."""

from typing import TYPE_CHECKING, Any

from namesake.errors import FallbackWarning, NamesakeError
from namesake.text.spans import Span

if TYPE_CHECKING:
    from namesake.translator import Translator

__all__ = ["FallbackWarning", "NamesakeError", "Span", "Translator"]


def __getattr__(name: str) -> Any:
    # Lazy, because torch takes seconds to import.
    if name == "Translator":
        from namesake.translator import Translator

        return Translator
    raise AttributeError(f"module 'namesake' has no attribute {name!r}")
