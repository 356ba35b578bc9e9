"""What each mask of a line stands for, and the text that it turns back into."""

from collections.abc import Mapping
from typing import NamedTuple

from namesake.config.corpus import Languages
from namesake.find.numbers import localise
from namesake.find.structure import tag_role
from namesake.protect.groups import Bundle
from namesake.protect.masks import GENERIC, mask_kind
from namesake.protect.restore import Filling
from namesake.text.spans import Span, replace


class Slot(NamedTuple):
    span: Span
    kind: str
    filling: Filling


def slot_of(line: str, bundled: Bundle, terms: Mapping[Span, str], locales: Languages | None) -> Slot:
    """With no `locales`, numbers keep their separators."""

    def target_text(part: Span) -> str:
        if part.label == "NUMBER" and locales:
            return localise(part.text(line), locales.source, locales.target)
        return part.text(line)

    whole, parts = bundled
    texts = [terms.get(part) or target_text(part) for part in parts]
    text, _ = replace(whole.text(line), [part.shifted(-whole.start) for part in parts], texts)
    if whole.label != "MARKUP":
        return Slot(whole, mask_kind(whole.label, text), Filling(text))
    if parts == [whole]:
        return Slot(whole, mask_kind(whole.label, text), Filling(text, True, tag_role(text)))
    return Slot(whole, GENERIC, Filling(text))
