"""Which source masks may come next, so that specifiers keep their order and tags still nest."""

from collections.abc import Sequence
from itertools import pairwise

from namesake.find.pairs import pair_spans, role_of
from namesake.find.templates import takes_next_argument
from namesake.text.spans import Span


class MaskOrder:
    """Sets of masks are bit sets. Whatever permitted masks are placed, the rest can still follow."""

    def __init__(self, line: str, spans: Sequence[Span]) -> None:
        texts = [span.text(line) for span in spans]
        tags = [index for index, text in enumerate(texts) if role_of(spans[index].label, text)]
        ordered = [index for index, text in enumerate(texts) if takes_next_argument(text)]
        self._after = [0] * len(spans)
        self._siblings: dict[int, list[tuple[int, int]]] = {}
        self._chain(ordered)
        pairs = pair_spans(line, spans) if tags else {}
        # The closing tag of each opening tag that has something inside.
        self.closing_tags = {i: j for i, j in pairs.items() if line[spans[i].end : spans[j].start].strip()}
        self._permitted: dict[int, list[int]] = {}
        if 2 * len(pairs) == len(tags) and set(tags).isdisjoint(ordered):
            self._nest(tags, pairs)
        else:
            # A tag whose partner is elsewhere, or that holds a specifier, ties the others to source order.
            self._chain(tags)

    def permitted(self, placed: int) -> list[int]:
        if placed not in self._permitted:
            self._permitted[placed] = self._work_out(placed)
        return self._permitted[placed]

    def _work_out(self, placed: int) -> list[int]:
        return [
            index
            for index, after in enumerate(self._after)
            if not placed >> index & 1
            and not after & ~placed
            and all(placed >> start & 1 == placed >> end & 1 for start, end in self._siblings.get(index, ()))
        ]

    def _chain(self, indices: Sequence[int]) -> None:
        for earlier, later in pairwise(indices):
            self._after[later] |= 1 << earlier

    def _nest(self, tags: Sequence[int], pairs: dict[int, int]) -> None:
        """Each element stays in its parent. Siblings may swap, but one closes before the next opens."""
        open_tags: list[int] = []
        children: dict[int | None, list[tuple[int, int]]] = {}
        for index in tags:
            if index not in pairs:
                open_tags.pop()
                continue
            parent, closing = open_tags[-1] if open_tags else None, pairs[index]
            self._after[closing] |= 1 << index
            if parent is not None:
                self._after[index] |= 1 << parent
                self._after[pairs[parent]] |= 1 << closing
            self._siblings[index] = children.setdefault(parent, [])
            self._siblings[index].append((index, closing))
            open_tags.append(index)
