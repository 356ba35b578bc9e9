"""A number in place of a count's placeholder, so that a model writes `2 файла` but `5 файлов`."""

from collections.abc import Sequence

import regex

from namesake.check.variants import Piece
from namesake.protect.messages.expansion import Expansion, Line, Part, Setting, copied, part_of
from namesake.text.spans import Span, replace

_DIGITS = regex.compile(r"\d+")


def with_samples(line: Line, setting: Setting) -> Expansion | None:
    """Its `join` gives None where the model has not written each number once, in digits."""
    if not line.counts:
        return None
    spans, used = setting.spans(line), set(_DIGITS.findall(line.text))
    shown: dict[Span, str] = {}
    for placeholder, count in line.counts:
        places = [span for span in spans if span.text(line.text) == placeholder]
        if len(places) == line.text.count(placeholder) == 1 and str(count) not in used:
            shown[places[0]] = str(count)
            used.add(str(count))
    if not shown:
        return None
    pieces, position = [], 0
    for span, number in sorted(shown.items()):
        pieces += [copied(line, position, span.start), Piece(number, span.start, span.end)]
        position = span.end
    sampled, locate = part_of(line, [*pieces, copied(line, position, len(line.text))])

    def join(texts: Sequence[str]) -> str | None:
        numbers = [(Span(*found.span(), ""), found[0]) for found in _DIGITS.finditer(texts[0])]
        placeholders = {}
        for span, sample in shown.items():
            places = [place for place, digits in numbers if len(digits) < 4 and int(digits) == int(sample)]
            if len(places) != 1:
                return None
            placeholders[places[0]] = span.text(line.text)
        return replace(texts[0], sorted(placeholders), map(placeholders.__getitem__, sorted(placeholders)))[0]

    return Expansion([Part(sampled._replace(counts=(), samples=tuple(shown.values())), locate)], join)
