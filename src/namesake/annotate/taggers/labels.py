"""From a tagger's own tags to spans with Namesake's labels."""

from collections.abc import Iterable

from namesake.text.spans import Span

OUTSIDE = "O"

_LABELS = {"PER": "PERSON", "LOC": "LOCATION", "ORG": "ORGANIZATION", "ORGANISATION": "ORGANIZATION"}
_OPENING = ("B-", "S-", "U-")
_CLOSING = ("E-", "L-", "S-", "U-")
_PREFIXES = ("I-", *_OPENING, *_CLOSING)


def normalise_label(label: str) -> str:
    return _LABELS.get(label, label)


def spans_from_tags(words: Iterable[Span], tags: Iterable[str]) -> list[Span]:
    """Join words by their IO, IOB, IOBES or BILOU tags. An `I-` with nothing to continue opens a span."""
    spans: list[Span] = []
    open_label = None
    for word, tag in zip(words, tags, strict=True):
        if tag == OUTSIDE:
            open_label = None
            continue
        label = normalise_label(tag[2:] if tag.startswith(_PREFIXES) else tag)
        if label == open_label and not tag.startswith(_OPENING):
            spans[-1] = Span(spans[-1].start, word.end, label)
        else:
            spans.append(Span(word.start, word.end, label))
        open_label = None if tag.startswith(_CLOSING) else label
    return spans
