"""One side of a pair of lines, with its numbers read as quantities."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import regex

from namesake.find.values.lexicon import Lexicon
from namesake.find.values.names import names
from namesake.find.values.quantities import Quantity, read_quantities, readable
from namesake.text.scripts import ATTACHING
from namesake.text.spans import Span

_MOST_LISTED = 100
_LIST_GAP = 8
_WORD_START = regex.compile(rf"(?<!\p{{L}})[^\s\d]|[{ATTACHING}]|(?<=\p{{L}})[^\p{{L}}\s\d]")


class Reading:
    def __init__(self, line: str, spans: Sequence[Span], numbers: Sequence[Span], language: str) -> None:
        """`numbers` are the line's numbers and times, and `spans` its other spans."""
        self.line, self.language = line, language
        self.view = readable(line, spans)
        self.quantities = dict(zip(numbers, read_quantities(self.view, numbers, language), strict=True))

    @property
    def language_is_unknown(self) -> bool:
        return names(self.language).locale is None

    @cached_property
    def folded(self) -> str:
        return self.view.replace("\u00ad", "").replace("İ", "i").casefold()

    @cached_property
    def loose_units(self) -> set[str]:
        """The units that the line names away from any number."""
        return self._loose(names(self.language).units)

    @cached_property
    def loose_scales(self) -> set[str]:
        return self._loose(names(self.language).scales)

    def listed_units(self, one: Quantity) -> set[str]:
        """Those of the numbers in a list with this one, as in `5, 10 or 15 MB`."""
        listed = list(self.quantities.values())[:_MOST_LISTED]
        units: set[str] = set()
        for row in (listed, listed[::-1]) if one in listed else ():
            for near, far in pairwise(row[row.index(one) :]):
                if max(far.whole.start - near.whole.end, near.whole.start - far.whole.end) > _LIST_GAP:
                    break
                units |= far.units()
        return units

    def text(self, one: Quantity) -> str:
        return one.number.text(self.line)

    def _loose(self, lexicon: Lexicon) -> set[str]:
        taken = {place for one in self.quantities.values() for place in range(*one.whole[:2])}
        starts = (match.start() for match in _WORD_START.finditer(self.view) if match.start() not in taken)
        found = filter(None, (lexicon.at(self.view, start) for start in starts))
        # One Latin letter is a unit only beside a number.
        words = (
            name
            for name in found
            if name.end - name.start > 1
            or not self.view[name.start].isalpha()
            or not self.view[name.start].isascii()
        )
        return {meaning for name in words for meaning in name.meanings}
