"""Ways to show a tagger's names to a model: the systems that Xie et al. compare theirs with.

A new one is a subclass and an entry in `NAME_TREATMENTS`.
"""

from collections.abc import Mapping, Sequence

from namesake.text.spans import MISC_LABEL, Span, replace


class NameTreatment:
    def __init__(self, table: Mapping[str, str], labels: Sequence[str]) -> None:
        self._table, self._labels = table, labels

    def translate(self, name: str) -> str:
        """A name that the entity table lacks is copied."""
        return self._table.get(name, name)

    def rewrite(self, line: str, names: Sequence[Span]) -> tuple[str, Sequence[Span]]:
        """The source line as the model is to read it, and where the names then are."""
        return line, names

    def masks(self, name: Span) -> list[Span]:
        """The stretches of a name that become masks, each labelled with its kind of mask."""
        return []

    def _kind(self, name: Span) -> str:
        return name.label if name.label in self._labels else MISC_LABEL


class Placeholder(NameTreatment):
    def masks(self, name: Span) -> list[Span]:
        return [name._replace(label=self._kind(name))]


class CodeSwitch(NameTreatment):
    """Song et al. 2019: the source holds the translation, and the model has only to copy it."""

    def rewrite(self, line: str, names: Sequence[Span]) -> tuple[str, Sequence[Span]]:
        return replace(line, names, (self.translate(name.text(line)) for name in names))


class Brackets(NameTreatment):
    """Li et al. 2018. A bracket is a mask of no text, so demasking removes it."""

    def masks(self, name: Span) -> list[Span]:
        kind = self._kind(name)
        return [Span(name.start, name.start, f"OPEN_{kind}"), Span(name.end, name.end, f"CLOSE_{kind}")]


NAME_TREATMENTS: dict[str, type[NameTreatment]] = {
    "placeholder": Placeholder,
    "code-switch": CodeSwitch,
    "brackets": Brackets,
}


def name_kinds(labels: Sequence[str]) -> list[str]:
    """Every kind of mask that any treatment makes of these labels."""
    names = [Span(0, 1, label) for label in (*labels, MISC_LABEL)] if labels else []
    treatments = [treatment({}, labels) for treatment in NAME_TREATMENTS.values()]
    return [mask.label for treatment in treatments for name in names for mask in treatment.masks(name)]
