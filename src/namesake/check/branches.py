"""Plural, select and choice messages: each branch of the output is compared with its original."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from namesake.check.problems import Problem, Severity, problem_at
from namesake.check.variants import Checked, Piece, Variant, combined
from namesake.check.verdict import Verdict
from namesake.find.messages import (
    COUNTED_KINDS,
    Argument,
    Branch,
    Part,
    Selection,
    Text,
    find_selections,
    serialise,
    walk,
)
from namesake.text.plurals import CATEGORIES, SAMPLED_COUNTS, plural_counts
from namesake.text.spans import Span

# A message with more branches, or with more characters in all of its sentences, is compared as one span.
_MOST_BRANCHES = 500
_MOST_CHARACTERS = 300_000
# Quoted braces are plain text, and a lone apostrophe is no longer syntax.
_DISARMED = str.maketrans("{}'", "()’")

# The value of each argument: a count, or else a selector.
Case = Mapping[str, int | str]


class Message(NamedTuple):
    """With `is_bare`, the text outside selections is of no known format, and is left as it is."""

    text: str
    language: str
    parts: Sequence[Part]
    is_bare: bool = False

    @classmethod
    def bare(cls, text: str, language: str) -> "Message":
        parts: list[Part] = []
        position = 0
        for selection in find_selections(text):
            parts += [Text(text[position : selection.start], start=position, end=selection.start), selection]
            position = selection.end
        return cls(text, language, [*parts, Text(text[position:], start=position, end=len(text))], True)

    def selections(self) -> list[Selection]:
        return [part for part in walk(self.parts) if isinstance(part, Selection)]

    def variant(self, case: Case) -> Variant:
        return Variant(self.text, self._pieces(self.parts, case, ""))

    def counts(self, selection: Selection) -> Mapping[str, Sequence[int]]:
        selectors = tuple(branch.selector for branch in selection.branches)
        return _counts(selection.kind, selectors, selection.offset, self.language)

    def problem(self, kind: str, part: Selection | Branch, severity: Severity = "error") -> Problem:
        return problem_at(kind, Span(part.start, part.end, "PLACEHOLDER"), self.text, severity)

    def _pieces(self, parts: Sequence[Part], case: Case, inside: str) -> Iterator[Piece]:
        for part in parts:
            if isinstance(part, Selection):
                yield from self._pieces(
                    self._branch(part, case.get(part.name, "other")).parts, case, part.name
                )
            elif isinstance(part, Text):
                is_raw = self.is_bare and not inside
                yield Piece(part.value if is_raw else part.value.translate(_DISARMED), part.start, part.end)
            elif isinstance(part, Argument):
                is_styled = part.kind in ("date", "time") or (part.kind == "number" and part.style)
                shown = serialise([part if is_styled else Argument(part.name)])
                yield Piece(shown, part.start, part.end)
            else:
                yield Piece(f"{{{inside}}}", part.start, part.end)

    def _branch(self, selection: Selection, value: int | str) -> Branch:
        if isinstance(value, int):
            value = next(
                (name for name, counts in self.counts(selection).items() if value in counts), "other"
            )
        by_selector = {branch.selector: branch for branch in reversed(selection.branches)}
        return by_selector.get(value) or by_selector.get("other") or selection.branches[-1]


def check_branches(
    source: Message, output: Message, check: Callable[[Variant, Variant], Verdict]
) -> Verdict | None:
    """None for a message that is too large."""
    cases = {str(pair): pair for pair in _cases(output, output.parts, {}, {})} or {"": ({}, {})}
    budget = _MOST_CHARACTERS
    if len(cases) > _MOST_BRANCHES:
        return None
    counted = {s.name for message in (source, output) for s in message.selections() if s.kind != "select"}
    checks = []
    for case, told in cases.values():
        shown = output.variant(case)
        # A branch for a count or two may be worded like the general one, and the reverse.
        tries = []
        for values in (case, {**case, **dict.fromkeys(told, "other")}):
            original = source.variant(values)
            budget -= len(original.text) + len(shown.text)
            tries.append(Checked(original, shown, _with_free_count(check(original, shown), counted, told)))
            if not (told and tries[-1].verdict.problems):
                break
        if budget < 0:
            return None
        checks.append(min(tries, key=Checked.badness))
    return combined(checks, _structure_problems(source, output))


def _cases(
    message: Message, parts: Sequence[Part], outer: Case, told: Mapping[str, int]
) -> Iterator[tuple[Case, Mapping[str, int]]]:
    """A case for each branch. `told` has the arguments whose count the branch's words tell, with how many."""
    for selection in parts:
        if not isinstance(selection, Selection):
            continue
        name, counts_of = selection.name, message.counts(selection)
        for branch in selection.branches:
            counts = counts_of.get(branch.selector, ())
            is_unused = not counts and selection.kind != "select"
            is_exact = is_unused and branch.selector not in ("few", "many", "other")
            case = {**outer, name: counts[-1] if counts else branch.selector}
            now_told = {**told, name: max(len(counts), 1)} if is_exact or 0 < len(counts) <= 2 else told
            yield case, now_told
            yield from _cases(message, branch.parts, case, now_told)


