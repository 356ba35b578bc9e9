"""What a target file should hold: the source's entries, with the plural forms of the target's language."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from namesake.formats.entries import Entry
from namesake.text.plurals import CATEGORIES, plural_counts

_PLACEHOLDER_START = re.compile(r"[%{$]+")


@dataclass(slots=True, eq=False)
class Slot:
    """`source` is the entry to translate, and `target` what the target file has under this name."""

    name: str
    source: Entry
    target: Entry | None
    children: list["Slot"] = field(default_factory=list)
    # For a plural form: its category, the counts that it is shown for, and the source's forms.
    category: str = ""
    counts: frozenset[int] = frozenset()
    forms: Mapping[str, Entry] = field(default_factory=dict)
    spelt: str | None = None  # Its new translation, as the file spells it.

    @property
    def is_message(self) -> bool:
        return bool(self.source.text and self.source.text.strip())

    @property
    def is_missing(self) -> bool:
        return self.is_message and (self.target is None or self.target.text == "" or self.clashes)

    @property
    def clashes(self) -> bool:
        """Whether one file has a group here, and the other has not."""
        return self.target is not None and (self.source.children is None) != (self.target.children is None)

    def walk(self, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], "Slot"]]:
        """Itself and all within it, each with its names. `path` is its own."""
        yield path, self
        for child in self.children:
            yield from child.walk((*path, child.name))


def paired(name: str, source: Entry, target: Entry | None, language: str) -> Slot:
    slot = Slot(name, source, target)
    if not source.children:
        return slot
    present = {child.name: child for child in (target.children if target else None) or ()}
    # Of two entries with one name, programs use the last.
    last = {child.name: child for child in source.children}
    families: dict[str, dict[str, Entry]] = defaultdict(dict)
    for child in last.values():
        if child.form:
            families[child.form.stem][child.form.category] = child
    for child in source.children:
        if child.is_private or last[child.name] is not child:
            continue
        if not child.form:
            slot.children.append(paired(child.name, child, present.get(child.name), language))
        elif forms := families.pop(child.form.stem, None):
            slot.children += _form_slots(child.form.stem, forms, present, language, child.form.is_ordinal)
    return slot


def form_counts(
    sources: Mapping[str, str], present: set[str], language: str, is_ordinal: bool = False
) -> dict[str, frozenset[int]]:
    """The categories that a translation should have, given the source's texts and the categories it has."""
    counts = plural_counts(language, is_ordinal) or dict.fromkeys(sources, ())
    # A message that has been translated is not incomplete for want of a form for millions or fractions.
    wanted = {name for name, numbers in counts.items() if numbers or name == "other" or not present}
    # i18next and Apple show `zero` for 0 in any language.
    wanted |= present | ({"zero"} & set(sources) if not present else set())
    return {
        name: frozenset(counts.get(name, (0,) if name == "zero" else ()))
        for name in CATEGORIES
        if name in wanted
    }


def source_category(sources: Mapping[str, str], category: str, counts: frozenset[int]) -> str:
    """The source's form to translate. `One file` will not do for a form that also serves 0 or 21."""
    other = "other" if "other" in sources else list(sources)[-1]
    if category not in sources:
        return other
    own, usual = (len(_PLACEHOLDER_START.findall(sources[name])) for name in (category, other))
    return category if len(counts) == 1 or own >= usual else other


def _form_slots(
    stem: str, forms: Mapping[str, Entry], present: Mapping[str, Entry], language: str, is_ordinal: bool
) -> Iterator[Slot]:
    sources = {category: entry.text or "" for category, entry in forms.items()}
    translated = {category for category in CATEGORIES if stem + category in present}
    for category, counts in form_counts(sources, translated, language, is_ordinal).items():
        source, name = forms[source_category(sources, category, counts)], stem + category
        yield Slot(name, source, present.get(name), category=category, counts=counts, forms=forms)
