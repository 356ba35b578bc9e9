"""Names that a translation lost or changed.

Many names are rightly translated, so only those are sought that something vouches for, and only as warnings.
"""

import unicodedata
from collections.abc import Iterator, Sequence

import regex
from rapidfuzz.distance import Levenshtein

from namesake.check.diagnosis import Fault
from namesake.evaluation.lines import AnnotatedText
from namesake.text.scripts import ATTACHING
from namesake.text.spans import NAME_LABELS, Span

# spaCy's and DeepPavlov's models also tag dates and amounts, which are no names.
_LABELS = (*NAME_LABELS, "GPE", "FAC", "PRODUCT")
_WORD = regex.compile(rf"[{ATTACHING}]|[[\p{{L}}\p{{M}}]--[{ATTACHING}]]+", regex.V1)
_LONGEST_ENDING = 3
_SHORTEST_STEM = 3
_ALIKE = 0.6


def name_faults(
    source: AnnotatedText, reference: AnnotatedText | None, output: str, *, same_script: bool
) -> Iterator[Fault]:
    """The spans of each side are a tagger's.

    With a reference, its people are sought, and its other names that the source spells the same way.
    Without one, the source's people are, if the output is in the source's script.
    """
    side = reference or source
    wanted = {
        span.text(side.text): span
        for span in side.spans
        if (span.label == "PERSON" and (reference or same_script))
        or (reference and span.label in _LABELS and span.text(side.text) in source.text)
    }
    words = list(_WORD.finditer(output)) if wanted else []
    present = {word[0].casefold() for word in words}
    for name, span in wanted.items():
        parts = _WORD.findall(name.casefold())
        if reference and not _all_in(parts, source.text) and _is_shortened(parts, present):
            continue
        if all(any(_is_form_of(part, word) for word in present) for part in parts):
            continue
        start = source.text.find(name) if reference else span.start
        origin = Span(start, start + len(name), span.label) if start >= 0 else None
        place = _closest(span.label, name, len(parts), output, words)
        found = place.text(output) if place else None
        yield Fault("changed" if place else "lost", span.label, name, found, origin, place, "warning")


def script_of(text: str) -> str | None:
    """That of most letters, such as `LATIN` or `CJK`."""
    scripts = [unicodedata.name(letter, "?").split()[0] for letter in text if letter.isalpha()]
    return max(dict.fromkeys(scripts), key=scripts.count, default=None)


def _all_in(parts: Sequence[str], text: str) -> bool:
    return all(part in text.casefold() for part in parts)


def _is_shortened(parts: Sequence[str], present: set[str]) -> bool:
    """The translator of the reference may have added a first name."""
    return len(parts) > 1 and len(parts[-1]) > 1 and parts[-1] in present and present.isdisjoint(parts[:-1])


def _is_form_of(part: str, word: str) -> bool:
    """Either may have a case ending, as in `Merkels` and `Trumpas`."""
    stem, longer = sorted((part, word), key=len)
    has_ending = longer.startswith(stem) and len(longer) - len(stem) <= _LONGEST_ENDING
    return part == word or (has_ending and len(stem) >= _SHORTEST_STEM)


def _closest(label: str, name: str, size: int, output: str, words: Sequence[regex.Match[str]]) -> Span | None:
    """The run of words most like the name, if any is like it."""
    places = [
        Span(first.start(), last.end(), label)
        for length in range(max(size - 1, 1), size + 2)
        for first, last in zip(words, words[length - 1 :], strict=False)
        if not first[0].islower() or name[0].islower()
    ]
    scored = [(Levenshtein.normalized_similarity(name, place.text(output)), place) for place in places]
    likeness, place = max(scored, key=lambda pair: pair[0], default=(0, None))
    return place if likeness >= _ALIKE else None
