"""The entity table: how the training pairs translate each name."""

from collections import Counter
from pathlib import Path

from namesake.text.files import read_records


def likeliest(name: str, translations: Counter[str]) -> str:
    """The most frequent translation. A tie goes to the copy."""
    return max(translations, key=lambda text: (translations[text], text == name), default=name)


def read_entity_table(path: str | Path) -> dict[str, str]:
    return dict(read_records(path))
