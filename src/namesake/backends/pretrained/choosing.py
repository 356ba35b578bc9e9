"""The beam holds several translations at no further cost. Take the best one that keeps what it must."""

from collections.abc import Iterable
from typing import NamedTuple

from namesake.backends.pretrained.placing import emptied_pairs
from namesake.check.checker import Checker
from namesake.check.problems import Problem
from namesake.config.corpus import Languages
from namesake.protect.demasking import demask_sentence
from namesake.protect.interface import Output, Sentence
from namesake.protect.languages import third_language
from namesake.protect.mask_order import MaskOrder
from namesake.text.spans import GLOSSARY_LABEL, NUMBER_LABELS, Span

OTHER_LANGUAGE = "other language"


class Choice(NamedTuple):
    output: Output
    # What the check may allow a translator, but a later attempt can mend.
    faults: list[Problem]


def choose(
    sentence: Sentence, beam: Iterable[tuple[Output, bool]], checker: Checker, languages: Languages
) -> Choice:
    """`beam` has each output, best first, with whether it ended. The least broken one is the last resort."""
    source = sentence.line[sentence.start : sentence.end]
    spans = [mask.span.shifted(-sentence.start) for mask in sentence.masks]
    terms = [
        (span, mask.text)
        for span, mask in zip(spans, sentence.masks, strict=True)
        if span.label == GLOSSARY_LABEL
    ]
    sees_numbers = any(spans[index].label in NUMBER_LABELS for index in sentence.shown)
    order, ranked = MaskOrder(sentence.line, [mask.span for mask in sentence.masks]), []
    for output, ended in beam:
        sentence.output = output
        verdict = checker.check(source, demask_sentence(sentence), terms, sentence.dialects)
        faults = [
            Problem("lost", spans[index].label, mask.text, spans[index])
            for index, mask in enumerate(sentence.masks)
            if index not in sentence.shown and index not in output.matches
        ]
        faults += [
            Problem("emptied", spans[index].label, sentence.masks[index].text, spans[index])
            for index, _ in emptied_pairs(output, order)
        ]
        faults += [problem for problem in verdict.problems if sees_numbers and problem.label in NUMBER_LABELS]
        if language := third_language(source, output.text.text, *languages.both()):
            faults.append(Problem(OTHER_LANGUAGE, "SENTENCE", language, Span(0, 0, "SENTENCE")))
        broken = len(faults) + len(verdict.errors)
        flaws = (bool(language), not ended, broken, len(verdict.problems), None in output.matches)
        if not any(flaws):
            return Choice(output, [])
        ranked.append((flaws, Choice(output, faults)))
    return min(ranked, key=lambda one: one[0])[1]
