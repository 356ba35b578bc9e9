"""How well an encoder's tag head agrees with the tagger (Xie et al., Table 12)."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from namesake.find.taggers.labels import OUTSIDE, spans_from_tags
from namesake.text.spans import Span


def tag_counts(sentences: Iterable[Mapping[str, Sequence[str]]]) -> Counter[str]:
    """Counts of subwords and of whole entities, from each sentence's `gold` and `predicted` IOB tags."""
    counts: Counter[str] = Counter()
    for sentence in sentences:
        gold, predicted = sentence["gold"], sentence["predicted"]
        for wanted, given in zip(gold, predicted, strict=True):
            counts.update(tokens=1, right_tokens=int(wanted == given))
            if wanted != OUTSIDE:
                counts.update(entity_tokens=1, right_entity_tokens=int(wanted == given))
        expected, found = _entities(gold), _entities(predicted)
        counts.update(matched=len(expected & found), found=len(found), expected=len(expected))
    return counts


def _entities(tags: Sequence[str]) -> set[Span]:
    return set(spans_from_tags((Span(place, place + 1, "") for place in range(len(tags))), tags))
