"""The protection loop: mask, translate, restore, check, and try again where a line is broken."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from namesake.check.checker import Checker, Problem
from namesake.errors import NamesakeError
from namesake.find.finder import Finder
from namesake.protect.demasking import demask, demask_sentence, emitted_masks
from namesake.protect.interface import Attempt, Backend, Output, Sentence
from namesake.protect.masking import MaskedLine, mask_line
from namesake.text.spans import Span


@dataclass(frozen=True)
class Translation:
    text: str
    fell_back: bool  # No attempt was intact, so `text` is the source.
    problems: list[Problem]  # Of the text or, after a fallback, of the last attempt.
    masks: list[Span] = field(default_factory=list)
    # Each mask written: its label, and which of `masks` it stands for.
    emitted: list[tuple[str, int | None]] = field(default_factory=list)
    tokens: int = 0

    def record(self) -> dict[str, Any]:
        """What an experiment stores beside the text."""
        emitted = [{"label": label, "source": source} for label, source in self.emitted]
        return {"fell_back": self.fell_back, "masks": self.masks, "emitted": emitted}

    def fallback_message(self) -> str:
        reason = ", ".join(f"{problem.kind} {problem.text!r}" for problem in self.problems[:3])
        return f"could not be kept intact ({reason}), and is left untranslated."


class ProtectionLoop:
    def __init__(self, backend: Backend, finder: Finder) -> None:
        self._backend, self._guarantee = backend, backend.decoding.guarantee
        self._finder = finder.full(backend.languages.source) if self._guarantee else finder
        self._attempts = backend.attempts(finder.patterns)[: None if self._guarantee else 1]
        self.checker = Checker(
            *backend.languages.both(), finder.patterns, localise_numbers=backend.decoding.localise_numbers
        )

    def translate(self, sources: Sequence[str], name: str = "input", first: int = 1) -> list[Translation]:
        """One result for each line. `name` and the `first` line's number are for messages."""
        names = self._backend.find_names(sources)
        results: dict[int, Translation] = {}
        lines: dict[int, MaskedLine] = {}
        broken, masking = list(range(len(sources))), None
        for attempt in self._attempts:
            if attempt.masking == masking:
                sentences = [one for index in broken for one in self._to_retry(lines[index], attempt)]
            else:
                masking = attempt.masking
                for index in broken:
                    try:
                        lines[index] = mask_line(
                            sources[index], self._finder, self._backend, masking, names[index]
                        )
                    except (NamesakeError, UnicodeEncodeError) as error:
                        raise NamesakeError(f"{name}, line {first + index}: {error}") from None
                sentences = [sentence for index in broken for sentence in lines[index].sentences]
            self._translate(sentences, attempt)
            results |= {index: self._result(lines[index]) for index in broken}
            if not (broken := [index for index in broken if results[index].fell_back]):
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
        verdict = self.checker.check(line.source, text, line.terms)
        tokens = sum(sentence.output.tokens for sentence in line.sentences if sentence.output)
        faults = [fault for sentence in line.sentences for fault in sentence.faults]
        if faults or (self._guarantee and not verdict.intact):
            problems = {(one.kind, one.text): one for one in (*faults, *verdict.problems)}
            return Translation(line.source, True, list(problems.values()), masks, [], tokens)
        return Translation(text, False, verdict.problems, masks, list(emitted_masks(line)), tokens)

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
        sentence.problems = self.checker.check(line.text[start:end], demask_sentence(sentence), terms).errors
        lost = [problem.text for problem in sentence.problems if problem.kind != "invented"]
        sentence.problems += sentence.faults
        # A span that was written is lost when it runs into its neighbours, as a URL does into a `/`.
        sentence.harmed = {
            index
            for index in (sentence.output.matches if sentence.output else ())
            if index is not None and any(part in sentence.masks[index].span.text(line.text) for part in lost)
        }


def _has_words(sentence: Sentence) -> bool:
    return any(map(str.isalpha, sentence.source.text))
