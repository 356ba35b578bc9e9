"""The protection loop: expand, mask, translate, restore, check, and try again where a line is broken."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache, partial

from namesake.check.checker import Checker, Problem
from namesake.check.completeness import Completeness
from namesake.errors import NamesakeError
from namesake.find.finder import Finder
from namesake.find.glossary import Entry, Glossary
from namesake.protect.demasking import demask, demask_sentence, emitted_masks
from namesake.protect.interface import Attempt, Backend, Given, Masking, Output, Sentence
from namesake.protect.masking import MaskedLine, mask_line
from namesake.protect.messages import STEPS
from namesake.protect.messages.expansion import Expansion, Line, Setting, expand
from namesake.protect.messages.retries import INCOMPLETE, put_otherwise
from namesake.protect.messages.samples import with_samples
from namesake.protect.omissions import copied_words, untranslated_branches, with_omissions
from namesake.protect.translation import Translation, assembled

# Each has a copy of the glossary, which may be large.
LINES_REMEMBERED = 16
Translate = Callable[[Sequence[Line]], list[Translation]]


class ProtectionLoop:
    def __init__(self, backend: Backend, finder: Finder) -> None:
        self._backend, self._guarantee = backend, backend.decoding.guarantee
        self._attempts = backend.attempts(finder.patterns)[: None if self._guarantee else 1]
        self.checker = Checker(
            *backend.languages.both(), finder.patterns, localise_numbers=backend.decoding.localise_numbers
        )
        self._completeness = Completeness(*backend.languages.both())
        self._shared = _setting_with(backend, finder, ())
        self._with_terms = lru_cache(LINES_REMEMBERED)(partial(_setting_with, backend, finder))

    def translate(
        self,
        sources: Sequence[str],
        name: str = "input",
        first: int = 1,
        dialects: Sequence[str] = (),
        given: Sequence[Given] = (),
    ) -> list[Translation]:
        """One result for each unit. `name` and the `first` one's number are for messages."""
        units = [Line(source, number, tuple(dialects)) for number, source in enumerate(sources, first)]
        if given:
            units = [unit._replace(given=own) for unit, own in zip(units, given, strict=True)]
        expansions = []
        for unit in units:
            # Without the guarantee, a bare line is translated as in the papers.
            is_expanded = self._guarantee or dialects or "\n" in unit.text
            with _naming(name, unit):
                expansions.append(expand(unit, STEPS, self._setting(unit)) if is_expanded else None)
        return self._in_parts(units, expansions, partial(self._translate_lines, name))

    def _setting(self, line: Line) -> Setting:
        return self._with_terms(line.given.terms) if line.given.terms else self._shared

    def _in_parts(
        self, lines: Sequence[Line], expansions: Sequence[Expansion | None], translate: Translate
    ) -> list[Translation]:
        """The parts of all the lines are translated together. A line with no expansion is its own part."""
        asked: dict[Line, None] = {}
        for line, expansion in zip(lines, expansions, strict=True):
            asked |= dict.fromkeys([part.line for part in expansion.parts] if expansion else [line])
        results = dict(zip(asked, translate(list(asked)), strict=True))

        def whole(line: Line, expansion: Expansion) -> Translation:
            parts = [(part, results[part.line]) for part in expansion.parts]
            failed = any(result.fell_back for _, result in parts)
            text = None if failed else expansion.join([result.text for _, result in parts])
            problems = []
            if text is not None:
                terms = self._setting(line).finder.terms(line.text, line.dialects)
                problems = self.checker.check(line.text, text, terms, line.dialects).problems
            is_broken = self._guarantee and any(problem.severity == "error" for problem in problems)
            return assembled(line.text, None if is_broken else text, problems, parts)

        return [
            whole(line, one) if one else results[line] for line, one in zip(lines, expansions, strict=True)
        ]

    def _translate_lines(self, name: str, lines: Sequence[Line]) -> list[Translation]:
        """With sample counts where they help. A line that comes out incomplete is then put another way."""
        attempt = partial(self._attempt, name)
        sampled = [
            with_samples(line, self._setting(line)) if self._backend.reads_numbers else None for line in lines
        ]
        results = self._in_parts(lines, sampled, attempt)
        again: dict[int, Expansion | None] = {}
        for index, (line, result) in enumerate(zip(lines, results, strict=True)):
            if sampled[index] and result.fell_back:
                again[index] = None
            elif self._guarantee and (other := put_otherwise(line, result.problems, self._setting(line))):
                again[index] = other
        if again:
            retried = self._in_parts([lines[index] for index in again], list(again.values()), attempt)
            for index, result in zip(again, retried, strict=True):
                tokens = results[index].tokens + result.tokens
                results[index] = replace(min(results[index], result, key=_badness), tokens=tokens)
        return results

    def _attempt(self, name: str, sources: Sequence[Line]) -> list[Translation]:
        """The back end's attempts in turn, each on the lines that still lack something."""
        names = self._backend.find_names([source.text for source in sources])
        results: dict[int, Translation] = {}
        lines: dict[int, MaskedLine] = {}
        broken, masking = list(range(len(sources))), None
        for attempt in self._attempts:
            if attempt.masking == masking:
                sentences = [one for index in broken for one in self._to_retry(lines[index], attempt)]
            else:
                masking = attempt.masking
                for index in broken:
                    with _naming(name, source := sources[index]):
                        own, finder = _showing(masking, source), self._setting(source).finder
                        lines[index] = mask_line(
                            source.text, finder, self._backend, own, names[index], source.dialects
                        )
                    for sentence in lines[index].sentences:
                        sentence.hints = source.given.hints
                sentences = [sentence for index in broken for sentence in lines[index].sentences]
            self._translate(sentences, attempt)
            for index in broken:
                result = self._result(lines[index])
                if (
                    index not in results
                    or results[index].fell_back
                    or _badness(result) < _badness(results[index])
                ):
                    results[index] = result
            if not (broken := [index for index in broken if _is_lacking(results[index])]):
                break
        return [results[index] for index in range(len(sources))]

    def _translate(self, sentences: list[Sentence], attempt: Attempt) -> None:
        asked = []
        for sentence in sentences:
            sentence.plain |= attempt.plain
            if self._guarantee and not _has_words(sentence):
                sentence.output = Output(sentence.source, range(len(sentence.masks)))
            else:
                asked.append(sentence)
        outputs = self._backend.translate(asked, attempt) if asked else []
        for sentence, output in zip(asked, outputs, strict=True):
            sentence.output = output

    def _result(self, line: MaskedLine) -> Translation:
        text, masks = demask(line), [mask.span for mask in line.masks]
        problems = self.checker.check(line.source, text, line.terms, line.dialects).problems
        if self._guarantee:
            problems = with_omissions(problems, line, self._completeness)
        problems = [*problems, *untranslated_branches(line)]
        tokens = sum(sentence.output.tokens for sentence in line.sentences if sentence.output)
        faults = [fault for sentence in line.sentences for fault in sentence.faults]
        if faults or (self._guarantee and any(problem.severity == "error" for problem in problems)):
            distinct = {(one.kind, one.text): one for one in (*faults, *problems)}
            return Translation(line.source, True, list(distinct.values()), masks, [], tokens)
        emitted = list(emitted_masks(line))
        return Translation(text, False, problems, masks, emitted, tokens, copied_words(line, text))

    def _to_retry(self, line: MaskedLine, attempt: Attempt) -> list[Sentence]:
        """Mend what spacing can mend, and return the sentences that must be translated again."""
        for sentence in line.sentences:
            self._diagnose(line, sentence)
        broken = [sentence for sentence in line.sentences if sentence.problems]
        again = []
        # Where no sentence is to blame, or none can be made plainer, the fault may lie between them.
        for sentence in line.sentences if all(one.plain for one in broken) else broken:
            every_mask = set(range(len(sentence.masks)))
            suspects = every_mask if attempt.plain or not sentence.problems else sentence.harmed
            if attempt.plain or suspects <= sentence.set_apart:
                again.append(sentence)
            sentence.set_apart |= suspects
        return again

    def _diagnose(self, line: MaskedLine, sentence: Sentence) -> None:
        start, end = sentence.start, sentence.end
        terms = [(span.shifted(-start), term) for span, term in line.terms if start <= span.start < end]
        verdict = self.checker.check(line.text[start:end], demask_sentence(sentence), terms, line.dialects)
        sentence.problems = list(filter(_must_mend, verdict.problems))
        lost = [problem.text for problem in sentence.problems if problem.kind != "invented"]
        sentence.problems += sentence.faults
        # A span that was written is lost when it runs into its neighbours, as a URL does into a `/`.
        sentence.harmed = {
            index
            for index in (sentence.output.matches if sentence.output else ())
            if index is not None and any(part in sentence.masks[index].span.text(line.text) for part in lost)
        }


