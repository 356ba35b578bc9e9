"""What commands and endpoints share: engines that take text and give text, and whose search is not ours."""

import math
import re
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

import regex

from namesake.backends.separators import with_wanted_separators
from namesake.backends.spelling import read_masks, spell_masks, spelt_masks
from namesake.check.completeness import Completeness
from namesake.check.problems import Problem
from namesake.config.corpus import Languages
from namesake.config.system import Decoding, Masks
from namesake.protect.interface import Attempt, Backend, Masking, Output, Sentence
from namesake.protect.masks import GENERIC, mark
from namesake.protect.restore import SPACED_LETTER, Mask
from namesake.text.spans import GLOSSARY_LABEL, Marked, Span, remap, replace

MORE_THAN_A_VALUE = regex.compile(r"[{<#@_\\]|[%$]\S*[A-Za-z]")
WORD = regex.compile(r"\p{L}{2,}")


@dataclass(frozen=True, kw_only=True)
class TextAttempt(Attempt):
    spelling: str
    shows: Callable[[Mask], bool]  # Whether the engine sees a span itself, and not its mask.
    tells_problems: bool = False


class Question(NamedTuple):
    text: str
    sentence: Sentence
    keep: list[str]  # What the answer must hold as it is: spans, and spelt masks.
    terms: dict[str, str]  # The glossary's terms in `text`, with their translations.


class Answer(NamedTuple):
    text: str
    failure: str = ""  # Why there is no text.


def is_number(mask: Mask) -> bool:
    """With its sign and unit, which the check follows too, but joined to no placeholder or name."""
    return mask.span.label == "NUMBER" and not MORE_THAN_A_VALUE.search(mask.text)


def always(_: Mask) -> bool:
    return True


def never(_: Mask) -> bool:
    return False


class OutsideBackend(Backend):
    def __init__(self, languages: Languages, masks: Masks | None, decoding: Decoding | None) -> None:
        """With no `masks` the engine is bare. By default, `decoding` has the guarantee."""
        self.languages, self._masks = languages, masks
        self.decoding = decoding or Decoding(guarantee=masks is not None)
        self._completeness = Completeness(*languages.both())

    @abstractmethod
    def answer(self, questions: Sequence[Question], attempt: TextAttempt) -> Sequence[Answer]:
        """One for each question. A sentence's `state` is the engine's last answer for it."""

    def masked_attempts(self, max_length: float = math.inf) -> list[TextAttempt]:
        """One for each spelling, with every span behind a mask."""
        first, *others = (self._masks or Masks()).spellings
        whole = Masking(self._hides if self._masks else None, max_length=max_length)
        # A mask is most often lost with its whole sentence, from a line that has several.
        by_sentence = whole._replace(split_above=0)
        retries = [TextAttempt(by_sentence, spelling=spelling, shows=never) for spelling in others]
        return [TextAttempt(whole, spelling=first, shows=never), *retries]

    def translate(self, sentences: Sequence[Sentence], attempt: Attempt) -> list[Output]:
        attempt = cast(TextAttempt, attempt)
        for sentence in sentences:
            sentence.shown = {index for index, mask in enumerate(sentence.masks) if attempt.shows(mask)}
        sources = [_as_shown(sentence) for sentence in sentences]
        questions = [_question(*pair, attempt.spelling) for pair in zip(sentences, sources, strict=True)]
        answers = self.answer(questions, attempt)
        return [self._output(*one, attempt) for one in zip(sources, questions, answers, strict=True)]

    def _output(self, source: Marked, question: Question, answer: Answer, attempt: TextAttempt) -> Output:
        """Also notes the sentence's faults. They include what the check lets a translator do."""
        sentence = question.sentence
        text = with_wanted_separators(answer.text, sentence, self.languages)
        marked, matches, _ = read_masks(text, source, attempt.spelling)
        hidden = [index for index in range(len(sentence.masks)) if index not in sentence.shown]
        output = Output(marked, [None if match is None else hidden[match] for match in matches])
        output, surplus = _with_copies_marked(output, sentence)
        faults = [_of_whole(sentence, "invented", text) for text in surplus]
        faults += [
            Problem("lost", mask.span.label, mask.text, mask.span.shifted(-sentence.start))
            for index, mask in enumerate(sentence.masks)
            if index not in sentence.shown and index not in output.matches
        ]
        if not text.strip():
            faults = [_of_whole(sentence, "unanswered", answer.failure or "an empty reply")]
        elif self.decoding.guarantee:
            faults += self._incomplete(question, output, attempt)
        else:
            faults = []
        sentence.state, sentence.faults = answer, faults
        return output

    def _hides(self, line: str, span: Span) -> bool:
        labels = self._masks.labels if self._masks else ()
        return labels is None or span.label in (*labels, GLOSSARY_LABEL)

    def _incomplete(self, question: Question, output: Output, attempt: TextAttempt) -> Iterator[Problem]:
        sentence = question.sentence
        if not any(map(str.isalpha, output.text.text)) and len(WORD.findall(sentence.source.text)) > 1:
            yield _of_whole(sentence, "dropped", "all its words")
        # Sentence by sentence, there is nothing left to try for one that only seems short.
        kinds = ("repeated", "dropped") if attempt.masking.split_above else ("repeated",)
        for problem in self._completeness.problems(sentence.source.text, output.text.text, []):
            if problem.kind in kinds:
                yield _of_whole(sentence, problem.kind, problem.text)


