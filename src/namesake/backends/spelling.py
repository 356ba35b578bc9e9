"""Wrap any translator in masks that are spelt as text. Check each line, and try a broken one again."""

from collections.abc import Callable, Sequence
from itertools import count, islice

import regex

from namesake.check.checker import Checker, Problem
from namesake.config.corpus import Languages
from namesake.config.system import Masks
from namesake.errors import NamesakeError
from namesake.find.finder import Finder
from namesake.progress import log
from namesake.protect.groups import bundle
from namesake.protect.masks import mark
from namesake.protect.restore import restore
from namesake.protect.slots import Slot, slot_of
from namesake.text.sentences import SentenceSplitter
from namesake.text.spans import GLOSSARY_LABEL, Span, between, replace

Translate = Callable[[list[str]], list[str]]


class Wrapper:
    def __init__(self, finder: Finder, languages: Languages, masks: Masks, localise_numbers: bool) -> None:
        self._finder, self._masks = finder, masks
        self._locales = languages if localise_numbers else None
        self._checker = Checker(languages.source, languages.target, finder.patterns)
        self._splitter = SentenceSplitter(languages.source, split_above=0, max_length=1)

    def translate(self, lines: Sequence[str], translate: Translate, name: str) -> list[str]:
        """Tries each spelling, and last the bare line. A line that stays broken keeps its best try."""
        pending = wrapped = [self._wrap(line, f"{name}, line {n}") for n, line in enumerate(lines, 1)]
        for retry, spelling in enumerate((*self._masks.spellings, None)):
            questions = [line.spelt(spelling) for line in pending]
            answers = self._by_sentence(questions, translate) if retry else translate(questions)
            for line, answer in zip(pending, answers, strict=True):
                text = line.restored(answer, spelling)
                line.offer(text, self._checker.check(line.source, text, line.terms).errors)
            # With no mask, a second try would be the first one again.
            pending = [line for line in pending if line.problems and line.marked.marks]
            how = f"masks spelt {spelling}" if spelling else "no masks"
            log.info(f"{name}: {len(questions):,} lines with {how}, of which {len(pending):,} broke")
            if not pending:
                break
        for number, line in enumerate(wrapped, 1):
            if line.problems:
                found = ", ".join(f"{problem.kind} {problem.text!r}" for problem in line.problems)
                log.info(f"{name}, line {number}: the translation is still broken ({found}).")
        return [line.translation for line in wrapped]

    def _by_sentence(self, lines: list[str], translate: Translate) -> list[str]:
        """A mask is most often lost with its whole sentence, from a line that has several."""
        cuts = [[Span(*part, "") for part in self._splitter.split(line, lambda *_: 1)] for line in lines]
        cut_lines = list(zip(lines, cuts, strict=True))
        answers = iter(translate([part.text(line) for line, parts in cut_lines for part in parts]))
        return [replace(line, parts, islice(answers, len(parts)))[0] for line, parts in cut_lines]

    def _wrap(self, source: str, place: str) -> "_Line":
        try:
            found, terms = self._finder.find_with_terms(source)
        except NamesakeError as error:
            raise NamesakeError(f"{place}: {error}") from None
        labels = self._masks.labels
        spans = [span for span in found if labels is None or span.label in (*labels, GLOSSARY_LABEL)]
        return _Line(
            source, [slot_of(source, one, terms, self._locales) for one in bundle(source, spans)], terms
        )


class _Line:
    def __init__(self, source: str, slots: list[Slot], terms: dict[Span, str]) -> None:
        self.source, self.terms = source, list(terms.items())
        self.marked = mark(source, [slot.span for slot in slots], (slot.kind for slot in slots))
        self._fillings = [slot.filling for slot in slots]
        self.translation = ""
        self.problems: list[Problem] | None = None

    def offer(self, translation: str, problems: list[Problem]) -> None:
        if self.problems is None or len(problems) < len(self.problems):
            self.translation, self.problems = translation, problems

    def spelt(self, spelling: str | None) -> str:
        if spelling is None:
            return self.source
        text, *gaps = between(*self.marked)
        for number, gap in zip(self._numbers(spelling), gaps, strict=True):
            # A mask that touches a word or another mask would be read as a part of it.
            before = " " * (text[-1:].isalnum() or text.endswith(spelling[-1]))
            text += before + spelling.replace("#", number) + " " * gap[:1].isalnum() + gap
        return text

    def restored(self, answer: str, spelling: str | None) -> str:
        if spelling is None or not self._fillings:
            return answer
        index_of = {number: index for index, number in enumerate(self._numbers(spelling))}
        found = [one for one in _pattern(spelling).finditer(answer) if one[1] in index_of]
        # A mask that comes out twice is filled the first time.
        matches = [index_of.pop(one[1], None) for one in found]
        output = mark(answer, [Span(*one.span(), "") for one in found], [""] * len(found))
        return restore(self.marked, self._fillings, output, matches)

    def _numbers(self, spelling: str) -> list[str]:
        """For each mask, a number that the text around the masks does not already spell."""
        taken = {one[1] for one in _pattern(spelling).finditer(self.marked.text)}
        return list(
            islice((str(number) for number in count(1) if str(number) not in taken), len(self._fillings))
        )


def _pattern(spelling: str) -> regex.Pattern[str]:
    """Systems change a mask's case, and put spaces beside its brackets."""
    before, after = spelling.split("#")
    start = r"(?<![\p{Latin}\d])" if spelling[0].isalnum() or not before else ""
    end = r"(?!\d)" if spelling[-1].isdecimal() or not after else ""
    before = regex.escape(before) + (" ?" if before and not before[-1].isalnum() else "")
    after = (" ?" if after and not after[0].isalnum() else "") + regex.escape(after)
    return regex.compile(rf"{start}{before}([0-9]+){after}{end}", regex.IGNORECASE)
