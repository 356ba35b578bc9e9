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
        for span in self._names.find(source):
            if any(map(span.overlaps, first)):
                continue
            name = fold(span.text(source))
            counts = self._counts[name]
            own = max((text for text in counts if text in target), key=len, default="")
            best = likeliest(name, counts - Counter([own]))
            if fold(best) != name:
                hints.append(Hint(span.end, best))
        return sorted(hints)

    def written_in(self, source: str, template: str, target: str = "", given: Sequence[Entry] = ()) -> str:
        """For a model that reads hints as text. `template` follows each name, with `#` for its hint."""
        hints = self.find(source, target, given)
        ends = [Span(end, end, "") for end, _ in hints]
        return replace(source, ends, (template.replace("#", text) for _, text in hints))[0]


def without_hints(answer: str, template: str, source: str) -> str:
    """A model that has seen few hints may copy one whole. What the `source` has like them is no hint."""
    before, after = (re.escape(part).replace(r"\ ", " ?") for part in template.split("#"))
    written = re.compile(f"{before}.*?{after}")
    return answer if written.search(source) else written.sub("", answer)
