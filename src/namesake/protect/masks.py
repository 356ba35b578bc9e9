"""Which mask stands for which span (Post et al., section 3)."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from namesake.find.structure import tag_role
from namesake.text.spans import GLOSSARY_LABEL, MARK, NAME_LABELS, Marked, Span, replace

GENERIC = GLOSSARY_LABEL
# Too rare to learn a mask of their own, and used in a sentence just as numbers are.
LIKE_NUMBERS = ("TIME", "VERSION", "IP")
TAG_KINDS = {"open": "OPEN", "close": "CLOSE", None: "MARKUP"}
LABEL_KINDS = ("NUMBER", "IDENTIFIER", "URL", "EMAIL", "EMOJI", "PLACEHOLDER", *NAME_LABELS)
KINDS = (*LABEL_KINDS, *TAG_KINDS.values(), GENERIC)


def reserved_masks(indices: int, more_kinds: Iterable[str] = ()) -> list[str]:
    kinds = dict.fromkeys([*KINDS, *more_kinds])
    return [name for kind in kinds for name in (kind, *(f"{kind}:{n}" for n in range(1, indices + 1)))]


def mask_kind(label: str, text: str) -> str:
    if label == "MARKUP":
        return TAG_KINDS[tag_role(text)]
    if label in LIKE_NUMBERS:
        return "NUMBER"
    return label if label in LABEL_KINDS else GENERIC


def kind_of(name: str) -> str:
    return name.partition(":")[0]


def mark(line: str, spans: Sequence[Span], names: Iterable[str]) -> Marked:
    """The line with each of its sorted spans replaced by the mask of that name."""
    text, marks = replace(line, spans, [MARK] * len(spans))
    return Marked(text, renamed(marks, names))


def renamed(spans: Iterable[Span], labels: Iterable[str]) -> list[Span]:
    return [span._replace(label=label) for span, label in zip(spans, labels, strict=True)]


class MaskNamer:
    """Names the masks of a line, using only those that a model has, or will have, seen in training."""

    def __init__(self, usable: Mapping[str, int], indexed: bool) -> None:
        """`usable` holds each mask's count in training."""
        self._names: dict[str, list[str]] = {}
        totals: Counter[str] = Counter()
        for name, count in usable.items():
            if count and (":" in name) == indexed:
                self._names.setdefault(kind_of(name), []).append(name)
                totals[kind_of(name)] += count
        self._indexed = indexed
        stand_ins = [GENERIC, "PLACEHOLDER", *(kind for kind, _ in totals.most_common())]
        self._generic = next((kind for kind in stand_ins if kind in totals), GENERIC)
        self._names.setdefault(self._generic, [GENERIC])

    def names(self, kinds: Iterable[str]) -> list[str]:
        used: Counter[str] = Counter()
        names = []
        for kind in kinds:
            if kind not in self._names or (self._indexed and used[kind] >= len(self._names[kind])):
                kind = self._generic
            # Generic masks start again from the first. Attention then tells those of one name apart.
            names.append(self._names[kind][used[kind] % len(self._names[kind])])
            used[kind] += 1
        return names
