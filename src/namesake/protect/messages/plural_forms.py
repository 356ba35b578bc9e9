"""Which of the source's wordings each plural category of the target is translated from."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable
from typing import NamedTuple

from namesake.text.plurals import SAMPLED_COUNTS, plural_counts


class Form(NamedTuple):
    """It is translated from the source's wording for the count `example`."""

    category: str
    example: int
    is_sample: bool  # Whether a model needs the count to tell this form from another.


def categories(language: str, ordinal: bool = False) -> dict[str, tuple[int, ...]]:
    """As `plural_counts`. A language that CLDR lacks is given English's."""
    return plural_counts(language, ordinal) or plural_counts("en", ordinal)


def category_of(count: int, language: str, ordinal: bool = False) -> str:
    return next((name for name, counts in categories(language, ordinal).items() if count in counts), "other")


def plural_forms(
    language: str,
    wording: Callable[[int], Hashable],
    spans: Callable[[int], Collection[str]],
    *,
    ordinal: bool = False,
    taken: Collection[int] = (),
    kept: Collection[str] = (),
) -> list[Form]:
    """In CLDR's order. `wording` tells the source's branch for a count, and `spans` what that branch shows.

    `taken` counts have a branch of their own. A category with no others is left out, unless it is `kept`.
    """
    # Zero and one come last, as the least typical.
    free = sorted((count for count in SAMPLED_COUNTS if count not in taken), key=lambda count: count < 2)
    wordings = {count: wording(count) for count in SAMPLED_COUNTS}
    use = Counter(wordings.values())

    def general(counts: Collection[int]) -> int:
        return max((count for count in free if count in counts), key=lambda count: use[wordings[count]])

    most_general = general(free) if free else SAMPLED_COUNTS[-1]
    chosen = {}
    for category, counts in categories(language, ordinal).items():
        if set(counts).isdisjoint(free):
            if category in ("other", *kept) or not counts:
                chosen[category] = counts[0] if counts else most_general
            continue
        count = general(counts)
        # Russian's form for 1 also serves 21, and French's 0, so `One file` cannot stand for it.
        is_singular = category != "other" and 1 in counts and 1 in free
        chosen[category] = 1 if is_singular and sorted(spans(1)) == sorted(spans(count)) else count
    # An ordinal's ending, as in `#th`, means nothing without its number.
    helps = ordinal or len({wordings[count] for count in chosen.values()}) < len(chosen)
    return [
        Form(name, count, helps and category_of(count, language, ordinal) == name)
        for name, count in chosen.items()
    ]
