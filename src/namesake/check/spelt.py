"""Copies that no pattern finds, since a word now touches them: `--force-flaggan`, `Beispiel-setup.py`."""

from collections import Counter
from collections.abc import Iterator, Sequence

from namesake.find.family import compiled
from namesake.find.labels import BLOCK_MARK, CODE, FOREIGN, HANDLE, HASHTAG, OPTION, PATH, SHORTCODE
from namesake.find.patterns import blank
from namesake.find.templates import is_guessed
from namesake.text.spans import Span, merge

_SPELT = frozenset({OPTION, PATH, CODE, HANDLE, HASHTAG, SHORTCODE, FOREIGN, BLOCK_MARK})
# Each takes a pass over the output.
_MOST_TEXTS = 200
_WORD = r"[\p{Latin}\d_]"
_RUNS_IN = rf"(?<={_WORD}|[/\\.]) (?: {_WORD} | [/\\.] ) | (?<=-|{_WORD}) -"
_RUNS_ON = rf"(?<={_WORD}|[/\\]) {_WORD} | [/\\] | \.[a-z]"
# A foreign word may take an ending, and may touch a word of another script.
_SAME_SCRIPT = r"(?<=\p{Latin})\p{Latin} | (?<=\p{Cyrillic})\p{Cyrillic} | (?<=\p{Greek})\p{Greek}"


def with_literal_copies(
    source: str, wanted: Sequence[Span], output: str, found: Sequence[Span]
) -> list[Span]:
    """The output's spans, and each place that spells a source span for which there is none."""
    missing = Counter((span.label, span.text(source)) for span in wanted if _is_spelt(span, source))
    if not missing:
        return list(found)
    known = {(span.label, span.text(source)) for span in wanted}
    settled = [span for span in found if (span.label, span.text(output)) in known]
    missing -= Counter((span.label, span.text(output)) for span in settled)
    if not missing:
        return list(found)
    free = blank(output, settled)
    places: list[Span] = []
    for label, text in sorted(missing, key=lambda key: -len(key[1]))[:_MOST_TEXTS]:
        new = [
            place for _, place in zip(range(missing[label, text]), _places(free, label, text), strict=False)
        ]
        places += new
        free = blank(free, new)
    return merge(sorted(places), found) if places else list(found)


def _is_spelt(span: Span, line: str) -> bool:
    if span.label == "PLACEHOLDER":
        return is_guessed(span.text(line))
    # Without its closing tag, `<name>` is found as a word.
    return span.label in _SPELT or (span.label == "MARKUP" and line[span.start + 1 : span.end - 1].isalpha())


def _places(line: str, label: str, text: str) -> Iterator[Span]:
    start = line.find(text)
    while start >= 0:
        end = start + len(text)
        if label == FOREIGN:
            fits = not compiled(_SAME_SCRIPT).match(line, start)
        elif label == BLOCK_MARK:
            fits = text != "|" and not line[start - 1 : start].strip() and line[end : end + 1] == " "
        else:
            runs_on = text[-1] not in ">`" and compiled(_RUNS_ON).match(line, end)
            fits = not (compiled(_RUNS_IN).match(line, start) or runs_on)
        if fits:
            yield Span(start, end, label)
        start = line.find(text, end)
