"""A verdict as a reader wants it: what was lost is paired with what it became.

This only words the checker's problems. A line has a fault that is an error exactly when it is not intact.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import regex
from rapidfuzz.distance import Levenshtein

from namesake.check.problems import Severity
from namesake.check.verdict import Verdict
from namesake.find.numbers import plain_digits
from namesake.text.spans import Span

KINDS = {
    "lost": "in the source, and not in the output",
    "changed": "came out as something else",
    "invented": "in the output, and not in the source",
    "duplicated": "in the output more often than in the source",
    "order": "specifiers without a number changed places",
    "nesting": "tags that nest in the source do not in the output",
    "syntax": "the output is not valid in the message's format",
    "branch": "a plural form or a key is missing, or is not valid",
    "term": "the glossary's translation is missing",
    "misread": "a copied number has another value in the target language",
    "doubtful": "the line does not say how to read the number",
    "empty": "the output has no text",
    "missing": "the source's file has a key that the translation lacks",
    "untranslated": "the output is a copy of the source",
    "dropped": "the output is too short to say it all",
    "repeated": "the output says one thing again and again",
}

# Pairing takes quadratic time, so the rest of a line with more stays lost and invented.
_MOST_PAIRED = 100
_ALIKE = 0.5
_WORD_ALIKE = 0.6
_NUMERIC = ("NUMBER", "TIME")
# Damage can turn one of these into another.
_FAMILIES = {"EMAIL": "URL"} | dict.fromkeys(("TIME", "VERSION", "IP", "IDENTIFIER"), "NUMBER")
_CODE_WORD = regex.compile(r"[[!-~\p{Latin}]--[\"']]+(?<![.,;:!?])", regex.V1)
_SIGN = regex.compile(r"(?<=(?<!\w)[-−])")
_UNIT = regex.compile(r"[百千万萬亿億兆]+|\s?[ap]\.m\.|\s?\p{L}{1,12}(?!\p{L})|")


class Fault(NamedTuple):
    """`KINDS` explains the commoner values of `kind`. `found` is what a changed text became."""

    kind: str
    label: str
    text: str
    found: str | None
    source_span: Span | None
    output_span: Span | None
    severity: Severity = "error"

    def record(self) -> dict[str, str]:
        plain = {"severity": self.severity, "kind": self.kind, "label": self.label, "text": self.text}
        return plain if self.found is None else plain | {"found": self.found}


def diagnose(verdict: Verdict, source: str, output: str) -> list[Fault]:
    spans = set(verdict.source_spans)
    lost = [problem.span for problem in verdict.problems if problem.kind == "lost" and problem.span in spans]
    invented = [problem for problem in verdict.problems if problem.kind == "invented"]
    surplus = sorted({*(problem.span for problem in invented), *verdict.extra_numbers})
    became = _NearMisses(source, output, verdict.output_spans, surplus).pair(lost) if lost else {}
    known = {(span.label, span.text(source)) for span in spans}
    faults = []
    for problem in verdict.problems:
        kind, label, text, span, severity = problem[:5]
        if kind == "lost" and span in became:
            # It stands for the invented spans too, and is as grave as the gravest.
            if any(other.severity == "error" and other.span.overlaps(became[span]) for other in invented):
                severity = "error"
            faults.append(_changed(span, source, became[span], output)._replace(severity=severity))
        elif kind in ("syntax", "branch"):
            faults.append(
                Fault(kind, label, text, None, None, span if span.start < span.end else None, severity)
            )
        elif problem.found:
            faults.append(Fault(kind, label, text, problem.found.text(output), span, problem.found, severity))
        elif kind != "invented":
            faults.append(
                Fault(kind, label, text, None, span if span.start < span.end else None, None, severity)
            )
        elif not any(map(span.overlaps, became.values())):
            kind = "duplicated" if (label, text) in known else kind
            faults.append(Fault(kind, label, text, None, None, span, severity))
    return faults


def _changed(old: Span, source: str, new: Span, output: str) -> Fault:
    if old.text(source) == new.text(output):
        # The difference lies beside the digits, as in `3 million` and `3 billion`.
        old, new = _with_sign_and_unit(old, source), _with_sign_and_unit(new, output)
    return Fault("changed", old.label, old.text(source), new.text(output), old, new)


def _with_sign_and_unit(span: Span, line: str) -> Span:
    unit = _UNIT.match(line, span.end)
    return Span(
        span.start - bool(_SIGN.match(line, span.start)), unit.end() if unit else span.end, span.label
    )


class _NearMisses:
    """Finds what the lost spans of one line became, by the surest signs first."""

    def __init__(self, source: str, output: str, spans: Sequence[Span], surplus: Sequence[Span]) -> None:
        self._source, self._output = source, output
        self._surplus = surplus[:_MOST_PAIRED]
        self._taken = bytearray(len(output))
        for span in set(spans).difference(surplus):
            self._take(span)

    def pair(self, lost: Sequence[Span]) -> dict[Span, Span]:
        became: dict[Span, Span] = {}
        steps: list[Callable[[list[Span]], Iterator[tuple[Span, Span]]]] = [
            self._respaced,
            self._alike,
            self._left_over,
        ]
        for step in steps:
            if waiting := [span for span in lost[:_MOST_PAIRED] if span not in became]:
                for old, new in step(waiting):
                    if old not in became and self._is_free(new):
                        became[old] = self._whole(new._replace(label=old.label))
                        self._take(became[old])
        return became

    def _respaced(self, lost: list[Span]) -> Iterator[tuple[Span, Span]]:
        """The same but for spaces, case or width, as in `% s`, `12: 55` and `％ｓ`."""
        # Whole numbers are left out: `12` is not the `1 2` of a list.
        wanted = [span for span in lost if not span.text(self._source).isdecimal()]
        if not wanted:
            return
        folded = [_folded(character) for character in self._output]
        places = [place for place, text in enumerate(folded) for _ in text]
        squeezed = "".join(folded)
        for span in wanted:
            text = "".join(map(_folded, span.text(self._source)))
            start = squeezed.find(text) if text else -1
            while start >= 0:
                place = Span(places[start], places[start + len(text) - 1] + 1, span.label)
                if self._is_free(place):
                    yield span, place
                    break
                start = squeezed.find(text, start + len(text))

    def _alike(self, lost: list[Span]) -> Iterator[tuple[Span, Span]]:
        """Spans and words that are spelt much the same, the closest first."""
        pairs = [(old, new, _ALIKE) for old in lost for new in self._surplus if _family(old) == _family(new)]
        if strings := [span for span in lost if span.label not in _NUMERIC]:
            pairs += [(old, new, _WORD_ALIKE) for new in self._new_words() for old in strings]
        scored = [(self._likeness(old, new), least, old, new) for old, new, least in pairs]
        scored.sort(key=lambda pair: -pair[0])
        return ((old, new) for likeness, least, old, new in scored if likeness >= least)

    def _new_words(self) -> list[Span]:
        """What may be too damaged to be a span, as `{name` and `example,org` are."""
        free = "".join(" " if taken else text for text, taken in zip(self._output, self._taken, strict=True))
        untouched = set(_CODE_WORD.findall(self._source))
        words = (
            word for word in _CODE_WORD.finditer(free) if not (word[0].isalpha() or word[0] in untouched)
        )
        return [Span(*word.span(), "") for word in words][:_MOST_PAIRED]

    def _left_over(self, lost: list[Span]) -> Iterator[tuple[Span, Span]]:
        """As many of one sort went as came, so they are paired in order."""
        gone, come = defaultdict(list), defaultdict(list)
        for span in lost:
            gone[_sort(span, self._source)].append(span)
        for span in filter(self._is_free, self._surplus):
            come[_sort(span, self._output)].append(span)
        for sort, spans in gone.items():
            if len(spans) == len(come[sort]):
                yield from zip(spans, come[sort], strict=True)

    def _likeness(self, old: Span, new: Span) -> float:
        before, after = old.text(self._source), new.text(self._output)
        if old.label not in _NUMERIC:
            return Levenshtein.normalized_similarity(before, after)
        before, after = _digits(before), _digits(after)
        # A wrong scale moves the point and the zeros.
        scaled = 0.9 if before.strip("0") == after.strip("0") else 0
        stuttered = _ALIKE if len(before) > 1 and after.startswith(before) else 0
        return max(Levenshtein.normalized_similarity(before, after), scaled, stuttered)

    def _whole(self, place: Span) -> Span:
        """The place, grown over the surplus spans that it cuts into."""
        parts = [place, *(span for span in self._surplus if span.overlaps(place))]
        return Span(min(part.start for part in parts), max(part.end for part in parts), place.label)

    def _is_free(self, span: Span) -> bool:
        return self._taken.find(1, span.start, span.end) < 0

    def _take(self, span: Span) -> None:
        self._taken[span.start : span.end] = b"\x01" * (span.end - span.start)


def _family(span: Span) -> str:
    return _FAMILIES.get(span.label, span.label)


def _folded(character: str) -> str:
    return "" if character.isspace() else unicodedata.normalize("NFKC", character).casefold()


def _digits(text: str) -> str:
    return "".join(filter(str.isdecimal, plain_digits(text)))


def _sort(span: Span, line: str) -> tuple[str, object]:
    """A number stands only for one as long, and a tag for no character reference."""
    text = span.text(line)
    return span.label, len(_digits(text)) if span.label in _NUMERIC else span.label == "MARKUP" and text[0]
