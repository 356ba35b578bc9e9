"""A sentence pair with places where one value can be swapped for another on both sides."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from namesake.find.structure import is_ordered, pair_tags, tag_name, tag_role
from namesake.text.spans import Span, replace

Find = Callable[[str], list[Span]]


class ContextLine(NamedTuple):
    line: str
    spans: list[Span]

    def text(self, index: int) -> str:
        return self.spans[index].text(self.line)

    def places(self, label: str) -> dict[str, list[int]]:
        """Each text of that label, and the spans that hold it. A tag counts only if it opens a pair."""
        pairs = pair_tags(self.line, self.spans) if label == "MARKUP" else {}
        places = defaultdict(list)
        for index, span in enumerate(self.spans):
            text = self.text(index)
            if span.label == label and (label != "MARKUP" or index in pairs or not tag_role(text)):
                places[text].append(index)
        return places

    def swap(self, index: int, value: str) -> "ContextLine":
        """With `value` in that span. A new opening tag brings its own closing tag."""
        texts = [span.text(self.line) for span in self.spans]
        if self.spans[index].label == "MARKUP" and tag_role(value) == "open":
            name = value[1 : 1 + len(tag_name(value))]
            texts[pair_tags(self.line, self.spans)[index]] = f"</{name}>"
        texts[index] = value
        return ContextLine(*replace(self.line, self.spans, texts))

    def specifiers(self) -> list[str]:
        return [text for span in self.spans if is_ordered(text := span.text(self.line))]


class SharedSpan(NamedTuple):
    """The index of a source span, and that of the target span with the same text."""

    source: int
    target: int


class Context(NamedTuple):
    source: ContextLine
    target: ContextLine
    shared_spans: list[SharedSpan]

    def with_value(
        self, shared: SharedSpan, value: str, target_value: str, find: Find
    ) -> tuple[ContextLine, ContextLine] | None:
        """The pair with the value in that span, or None if that would not be a fair test."""
        is_markup = self.source.spans[shared.source].label == "MARKUP"
        if is_markup and _markup_kind(value) != _markup_kind(self.source.text(shared.source)):
            return None
        # A second copy of the value would hide the loss of this one.
        if any(self.source.text(i) == value for i in range(len(self.source.spans)) if i != shared.source):
            return None
        source, target = self.source.swap(shared.source, value), self.target.swap(shared.target, target_value)
        if find(source.line) != source.spans or (target_value == value and find(target.line) != target.spans):
            return None
        had_same_specifiers = self.source.specifiers() == self.target.specifiers()
        if had_same_specifiers and source.specifiers() != target.specifiers():
            return None
        changes = (self.source, source), (self.target, target)
        if is_markup and any(pair_tags(*old) != pair_tags(*new) for old, new in changes):
            return None
        return source, target


def find_context(source_line: str, target_line: str, label: str, find: Find) -> Context | None:
    """The pair as a context, if a text of that label is on both sides equally often."""
    source = ContextLine(source_line, find(source_line))
    source_places = source.places(label)
    if not source_places:
        return None
    target = ContextLine(target_line, find(target_line))
    target_places = target.places(label)
    shared_spans = [
        SharedSpan(*indices)
        for text, places in source_places.items()
        if len(places) == len(target_places.get(text, ()))
        for indices in zip(places, target_places[text], strict=True)
    ]
    return Context(source, target, shared_spans) if shared_spans else None


def _markup_kind(text: str) -> tuple[str | None, bool]:
    """Tells opening tags, tags that stand alone and character entities apart."""
    return tag_role(text), text.startswith("&")
