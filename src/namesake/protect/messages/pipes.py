"""Texts between pipes, such as the plural forms of Symfony, Laravel and Vue: `{n} Datei|{n} Dateien`."""

from collections.abc import Sequence
from functools import cache

from namesake.check.pipes import has_counts, is_plural, split_forms
from namesake.check.variants import Variant
from namesake.protect.messages.expansion import Expansion, Line, Part, Setting, copied, in_place, part_of
from namesake.protect.messages.plural_forms import categories, category_of, plural_forms
from namesake.text.sentences import Range
from namesake.text.spans import Span


def pipe_forms(line: Line, setting: Setting) -> Expansion | None:
    if "|" not in line.text:
        return None
    forms = split_forms(line.text)
    ranges = [form.in_message(Span(0, len(form.text), ""))[:2] for form in forms]
    if not is_plural(forms, line.text, setting.finder.patterns.find):
        return in_place(line, ranges) if _are_alternatives(line, forms, ranges, setting) else None
    # Forms that name their counts stay as many as they are, and so do Vue's three for none, one and more.
    if has_counts(line.text) or len(forms) != len(_counted(setting.source)):
        return in_place(line, ranges)

    def wording(count: int) -> int:
        return _counted(setting.source).index(category_of(count, setting.source))

    def spans(count: int) -> list[str]:
        text = forms[wording(count)].text
        return [span.text(text) for span in setting.finder.patterns.find(text)]

    parts = []
    for category, count, is_sample in plural_forms(setting.target, wording, spans):
        if category in _counted(setting.target):
            form, locate = part_of(line, [copied(line, *ranges[wording(count)])])
            # Of several placeholders, nothing tells which is the count.
            counts = ((shown[0], count),) if is_sample and len(shown := spans(count)) == 1 else ()
            parts.append(Part(form._replace(counts=counts), locate))
    before, pipe = line.text[: ranges[0][0]], line.text[ranges[0][1] : ranges[1][0]]
    return Expansion(parts, lambda texts: before + pipe.join(texts) + line.text[ranges[-1][1] :])


@cache
def _counted(language: str) -> list[str]:
    """These libraries have no form for fractions or millions."""
    return [name for name, counts in categories(language).items() if counts]


def _are_alternatives(
    line: Line, forms: Sequence[Variant], ranges: Sequence[Range], setting: Setting
) -> bool:
    """As in `Datei|Dateien` and `Hilfe | Konto`, but not `[an|aus]` or `Das Zeichen | trennt`."""
    texts = [form.text for form in forms]
    if len(texts) < 2 or not all(texts) or "\n" in line.text.strip():
        return False
    if any(span.start <= end < span.end for span in setting.spans(line) for _, end in ranges[:-1]):
        return False
    if any(text.count(a) != text.count(b) for text in texts for a, b in ("()", "[]", "<>", "{}")):
        return False
    return texts[0][0].islower() or not any(text[0].islower() for text in texts)
