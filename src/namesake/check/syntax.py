"""Checks a message by its syntax. A declared dialect decides; for bare text the patterns guess."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from namesake.check.branches import Message, check_branches
from namesake.check.directives import declared_errors, with_directives_judged
from namesake.check.pipes import check_pipes
from namesake.check.problems import Problem, problem_at
from namesake.check.variants import Terms, Variant
from namesake.check.verdict import Verdict
from namesake.find.dialects import DIALECTS, GETTEXT, named, only, readings
from namesake.find.dialects.directives import Dialect, Reading
from namesake.find.dialects.spans import PERCENT_FIRST, writes_percent_first
from namesake.find.messages import MessageError, Text, has_selection, parse
from namesake.find.patterns import MAX_LINE_LENGTH, Patterns
from namesake.text.spans import Span

_SIGN = re.compile("[%{}$|]")
_KEY = re.compile(r"[a-z][A-Za-z0-9]*+(?=[\w:-]*_|(?:-[a-z]++){3})(?:[_:-]++[A-Za-z0-9]++)++\??")
_HYPHENATED = re.compile(r"[a-z]++(?:[-.][a-z0-9]++)++")
_QT, _QT_AND_ENDING = re.compile(r"%[1-9](?![\w$])"), re.compile(r"%[1-9][a-z]|%%[1-9]")
_QT_AND_SIGN = re.compile(rf"{_QT.pattern}(?: ?%(?!\w))?")
_FIELD_THEN_SIGN = re.compile(r"\}\s?%(?!\{)")
# Java's MessageFormat is plain from these, whatever the file says.
SURELY_JAVA = re.compile(r"[^\W\d]''[^\W\d]|''\{[0-9]\}''")
_UNKNOWN_TO_GETTEXT = DIALECTS["icu"], DIALECTS["fluent"]

Held = Sequence[tuple[Dialect, Reading]]
CheckSpans = Callable[[str, str, Terms, Sequence[str]], Verdict]


def catalog_errors(source: str, output: str, dialects: Sequence[str], is_rare: bool = False) -> list[Problem]:
    """What `msgfmt --check` rejects. For a plural form, `source` is the entry's plural.

    `is_rare` says that the entry has several forms, and that this one is for fewer than five counts.
    """
    errors = list(_newline_errors(source, output)) if GETTEXT in dialects else []
    for dialect, wanted in readings(source, dialects):
        if dialect not in _UNKNOWN_TO_GETTEXT:
            errors += declared_errors(dialect, source, wanted, output, dialect.read(output), is_rare)
    return errors


class Syntax:
    def __init__(self, languages: tuple[str, str], patterns: Patterns, check_spans: CheckSpans) -> None:
        """`check_spans` judges a pair of sentences by their spans as they are spelt."""
        self._languages, self._patterns, self._check_spans = languages, patterns, check_spans
        self._has_percent_first = any(map(writes_percent_first, languages))

    def check(self, source: str, output: str, terms: Terms, dialects: Sequence[str]) -> Verdict:
        if GETTEXT in dialects and output and not terms and _is_key(source, output, dialects):
            verdict = Verdict([], [], [], [], [])
        elif (
            output.strip()
            and len(source) <= MAX_LINE_LENGTH
            and (_SIGN.search(source) or _SIGN.search(output) or _is_xml(dialects))
        ):
            verdict = self._check_message(source, output, terms, dialects)
        else:
            verdict = self._check_spans(source, output, terms, dialects)
        if GETTEXT in dialects and output and (errors := list(_newline_errors(source, output))):
            said = {error.text for error in errors}
            return replace(verdict, problems=[p for p in verdict.problems if p.text not in said] + errors)
        return verdict

    def _check_message(self, source: str, output: str, terms: Terms, dialects: Sequence[str]) -> Verdict:
        held = readings(source, dialects)
        if not held and "{" in source and SURELY_JAVA.search(source):
            dialects = [*dialects, "java"]
            held = readings(source, dialects)
        if not held and _is_inflected_qt(source, output):
            dialects = [*dialects, "kde"]
            held = readings(source, dialects)
        flat = only(dialects, [dialect for dialect, reading in held if not reading.parts])

        def check(old: Variant, new: Variant) -> Verdict:
            return self._check_sentence(old.text, new.text, old.terms(terms), flat, readings(old.text, flat))

        verdict = None
        if messages := self._messages(source, output, held):
            verdict = check_branches(*messages, check)
        elif "|" in source and not held:
            verdict = check_pipes(source, output, self._languages[1], self._patterns.find, check)
        if not verdict:
            return self._check_sentence(source, output, terms, dialects, held)
        errors = [*_broken_selections(*messages)] if messages else []
        if verdict.intact:
            errors += catalog_errors(source, output, [name for name in dialects if name != GETTEXT])
        return replace(verdict, problems=errors) if errors else verdict

    def _messages(self, source: str, output: str, held: Held) -> tuple[Message, Message] | None:
        """Both sides as messages, if either has branches."""
        old, new = self._languages
        for dialect, wanted in held:
            if wanted.parts:
                found = dialect.read(output)
                pair = Message(source, old, wanted.parts), Message(output, new, found.parts)
                return pair if not found.flaw and any(message.selections() for message in pair) else None
        if any(dialect.sign == "{" for dialect, _ in held) or not (
            has_selection(source) or has_selection(output)
        ):
            return None
        pair = Message.bare(source, old), Message.bare(output, new)
        # Arguments and quotes that have moved into the branches must be read alike on both sides.
        if _outer_syntax(pair[0]) > _outer_syntax(pair[1]):
            with suppress(MessageError):
                return Message(source, old, parse(source)), Message(output, new, parse(output))
        return pair

    def _check_sentence(
        self, source: str, output: str, terms: Terms, dialects: Sequence[str], held: Held
    ) -> Verdict:
        names = only(dialects, [dialect for dialect, _ in held])
        if self._has_percent_first and _may_move_percent(source, output):
            names.append(PERCENT_FIRST)
        return with_directives_judged(
            self._check_spans(source, output, terms, names), source, output, held, names
        )


def _is_key(source: str, output: str, dialects: Sequence[str]) -> bool:
    """A message id such as `label_save` says nothing of what its text holds. `front-page` may be words."""
    if " " in source or source == output or named(tuple(dialects)).declared:
        return False
    return bool(_KEY.fullmatch(source) or (_HYPHENATED.fullmatch(source) and len(output) > 5 * len(source)))


def _is_inflected_qt(source: str, output: str) -> bool:
    """Whether the `%1i` of `%1is` is the source's `%1` with an ending, and no specifier with a width.

    Turkish writes `%%1` for `%1%`.
    """
    return bool(_QT_AND_ENDING.search(output) and _QT.search(source)) and "%" not in _QT_AND_SIGN.sub(
        "", source
    )


def _is_xml(dialects: Sequence[str]) -> bool:
    return DIALECTS["kde-kuit"] in named(tuple(dialects)).declared


def _may_move_percent(source: str, output: str) -> bool:
    """Whether a `%{n}` on one side, if there is any, answers to `{n}%` on the other."""
    pairs = (source, output), (output, source)
    return all("%" in one and ("%{" not in one or _FIELD_THEN_SIGN.search(other)) for one, other in pairs)


def _outer_syntax(message: Message) -> int:
    return sum(part.value.count(sign) for part in message.parts if isinstance(part, Text) for sign in "{'")


def _broken_selections(source: Message, output: Message) -> Iterator[Problem]:
    """In bare text, what starts as a selection and is none."""
    old, new = (
        [p for p in m.parts if isinstance(p, Text) and has_selection(p.value)] for m in (source, output)
    )
    if output.is_bare and new and not old:
        yield problem_at("syntax", Span(new[0].start, new[0].end, "PLACEHOLDER"), output.text)


def _newline_errors(source: str, output: str) -> Iterator[Problem]:
    """gettext wants both sides to agree on a newline at the start, and on one at the end."""
    for edge, side in ((0, "start"), (-1, "end")) if source else ():
        if (source[edge] == "\n") != (output[edge:][:1] == "\n"):
            kind, line = ("lost", source) if source[edge] == "\n" else ("invented", output)
            start = edge % len(line)
            yield Problem(
                kind, "WHITESPACE", f"line break at the {side}", Span(start, start + 1, "WHITESPACE")
            )
