"""The dictionary of names that pass through translation unchanged (Post et al., section 4.2)."""

import json
from collections import Counter, defaultdict
from collections.abc import Set
from pathlib import Path

from namesake.prepare.places import city_names, country_names
from namesake.progress import log, track
from namesake.text.files import read_parallel, write_records
from namesake.text.spans import NAME_LABELS, Span
from namesake.text.words import occurrences, tokens

# OntoNotes' label for countries, states and cities.
_SAME_AS = {"GPE": "LOCATION"}


def build_dictionary(
    tagged_path: str | Path,
    other_path: str | Path,
    spans_path: str | Path,
    output_path: str | Path,
    frequent_words: int = 10_000,
    language: str = "en",
) -> None:
    """Write `[name, name, label]` for each name that meets the paper's three rules.

    It has one of the five labels, stands verbatim in the other side of its pair, and holds a word that is
    not among the most frequent. `language` is the tagged side's.
    """
    word_counts: Counter[str] = Counter()
    label_counts: dict[str, Counter[str]] = defaultdict(Counter)
    tagger_labels = set()
    for tagged, other, record in track(
        read_parallel(tagged_path, other_path, spans_path), "Collecting names"
    ):
        word_counts.update(_countable_words(tagged) + _countable_words(other))
        for span in map(Span._make, json.loads(record)):
            name, label = span.text(tagged), _SAME_AS.get(span.label, span.label)
            tagger_labels.add(label)
            if label in NAME_LABELS and occurrences(name, other, label):
                label_counts[name][label] += 1

    frequent = set(_ranked(word_counts)[:frequent_words])
    entries = [
        [name, name, _refine(name, _ranked(labels)[0], tagger_labels, language)]
        for name, labels in sorted(label_counts.items())
        if not frequent.issuperset(_countable_words(name))
    ]
    write_records(output_path, entries)
    log.info(f"Dictionary: {len(entries):,} of {len(label_counts):,} verbatim names have a rare word.")


def _countable_words(text: str) -> list[str]:
    return [word for word in tokens(text) if word[0].isalnum()]


def _ranked(counts: Counter[str]) -> list[str]:
    """Most frequent first. Ties go by the alphabet, so that the order of the corpus does not matter."""
    return sorted(counts, key=lambda key: (-counts[key], key))


def _refine(name: str, label: str, tagger_labels: Set[str], language: str) -> str:
    if label == "LOCATION":
        if name in country_names(language):
            return label if "COUNTRY" in tagger_labels else "COUNTRY"
        if "CITY" not in tagger_labels and name in city_names():
            return "CITY"
    return label
