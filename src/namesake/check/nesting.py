"""Tags and marks that pair in the source must pair in the output."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from namesake.check.problems import Problem, problem_at
from namesake.find.pairs import end_of
from namesake.find.structure import ReadEnd, pair_tags
from namesake.text.spans import Span


def nesting_problems(
    source: str,
    wanted: Sequence[Span],
    output: str,
    found: Sequence[Span],
    copies: dict[Span, Span],
    read: ReadEnd = end_of,
) -> list[Problem]:
    """Pairs that are both in the output, but are no pair there."""
    pairs = pair_tags(source, wanted, read)
    if not pairs:
        return []

    def name(span: Span, line: str) -> str | None:
        end = read(span.label, span.text(line))
        return end.name if end else None

    paired = {*pairs, *pairs.values()}
    stray_names = {name(span, source) for index, span in enumerate(wanted) if index not in paired}
    # A tag with no partner in the source may go anywhere, so it is kept from crossing tags of other names.
    groups: defaultdict[str | None, list[Span]] = defaultdict(list)
    for span in found:
        own = name(span, output)
        groups[own if own in stray_names else None].append(span)
    # Counted by name, since two links may swap their identical closing tags.
    nested = Counter(
        name(g[opening], output) for g in groups.values() for opening in pair_tags(output, g, read)
    )
    problems = []
    for opening, closing in pairs.items():
        if wanted[opening] in copies and wanted[closing] in copies:
            own = name(wanted[opening], source)
            nested[own] -= 1
            if nested[own] < 0:
                problems.append(problem_at("nesting", wanted[opening], source))
    return problems
