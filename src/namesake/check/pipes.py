"""Plural forms between pipes, as Symfony, Laravel and Vue write them: `{n} tag|{n} tags`."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from rapidfuzz.distance import Indel

from namesake.check.problems import problem_at
from namesake.check.variants import Checked, Piece, Variant, combined
from namesake.check.verdict import Verdict
from namesake.find.patterns import blank
from namesake.find.templates import takes_next_argument
from namesake.text.plurals import plural_counts
from namesake.text.spans import Span

_MOST_FORMS = 7
_ALIKE, _VERY_ALIKE = 0.5, 0.75
_COMPARED = 300
# A pipe between braces is a template's filter.
_PIPE = re.compile(r"\{[^{}]*+\}|\|\|+|(\|)")
_COUNTS = re.compile(r"\s*+(?:\{[0-9, ]++\}|[\[\]] ?(?:-?Inf|[-0-9*]++) ?, ?(?:\+?Inf|[-0-9*]++) ?[\[\]]) *+")
_COUNT = re.compile(r"%d|[%:{ ]++(?:n|num|number|count|smart_count|limit|max|min|total)[%} ]*+")
_NOT_LETTERS = re.compile(r"[\W\d_]+")


def check_pipes(
    source: str,
    output: str,
    language: str,
    find: Callable[[str], Sequence[Span]],
    check: Callable[[Variant, Variant], Verdict],
) -> Verdict | None:
    """Each form of the output is compared with the source's. None if the source is no pipe plural."""
    originals, forms = split_forms(source), split_forms(output)
    if len(forms) > _MOST_FORMS or not is_plural(originals, source, find):
        return None
    categories = [counts for counts in plural_counts(language).values() if counts]
    is_explicit = has_counts(output)
    checks = []
    for index, form in enumerate(forms):
        # The last form is the general one, and Russian's first is for 21 too.
        is_general = len(forms) == len(categories) and not is_explicit and len(categories[index]) > 2
        choices = originals[-1:] if index == len(forms) - 1 or is_general else originals
        if is_general and len(find(originals[-2].text)) >= len(find(originals[-1].text)):
            choices = originals[-2:]
        best = min((Checked(old, form, check(old, form)) for old in choices), key=Checked.badness)
        is_single = (
            index < len(forms) - 1 and not is_general and (is_explicit or len(forms) >= len(categories))
        )
        checks.append(_without_count(best) if is_single else best)
    whole = Span(0, len(output), "PLACEHOLDER")
    problems = []
    if len(forms) < len(categories) or (len(forms) > 1 and is_explicit != has_counts(source)):
        problems.append(problem_at("branch", whole, output, "warning"))
    return combined(checks, problems)


def _without_count(checked: Checked) -> Checked:
    """A form for one count may tell it in words."""
    verdict = checked.verdict
    spared = {p.span for p in verdict.problems if p.kind == "lost" and _COUNT.fullmatch(p.text)}
    problems = [
        problem for problem in verdict.problems if not (problem.kind == "lost" and problem.span in spared)
    ]
    fates = [(span, "written_out" if span in spared else fate) for span, fate in verdict.fates]
    return checked._replace(verdict=replace(verdict, problems=problems, fates=fates))


def split_forms(line: str) -> list[Variant]:
    """Without the counts that a form names for itself, as in `[2,*]`."""
    pipes = [match.start() for match in _PIPE.finditer(line) if match[1]][:_MOST_FORMS]
    forms = []
    for before, end in zip([-1, *pipes], [*pipes, len(line)], strict=True):
        counts = _COUNTS.match(line, before + 1, end) if has_counts(line) else None
        start = counts.end() if counts else before + 1
        text = line[start:end]
        start += len(text) - len(text.lstrip())
        forms.append(Variant(line, [Piece(text.strip(), start, start + len(text.strip()))]))
    return forms


def has_counts(line: str) -> bool:
    """`{0} file|{0} files` has arguments instead."""
    starts = [match[0].strip() for form in line.split("|", _MOST_FORMS) if (match := _COUNTS.match(form))]
    return len(set(starts)) > 1


def is_plural(forms: Sequence[Variant], line: str, find: Callable[[str], Sequence[Span]]) -> bool:
    if not 1 < len(forms) <= _MOST_FORMS or not all(form.text for form in forms):
        return False
    if has_counts(line):
        return True
    spans = [find(form.text) for form in forms]
    shown = [
        {s.text(f.text) for s in own if s.label == "PLACEHOLDER"} for f, own in zip(forms, spans, strict=True)
    ]
    if not shown[-1] or not all(own <= shown[-1] for own in shown):
        return False
    singular, plural = (
        _NOT_LETTERS.sub("", blank(form.text, own))[:_COMPARED].casefold()
        for form, own in zip(forms[-2:], spans[-2:], strict=True)
    )
    # Two parts of a title, as in `%s Settings | %s Setup`, need their arguments in turn.
    least = _VERY_ALIKE if any(map(takes_next_argument, shown[-1])) else _ALIKE
    return bool(plural) and Indel.normalized_similarity(singular, plural) >= least
