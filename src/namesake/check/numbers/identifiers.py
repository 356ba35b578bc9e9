"""Identifiers that are spelt otherwise and mean the same, as `RFC4180` and `RFC 4180` do."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

import regex

from namesake.check.numbers.differences import WARNING
from namesake.check.numbers.pairing import MOST_REVIEWED, Pairing, digits_of
from namesake.check.numbers.words import number_words
from namesake.find.numbers import plain_digits
from namesake.text.spans import Span

NAMED = ("IDENTIFIER", "VERSION", "IP")
_FINAL_DIGITS = re.compile(r"(?<![0-9.])[0-9][0-9.]*$")
_JOINT = r"[\s._/()\u2010-\u2015-]{0,2}"
_LONGEST = 80
_PARTS = re.compile("[A-Za-z]+|[^A-Za-z]+").findall
_IN_BRACKETS = re.compile(r"[(（][^()（）0-9]*\Z").search
_WORD_AND_DIGITS = regex.compile(
    r"(\p{Lu}?\p{Ll}{3,}|\p{Lu}{5,}|[vV](?=\d))(\d{1,2}|(?<=^.)[\d.]+)"
).fullmatch
_FOREIGN_BEFORE = regex.compile(r"(?V1)(?<=[[\p{L}\p{M}]--\p{Latin}][\s\u2011-]?)").match
_FOREIGN_AFTER = regex.compile(r"(?V1)\.?[\p{L}--\p{Latin}]").match
# These are short for words: `3D`, `2FA`, `Q1`, `WW2`, `i18n`.
_ABBREVIATION = re.compile(r"[2-4][Dd]|2FA|[QH][1-4]|WW[12]").fullmatch
_NUMERONYM = re.compile(r"(?i)i18n|l10n|a11y|g11n").fullmatch
# A word that stands for an argument, with the digit that tells it from its fellows: `FILE1`, `app_2`.
_VARIABLE = re.compile(
    r"(?!(?i:sha|utf|ucs|iso|ext|ipv|pop|raid|oauth|lzma|bzip|gzip|ascii|latin|python)_?\d)"
    r"(?=.*[AEIOUaeiou])(?:[A-Z]{5,}-|[A-Z]{3,}_?|[a-z]{3,}_?)([1-4])"
).fullmatch
_WORD_THEN_DIGIT = regex.compile(r"[\p{L}\p{M}][_-]?([1-4])(?![0-9])")
# A label, or the title of a wiki's page: `Vortex_2`, `User_Manual_6.0`. Code has no such capitals.
_TITLE = re.compile(r"(?:^|_)[A-Z][a-z]{3,}_").search


def settle_identifiers(pairing: Pairing) -> None:
    source, output = pairing.source.line, pairing.output.line
    named = [p for p in pairing.problems if p.label in NAMED and p.kind in ("lost", "invented")][
        :MOST_REVIEWED
    ]
    lost = [p.span for p in named if p.kind == "lost"]
    invented = [p.span for p in named if p.kind == "invented"]
    settled: set[tuple[str, Span]] = set()
    mild: set[tuple[str, Span]] = set()

    def free(kind: str, spans: Sequence[Span]) -> list[Span]:
        return [span for span in spans if (kind, span) not in settled]

    def settle(old: Span, new: Span) -> None:
        settled.update(("lost", span) for span in lost if span.overlaps(old))
        settled.update(("invented", span) for span in invented if span.overlaps(new))
        pairing.excuse([span for span in [*pairing.lost, *lost] if span.overlaps(old)])
        pairing.extra = [span for span in pairing.extra if not span.overlaps(new)]

    for old in lost:
        spare = [*free("invented", invented), *pairing.extra[:MOST_REVIEWED]]
        texts = dict.fromkeys([old.text(source), re.sub(r"(?<=[A-Z])v(?=[0-9])", "", old.text(source))])
        places = (p for text in texts for p in _respellings(text, output) if any(map(p.overlaps, spare)))
        if place := next(places, None):
            settle(old, place)
    for new in free("invented", invented):
        spare = [*free("lost", lost), *pairing.lost[:MOST_REVIEWED]]
        places = (p for p in _respellings(new.text(output), source) if any(map(p.overlaps, spare)))
        if place := next(places, None):
            settle(place, new)
    for old in free("lost", lost):
        word = _numbered_word(old.text(source))
        spare = [*free("invented", invented), *pairing.extra[:MOST_REVIEWED]]
        if word and (new_place := next((s for s in spare if _number_of(s, output) == word[1]), None)):
            settle(old, new_place)
            if word[0].islower() and word[0] != "v":  # `file1` may be a name that a program knows.
                pairing.report(WARNING, old, new_place)
        elif new_place := _in_other_letters(old.text(source), spare, output):
            settle(old, new_place)
            pairing.report(WARNING, old, new_place)
        elif _is_short_for_words(old.text(source)) and not _has_other_digit(old.text(source), spare, output):
            mild.add(("lost", old))
    for new in free("invented", invented):
        digits = (_numbered_word(new.text(output)) or (None, None))[1]
        if old_place := next((s for s in pairing.lost if s.text(source) == digits), None):
            settle(old_place, new)
        elif old_place := next(
            (s for s in pairing.lost if _gains_letters(s.text(source), new, output)), None
        ):
            settle(old_place, new)
            pairing.report(WARNING, old_place, new)
        elif mild or not (free("lost", lost) or pairing.lost):
            # With nothing lost, it is like an added number. A second copy may be a gloss in brackets.
            is_gloss = _IN_BRACKETS(output, max(new.start - _LONGEST, 0), new.start)
            if is_gloss or new.text(output) not in source:
                mild.add(("invented", new))
    mild.update(_translated(pairing))
    pairing.problems = [
        problem._replace(severity="warning") if (problem.kind, problem.span) in mild else problem
        for problem in pairing.problems
        if (problem.kind, problem.span) not in settled
    ]


def _translated(pairing: Pairing) -> Iterator[tuple[str, Span]]:
    """The lost and invented identifiers that are made of words, where the translation keeps their digits."""
    named = [p for p in pairing.problems if p.label == "IDENTIFIER" and p.kind in ("lost", "invented")]
    output = pairing.output
    attached = set(_WORD_THEN_DIGIT.findall(output.line))
    runs, words = set(_digit_runs(plain_digits(output.line))), number_words(output.language)
    spelt = {d for d in "1234" if words and any(words.find(Decimal(d), output.folded))} if not runs else ()
    translated: set[str] = set()
    for problem in named:
        variable, digits = _VARIABLE(problem.text), _digit_runs(problem.text)
        if problem.kind == "lost" and (
            (variable and (variable[1] in attached or variable[1] in spelt))
            or (_TITLE(problem.text) and runs.issuperset(digits))
            or _NUMERONYM(problem.text)
        ):
            translated.update(digits)
            yield problem.kind, problem.span
    for problem in named:
        is_repeated = _VARIABLE(problem.text) and problem.text in pairing.source.line
        if problem.kind == "invented" and (is_repeated or translated.issuperset(_digit_runs(problem.text))):
            yield problem.kind, problem.span


def _number_of(span: Span, line: str) -> str | None:
    """The digits of a number, or of a word that ends in one."""
    digits = _FINAL_DIGITS.search(plain_digits(span.text(line)))
    return digits[0] if digits else None


def _gains_letters(number: str, span: Span, line: str) -> bool:
    """As `1.3` does in `TLSv1.3`, and `12` in the key `F12`."""
    return bool(regex.fullmatch(rf"\p{{L}}+[-_]?{regex.escape(number)}", span.text(line)))


def _has_other_digit(text: str, spare: Sequence[Span], line: str) -> bool:
    return any(digits_of(span.text(line)) != digits_of(text) for span in spare)


def _respellings(text: str, line: str) -> Iterator[Span]:
    """Where the line has the same letters and digits, in any case and with any spaces or dashes."""
    parts = re.findall(r"[^\W_]", text)
    squeezed = "".join(parts).lower()
    plain = plain_digits(line).replace("×", "x")
    if not 2 <= len(parts) <= _LONGEST or len(plain) != len(line):
        return
    # Compiling costs more than this test.
    if squeezed not in "".join(re.findall(r"[^\W_]+", plain)).lower():
        return
    plus = r"\+\s?" if text.startswith("+") else r"(?<!\+)" if squeezed.isdecimal() else ""
    # An ending may follow, as in `MP3s`.
    expression = (
        rf"(?<![0-9A-Za-z]){plus}\(?{_JOINT.join(map(re.escape, parts))}(?![0-9]|[.,][0-9]|(?-i:[A-Z]))"
    )
    for match in re.finditer(expression, plain, re.IGNORECASE):
        # Other letters must not regroup digits: `v1.12` is not `v11.2`.
        if squeezed.isdecimal() or len(parts) > 14 or _digit_runs(match[0]) == _digit_runs(text):
            yield Span(*match.span(), "IDENTIFIER")


def _digit_runs(text: str) -> list[str]:
    return re.findall("[0-9]+", text)


def _numbered_word(text: str) -> tuple[str, str] | None:
    """The word and the digits of `Preset1` or `v2`. A translator translates the word."""
    match = _WORD_AND_DIGITS(text)
    return (match[1], match[2]) if match else None


def _is_transliterated(text: str, number: Span, line: str) -> bool:
    """Whether the number has the identifier's digits, beside letters of another script: `УТФ-8`."""
    same_digits = _digit_runs(plain_digits(number.text(line))) == _digit_runs(text)
    return same_digits and bool(_FOREIGN_BEFORE(line, number.start) or _FOREIGN_AFTER(line, number.end))


def _in_other_letters(text: str, spare: Sequence[Span], line: str) -> Span | None:
    """Where the identifier stands in another script, with one number or, as in `ИСО-639-1`, several."""
    if number := next((span for span in spare if _is_transliterated(text, span, line)), None):
        return number
    if line.isascii() or len(text) > _LONGEST or len(_digit_runs(text)) < 2:
        return None
    parts = (r"[\p{L}--\p{Latin}]+" if part.isalpha() else regex.escape(part) for part in _PARTS(text))
    found = regex.search(rf"(?V1)(?<![\p{{L}}\d]){''.join(parts)}(?!\d)", line)
    return Span(*found.span(), "IDENTIFIER") if found else None


def _is_short_for_words(text: str) -> bool:
    return bool(_ABBREVIATION(text) or _VARIABLE(text))