@lru_cache(256)
def _counts(kind: str, selectors: tuple[str, ...], offset: int, language: str) -> dict[str, list[int]]:
    """The sampled counts that each branch is shown for."""
    categories = plural_counts(language, ordinal=kind == "selectordinal") or plural_counts("en")
    category_of = {count: name for name, counts in categories.items() for count in counts}
    shown = defaultdict(list)
    for count in SAMPLED_COUNTS if kind != "select" else ():
        if kind == "choice":
            fitting = [selector for selector in reversed(selectors) if _reaches(count, selector)]
            shown[fitting[0] if fitting else selectors[0]].append(count)
        else:
            fitting = [f"={count}", category_of.get(count - offset, "other")]
            shown[next((name for name in fitting if name in selectors), "other")].append(count)
    return dict(shown)


def _reaches(count: int, selector: str) -> bool:
    try:
        limit = float(selector[:-1])
    except ValueError:
        limit = -math.inf if selector.startswith("-") else math.inf
    return count > limit if selector.endswith("<") else count >= limit


def _with_free_count(verdict: Verdict, counted: set[str], told: Mapping[str, int]) -> Verdict:
    """Any branch may show the count, and one for a single count need not."""
    problems, spared = [], set()
    for problem in verdict.problems:
        name = problem.text[1:-1].partition(",")[0] if problem.label == "PLACEHOLDER" else ""
        if problem.kind == "lost" and name in told:
            spared.add(problem.span)
            # French uses `one` for zero too.
            problems += [problem._replace(severity="warning")] if told[name] > 1 else []
        elif not (problem.kind == "invented" and name in counted):
            problems.append(problem)
    fates = [(span, "written_out" if span in spared else fate) for span, fate in verdict.fates]
    return replace(verdict, problems=problems, fates=fates)


def _structure_problems(source: Message, output: Message) -> Iterator[Problem]:
    originals = defaultdict(list)
    for selection in source.selections():
        originals[selection.name].append(selection)
    names = {part.name for part in walk(source.parts) if isinstance(part, Argument)}
    for selection in output.selections():
        name, same = selection.name, originals.get(selection.name, [])
        # Fluent may select on a term's attribute or on a function, which the program need not give.
        is_given = (
            same or name in names or name.startswith("-") or name.isupper() or f"{{{name}}}" in source.text
        )
        if not is_given:
            yield output.problem("invented", selection)
        elif same and not any(_is_alike(old, selection) for old in same):
            yield source.problem("lost", same[0])
            yield output.problem("invented", selection)
        elif selection.kind == "select":
            yield from _key_problems(source, same, output, selection)
        elif selection.kind in COUNTED_KINDS:
            yield from _category_problems(same, output, selection)
    kept = {selection.name for selection in output.selections()}
    has_plurals = sum(map(bool, plural_counts(output.language).values())) > 1
    for name, (first, *_) in originals.items():
        if name not in kept and len(first.branches) > 1 and (has_plurals or first.kind == "select"):
            yield source.problem("lost", first, "warning")


def _is_alike(old: Selection, new: Selection) -> bool:
    return old.offset == new.offset and (old.kind == new.kind or 1 in (len(old.branches), len(new.branches)))


def _key_problems(
    source: Message, originals: Sequence[Selection], output: Message, new: Selection
) -> Iterator[Problem]:
    """A language may do without a key, such as a gender. One that is replaced was translated."""
    keys = {branch.selector for branch in new.branches}
    known = [{branch.selector for branch in old.branches} for old in originals]
    if known and keys not in known:
        is_renamed = keys.difference(*known) and all(old - keys for old in known)
        yield output.problem("branch", new, "error" if is_renamed else "warning")


def _category_problems(originals: Sequence[Selection], output: Message, new: Selection) -> Iterator[Problem]:
    selectors = [branch.selector for branch in new.branches]
    known = {branch.selector for old in originals for branch in old.branches}
    is_valid = all(name in CATEGORIES or name in known or name.startswith("=") for name in selectors)
    if not is_valid or len(set(selectors)) < len(selectors):
        yield output.problem("branch", new)
    elif known != {"other"}:
        # The counts that fall to `other`, although the language or the source words them apart.
        general = {count - new.offset for count in output.counts(new).get("other", ())}
        categories = plural_counts(output.language, ordinal=new.kind == "selectordinal")
        lacking = any(
            not general.isdisjoint(counts) for name, counts in categories.items() if name != "other"
        )
        if lacking or any(f"={count + new.offset}" in known - {"=1"} for count in general):
            yield output.problem("branch", new, "warning")