def _shown_text(mask: Mask, line: str) -> str:
    return mask.span.text(line) if is_number(mask) or mask.span.label == GLOSSARY_LABEL else mask.text


def _must_be_copied(mask: Mask) -> bool:
    """A term may be inflected, and a number may be spelt out. The check judges those."""
    return not is_number(mask) and mask.span.label != GLOSSARY_LABEL


def _as_shown(sentence: Sentence) -> Marked:
    text, marks = sentence.source
    shown = sorted(sentence.shown)
    old = [marks[index] for index in shown]
    text, new = replace(text, old, (_shown_text(sentence.masks[index], sentence.line) for index in shown))
    return Marked(text, remap((one for index, one in enumerate(marks) if index not in shown), old, new))


def _question(sentence: Sentence, source: Marked, spelling: str) -> Question:
    text = spell_masks(source, spelling)
    shown = [sentence.masks[index] for index in sorted(sentence.shown)]
    keep = [mask.text for mask in shown if _must_be_copied(mask)]
    keep += spelt_masks(source, spelling)
    terms = {mask.span.text(sentence.line): mask.text for mask in shown if mask.span.label == GLOSSARY_LABEL}
    return Question(text, sentence, list(dict.fromkeys(keep)), terms)


def _with_copies_marked(output: Output, sentence: Sentence) -> tuple[Output, list[str]]:
    """Shown spans that must be copied become marks again. Also gives those that were written too often."""
    waiting: dict[str, list[int]] = {}
    for index in sorted(sentence.shown, reverse=True):
        if _must_be_copied(mask := sentence.masks[index]):
            waiting.setdefault(mask.text, []).append(index)
            sentence.shown.remove(index)
    if not waiting:
        return output, []
    answer, places = output.text.text, dict(zip(output.text.marks, output.matches, strict=True))
    taken, spare = {place for span in places for place in range(span.start, span.end)}, []
    for text in sorted(waiting, key=len, reverse=True):
        for span in _copies(text, answer):
            if not waiting[text]:
                spare.append(span)
            elif taken.isdisjoint(own := range(span.start, span.end)):
                places[span] = waiting[text].pop()
                taken.update(own)
    plain = [sentence.source.text, *(sentence.masks[index].text for index in sentence.shown)]
    again = (span.text(answer) for span in spare if taken.isdisjoint(range(span.start, span.end)))
    spans = sorted(places)
    output = Output(mark(answer, spans, [GENERIC] * len(spans)), [places[span] for span in spans])
    return output, [copy for copy in again if not any(copy in text for text in plain)]


def _copies(text: str, answer: str) -> list[Span]:
    """The surest first: those that touch no letter or digit. A word is not looked for inside another."""

    def touches(span: Span) -> bool:
        return bool(
            SPACED_LETTER.search(answer[span.start - 1 : span.start] + answer[span.end : span.end + 1])
        )

    found = [Span(*one.span(), "") for one in re.finditer(re.escape(text), answer)]
    return sorted((span for span in found if not (text.isalpha() and touches(span))), key=touches)


def _of_whole(sentence: Sentence, kind: str, text: str) -> Problem:
    return Problem(kind, "SENTENCE", text, Span(0, sentence.end - sentence.start, "SENTENCE"))
