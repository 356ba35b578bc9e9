"""A translation must use the arguments of its source, each as the same type, in any order it can name."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from namesake.check.numbers.vocabulary import PERCENT_WORD
from namesake.check.problems import Problem, Severity, problem_at
from namesake.find.dialects.directives import ANY_TYPE, Directive, Key


class Format(NamedTuple):
    """A source or an output, with its directives of one dialect."""

    text: str
    directives: Sequence[Directive]

    def by_key(self) -> dict[Key, list[Directive]]:
        users = defaultdict(list)
        for directive in self.directives:
            for key in dict(directive.uses):
                users[key].append(directive)
        return dict(users)

    def types(self) -> dict[Key, set[str]]:
        types = defaultdict(set)
        for directive in self.directives:
            for key, kind in directive.uses:
                types[key].add(kind)
        return {key: kinds - {ANY_TYPE} or kinds for key, kinds in types.items()}

    def is_numbered(self) -> bool:
        return any(not d.in_turn and isinstance(key, int) for d in self.directives for key, _ in d.uses)

    def problem(self, kind: str, directive: Directive, severity: Severity = "error") -> Problem:
        return problem_at(kind, directive.span, self.text, severity)


def argument_errors(source: Format, output: Format, spare: int = 0) -> list[Problem]:
    """What would break the program. Up to `spare` arguments may be left out."""
    wanted, found = source.types(), output.types()
    missing = wanted.keys() - found.keys()
    wrong = {key for key, kinds in found.items() if kinds != wanted.get(key)}
    if len(missing) > spare:
        wrong |= missing
    if not wrong:
        known = {"", *(directive.extension for directive in source.directives)}
        return [output.problem("syntax", d) for d in output.directives if d.extension not in known][:1]
    problems = []
    if not (source.is_numbered() or output.is_numbered()) and any(isinstance(key, int) for key in wrong):
        problems = _turn_problems(source, output)
        wrong = {key for key in wrong if isinstance(key, str) or not problems}
    for kind, side, others in (("lost", source, found), ("invented", output, wanted)):
        problems += [
            side.problem(kind, directive)
            for directive in side.directives
            if any(key in wrong and used not in others.get(key, ()) for key, used in directive.uses)
        ]
    return problems


def _turn_problems(source: Format, output: Format) -> list[Problem]:
    """One specifier that is lost shifts all those after it, so they are paired by type, not by place."""
    wanted, found = (
        [(tuple(kind for _, kind in d.uses), d) for d in side.directives if d.in_turn]
        for side in (source, output)
    )
    lost, invented = _unpaired(wanted, found)
    if lost or invented:
        return [source.problem("lost", d) for d in lost] + [output.problem("invented", d) for d in invented]
    pairs = zip(wanted, found, strict=True)
    return [source.problem("order", directive) for (old, directive), (new, _) in pairs if old != new][:1]


def _unpaired(
    wanted: Sequence[tuple[Hashable, Directive]], found: Sequence[tuple[Hashable, Directive]]
) -> tuple[list[Directive], list[Directive]]:
    """What is left of each side once those with the same key are paired, first with first."""
    free: defaultdict[Hashable, deque[Directive]] = defaultdict(deque)
    for key, directive in found:
        free[key].append(directive)
    lost = [directive for key, directive in wanted if not (free[key] and free[key].popleft())]
    return lost, sorted(directive for same in free.values() for directive in same)


def usage_problems(source: Format, output: Format) -> Iterator[Problem]:
    """What differs although the arguments agree: their precision and width, and escapes."""
    found = output.by_key()
    shown = [Counter(d.rendering for d in side.directives if d.uses) for side in (source, output)]
    for key, olds in source.by_key().items():
        news = found[key]
        old_looks, new_looks = ({(d.rendering, d.layout): d for d in side} for side in (olds, news))
        gone = [d for look, d in old_looks.items() if look not in new_looks]
        come = [d for look, d in new_looks.items() if look not in old_looks]
        for old, new in zip(gone, come, strict=False):
            alters = old.rendering != new.rendering and shown[0] != shown[1]
            yield source.problem("lost", old, "error" if alters else "warning")
            yield output.problem("invented", new, "error" if alters else "warning")
    yield from _escape_problems(source, output)


def repeat_problems(source: Format, output: Format) -> Iterator[Problem]:
    """A sentence may name a thing once more or once less, but not twice in a row."""
    found = output.by_key()
    for key, olds in source.by_key().items():
        if news := found.get(key):
            yield from (source.problem("lost", old, "warning") for old in olds[len(news) :])
            stutters = any(not output.text[a.end : b.start].strip() for a, b in pairwise(news))
            severity: Severity = "error" if stutters else "warning"
            yield from (output.problem("invented", new, severity) for new in news[len(olds) :])


def _escape_problems(source: Format, output: Format) -> Iterator[Problem]:
    wanted, found = (
        [(d.span.text(side.text), d) for d in side.directives if not d.uses] for side in (source, output)
    )
    if not (wanted or found):
        return
    lost, invented = _unpaired(wanted, found)
    said = PERCENT_WORD.search(_plain(output))
    ends = {directive.end + space for directive in source.directives if directive.uses for space in (0, 1)}
    for directive in lost:
        if directive.span.text(source.text) != "%%":
            yield source.problem("lost", directive, "warning")
        elif not said:
            is_unit = (
                directive.start in ends
                or source.text[directive.start - 2 : directive.start].strip()[-1:].isdigit()
            )
            yield source.problem(
                "lost", directive, "error" if is_unit and "%%" not in output.text else "warning"
            )
    meant = PERCENT_WORD.search(_plain(source))
    for directive in invented:
        if not (meant and directive.span.text(output.text) == "%%"):
            yield output.problem("invented", directive, "warning")


def _plain(side: Format) -> str:
    edges = [0, *(edge for d in side.directives for edge in (d.start, d.end)), len(side.text)]
    return " ".join(side.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
