"""The short cut for plain prose hides no span from any pattern family."""

import random

from namesake.find.full import FullPatterns
from namesake.find.patterns import Patterns

PIECES = [*"  .:-(),;!?'\"“…", "a", "f", "ab", "www", "com", "txt", "Größe", "X", "CamelCase", "ABC", "dead"]


def test_the_short_cut_changes_nothing():
    generator, patterns = random.Random(1), FullPatterns(None, "de")
    lines = ["".join(generator.choices(PIECES, k=generator.randint(1, 7))) for _ in range(20_000)]
    found = [Patterns.find_ungrouped(patterns, line) for line in lines]
    assert any(found)
    assert [
        line for line, spans in zip(lines, found, strict=True) if patterns.find_ungrouped(line) != spans
    ] == []


def test_latin_words_are_not_plain_in_another_script():
    assert FullPatterns(None, "ru").find("Open") == [(0, 4, "FOREIGN")]
