"""What a translation leaves out, sentence by sentence. The check of a whole line can miss one of many."""

from bisect import bisect_left
from collections.abc import Iterator

from namesake.check.completeness import Completeness
from namesake.check.problems import Problem
from namesake.find.messages import has_selection
from namesake.protect.demasking import demask_sentence
from namesake.protect.interface import Sentence
from namesake.protect.masking import MaskedLine
from namesake.protect.messages.retries import INCOMPLETE
from namesake.text.spans import Span, between


def with_omissions(problems: list[Problem], line: MaskedLine, completeness: Completeness) -> list[Problem]:
    """The line's problems, with each omission placed in its sentence."""
    found = [
        problem._replace(span=Span(sentence.start, sentence.end, problem.label))
        for sentence in (line.sentences if len(line.sentences) > 1 else ())
        for problem in completeness.problems(
            _text(sentence), demask_sentence(sentence), _spans(line, sentence)
        )
        if problem.kind in INCOMPLETE
    ]
    kinds = {problem.kind for problem in found}
    return [*(problem for problem in problems if problem.kind not in kinds), *found]


def untranslated_branches(line: MaskedLine) -> Iterator[Problem]:
    """A plural or select message that was not expanded lies behind one mask, and so keeps its words."""
    for span in (mask.span for mask in line.masks):
        if span.label in ("PLACEHOLDER", "MARKUP") and has_selection(span.text(line.text)):
            yield Problem("untranslated", span.label, span.text(line.text), span, "warning")


def copied_words(line: MaskedLine, output: str) -> list[str]:
    """Of each sentence that came back as it was, the text outside the spans."""
    return [
        " ".join(between(_text(sentence), _spans(line, sentence)))
        for sentence in line.sentences
        if _text(sentence) in output and _text(sentence) == demask_sentence(sentence)
    ]


def _text(sentence: Sentence) -> str:
    return sentence.line[sentence.start : sentence.end]


def _spans(line: MaskedLine, sentence: Sentence) -> list[Span]:
    first, last = (bisect_left(line.spans, (place,)) for place in (sentence.start, sentence.end))
    return [span.shifted(-sentence.start) for span in line.spans[first:last]]
