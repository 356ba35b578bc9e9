"""The verdict on a line's values, once their digits have been paired."""

from namesake.check.copies import Side
from namesake.check.numbers.identifiers import NAMED, settle_identifiers
from namesake.check.numbers.matching import Fate, Matching
from namesake.check.numbers.pairing import Pairing
from namesake.check.numbers.partners import compare_order, compare_partners
from namesake.check.numbers.restatements import settle_restatements
from namesake.check.numbers.sides import Reading
from namesake.check.numbers.strays import compare_spelt, report_strays, settle_conversions
from namesake.check.problems import Problem
from namesake.text.spans import Span


class ValueReviewer:
    def __init__(self, source_language: str, target_language: str, localise_numbers: bool) -> None:
        self._source_language, self._target_language = source_language, target_language
        self._localise_numbers = localise_numbers

    def review(
        self, source: str, wanted: Side, output: str, found: Side, matching: Matching, problems: list[Problem]
    ) -> tuple[list[Problem], dict[Span, Fate], list[Span]]:
        """Revises the lost and invented numbers, times and identifiers among `problems`, and adds its own.

        Also gives the fates that have changed, and the output's numbers that stand for nothing.
        """
        if not (wanted.numbers or found.numbers or problems):
            return problems, {}, []
        before = Reading(source, wanted.strings, wanted.numbers, self._source_language)
        after = Reading(output, found.strings, matching.found, self._target_language)
        pairing = Pairing(before, after, matching, problems, self._localise_numbers)
        compare_partners(pairing)
        if any(problem.label in NAMED for problem in problems):
            settle_identifiers(pairing)
        if pairing.lost:
            settle_restatements(pairing)
        if pairing.lost and pairing.extra:
            settle_conversions(pairing)
        if pairing.lost or pairing.extra:
            report_strays(pairing)
        compare_spelt(pairing)
        if len(pairing.partners) > 1:
            compare_order(pairing)
        return pairing.problems, pairing.fates, pairing.extra
