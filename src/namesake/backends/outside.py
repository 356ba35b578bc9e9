"""What commands and endpoints share: engines that take text and give text, and whose search is not ours."""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

from namesake.backends.separators import NUMBER, with_wanted_separators
from namesake.backends.spelling import read_masks, spell_masks, spelt_masks
from namesake.check.completeness import Completeness
from namesake.check.problems import Problem
from namesake.config.corpus import Languages
from namesake.config.system import Decoding, Masks
from namesake.protect.interface import Attempt, Backend, Masking, Output, Sentence
from namesake.protect.restore import Mask
from namesake.text.spans import GLOSSARY_LABEL, Marked, Span, remap, replace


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
    """A number by itself. The check would not miss the currency of `$5`, or the order of `3/4`."""
    return mask.span.label == "NUMBER" and bool(NUMBER.fullmatch(mask.text))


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
        outputs = []
        for source, question, answer in zip(sources, questions, self.answer(questions, attempt), strict=True):
            sentence = question.sentence
            text = with_wanted_separators(answer.text, sentence, self.languages)
            output = read_masks(text, source, attempt.spelling)
            hidden = [index for index in range(len(sentence.masks)) if index not in sentence.shown]
            matches = [None if match is None else hidden[match] for match in output.matches]
            outputs.append(output._replace(matches=matches))
            sentence.state, sentence.faults = answer, []
            if not text.strip():
                sentence.faults = [_of_whole(sentence, "unanswered", answer.failure or "an empty reply")]
            elif self.decoding.guarantee:
                sentence.faults = [
                    *_lost(sentence, text, matches),
                    *self._incomplete(question, text, attempt),
                ]
        return outputs

    def _hides(self, line: str, span: Span) -> bool:
        labels = self._masks.labels if self._masks else ()
        return labels is None or span.label in (*labels, GLOSSARY_LABEL)

    def _incomplete(self, question: Question, answer: str, attempt: TextAttempt) -> Iterator[Problem]:
        """A translator may join sentences, so the check only warns. An engine is asked again."""
        kinds = ("repeated", "dropped") if attempt.masking.split_above else ("repeated",)
        for problem in self._completeness.problems(question.text, answer, []):
            if problem.kind in kinds:
                yield _of_whole(question.sentence, problem.kind, problem.text)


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
    return Marked(text, remap((mark for index, mark in enumerate(marks) if index not in shown), old, new))


def _question(sentence: Sentence, source: Marked, spelling: str) -> Question:
    text = spell_masks(source, spelling)
    shown = [sentence.masks[index] for index in sorted(sentence.shown)]
    keep = [mask.text for mask in shown if _must_be_copied(mask)]
    keep += spelt_masks(source, spelling)
    terms = {mask.span.text(sentence.line): mask.text for mask in shown if mask.span.label == GLOSSARY_LABEL}
    return Question(text, sentence, list(dict.fromkeys(keep)), terms)


def _lost(sentence: Sentence, answer: str, matches: Sequence[int | None]) -> Iterator[Problem]:
    """Also those that the check lets a translator drop, which our own search would have kept."""
    for index, mask in enumerate(sentence.masks):
        if (
            (_must_be_copied(mask) and mask.text not in answer)
            if index in sentence.shown
            else index not in matches
        ):
            yield Problem("lost", mask.span.label, mask.text, mask.span.shifted(-sentence.start))


def _of_whole(sentence: Sentence, kind: str, text: str) -> Problem:
    return Problem(kind, "SENTENCE", text, Span(0, sentence.end - sentence.start, "SENTENCE"))