def _setting_with(backend: Backend, finder: Finder, terms: tuple[Entry, ...]) -> Setting:
    if terms:
        finder = Finder(finder.patterns, Glossary([*finder.glossary.entries, *terms]), finder.dictionary)
    source, target = backend.languages.both()
    return Setting(source, target, finder.full(source) if backend.decoding.guarantee else finder)


def _has_words(sentence: Sentence) -> bool:
    return any(map(str.isalpha, sentence.source.text))


def _must_mend(problem: Problem) -> bool:
    """A translator may mean to drop a mark or to translate a file's name, but a model does not."""
    is_lost = problem.kind == "lost" and problem.label not in ("ACCELERATOR", "WHITESPACE")
    return problem.severity == "error" or is_lost


def _is_lacking(result: Translation) -> bool:
    return result.fell_back or any(map(_must_mend, result.problems))


def _badness(result: Translation) -> tuple[bool, int]:
    return result.fell_back, sum(_must_mend(one) or one.kind in INCOMPLETE for one in result.problems)


def _showing(masking: Masking, line: Line) -> Masking:
    """The line's samples are not masked, and one that begins it is an ordinal."""
    if not line.samples:
        return masking
    masking, hides = masking._replace(lists=not line.text.startswith(line.samples)), masking.hides
    if not hides:
        return masking
    return masking._replace(
        hides=lambda text, span: span.text(text) not in line.samples and hides(text, span)
    )


@contextmanager
def _naming(name: str, line: Line) -> Iterator[None]:
    try:
        yield
    except (NamesakeError, UnicodeEncodeError) as error:
        raise NamesakeError(f"{name}, line {line.number}: {error}") from None
