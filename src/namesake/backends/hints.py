"""Show a model how the names in a line were translated before. It may copy, inflect or ignore a hint."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from namesake.find.entity_table import likeliest
from namesake.find.glossary import Entry, Glossary, fold
from namesake.network.subwords.encoder import Hint
from namesake.text.spans import Span, replace


class Hinter:
    """It finds names by their text, so it needs no tagger."""

    def __init__(self, counts: Mapping[str, Counter[str]]) -> None:
        """`counts` has each name's translations."""
        self._counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for name, seen in counts.items():
            self._counts[fold(name).strip()] += seen
        self._settled = {
            name: _unless_copied(name, seen) for name, seen in self._counts.items() if _lead(seen) > 1
        }
        self._names = Glossary(Entry(name, name) for name in self._counts)

    @classmethod
    def of_tables(cls, *tables: Mapping[str, str]) -> "Hinter":
        """The last table wins."""
        return cls({fold(name).strip(): Counter([text]) for table in tables for name, text in table.items()})

    def find(self, source: str, target: str = "", given: Sequence[Entry] = ()) -> list[Hint]:
        """A training pair's `target` loses its own vote, or the model would learn to trust every hint.

        The hints that are `given` for this line win over the table's.
        """
        first = dict(Glossary(given).matches(source)) if given else {}
        hints = [Hint(span.end, text) for span, text in first.items() if text != span.text(source)]
        for end, name in self._names.keys_in(source):
            if first and any(map(Span(end - len(name), end, "").overlaps, first)):
                continue
            if hint := self._hint(name, target):
                hints.append(Hint(end, hint))
        return sorted(hints)

    def _hint(self, name: str, target: str) -> str | None:
        # One vote less changes nothing where the leader is further ahead.
        if name in self._settled:
            return self._settled[name]
        counts = self._counts[name]
        own = max((text for text in counts if text in target), key=len, default="")
        return _unless_copied(name, counts - Counter([own]))

    def written_in(self, source: str, template: str, target: str = "", given: Sequence[Entry] = ()) -> str:
        """For a model that reads hints as text. `template` follows each name, with `#` for its hint."""
        hints = self.find(source, target, given)
        ends = [Span(end, end, "") for end, _ in hints]
        return replace(source, ends, (template.replace("#", text) for _, text in hints))[0]


def _unless_copied(name: str, counts: Counter[str]) -> str | None:
    best = likeliest(name, counts)
    return None if fold(best) == name else best


def _lead(counts: Counter[str]) -> int:
    first, second, *_ = *sorted(counts.values(), reverse=True), 0, 0
    return first - second


def without_hints(answer: str, template: str, source: str) -> str:
    """A model that has seen few hints may copy one whole. What the `source` has like them is no hint."""
    before, after = (re.escape(part).replace(r"\ ", " ?") for part in template.split("#"))
    written = re.compile(f"{before}.*?{after}")
    return answer if written.search(source) else written.sub("", answer)
