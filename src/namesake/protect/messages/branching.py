"""The branches that a selection needs in the target language, and a message as it reads in one of them."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from namesake.find.messages import COUNTED_KINDS, Branch, Count, Part, Selection, walk
from namesake.protect.messages.plural_forms import category_of, plural_forms


@dataclass(frozen=True)
class Number(Count):
    """A `#` that knows its argument, so that it can move into another selection."""

    name: str
    offset: int


class Case(NamedTuple):
    """A branch of the translation. It is made from the source's branch for `wording`, or else for `other`."""

    selector: str
    wording: str
    sample: int | None = None


def selections(parts: Sequence[Part]) -> list[Selection]:
    """At any depth."""
    return [part for part in walk(parts) if isinstance(part, Selection)]


def subject(selection: Selection) -> tuple[object, ...]:
    """The same for selections that take their branches together."""
    limits = [branch.selector for branch in selection.branches if selection.kind == "choice"]
    return selection.name, selection.kind, selection.offset, *limits


def cases(
    same: Sequence[Selection], languages: tuple[str, str], spans: Callable[[Case], Collection[str]]
) -> list[Case]:
    """For selections of one subject. `spans` gives what the message shows in a case."""
    selectors = list(dict.fromkeys(branch.selector for one in same for branch in one.branches))
    if same[0].kind not in COUNTED_KINDS:
        return [Case(selector, selector) for selector in selectors]
    exact = [selector for selector in selectors if selector.startswith("=")]
    ordinal = same[0].kind == "selectordinal"

    def wording(count: int) -> str:
        category = category_of(count, languages[0], ordinal)
        return category if category in selectors else "other"

    forms = plural_forms(
        languages[1],
        wording,
        lambda count: spans(Case("", wording(count))),
        ordinal=ordinal,
        taken={int(name[1:]) - same[0].offset for name in exact if name[1:].isdecimal() and len(name) < 6},
        kept=selectors,
    )
    return [
        *(Case(selector, selector) for selector in exact),
        *(Case(name, wording(count), count if is_sample else None) for name, count, is_sample in forms),
    ]


def chosen(parts: Sequence[Part], like: Selection, case: Case, language: str) -> Iterator[Part]:
    """The parts, with the case's branch in place of each selection of this subject."""
    for part in parts:
        if not isinstance(part, Selection):
            yield part
        elif subject(part) == subject(like):
            yield from chosen(branch_parts(part, case, language), like, case, language)
        else:
            branches = [replace(b, parts=list(chosen(b.parts, like, case, language))) for b in part.branches]
            yield replace(part, branches=branches)


def branch_parts(selection: Selection, case: Case, language: str) -> list[Part]:
    return [
        Number(selection.name, selection.offset, start=part.start, end=part.end)
        if type(part) is Count
        else part
        for part in _branch(selection, case.wording, language).parts
    ]


def _branch(selection: Selection, selector: str, language: str) -> Branch:
    by_selector = {branch.selector: branch for branch in reversed(selection.branches)}
    if selector not in by_selector and selector[1:].isdecimal() and len(selector) < 6:
        # Another selection of the subject has a branch for this very count.
        selector = category_of(int(selector[1:]) - selection.offset, language, selection.kind != "plural")
    return by_selector.get(selector) or by_selector["other"]
