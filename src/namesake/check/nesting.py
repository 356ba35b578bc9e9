"""Tags that pair in the source must pair in the output."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from namesake.check.problems import Problem, problem_at
from namesake.find.structure import pair_tags, tag_name, tag_role
from namesake.text.spans import Span


def nesting_problems(
    source: str, wanted: Sequence[Span], output: str, found: Sequence[Span], copies: dict[Span, Span]
) -> list[Problem]:
    """Pairs of tags that are both in the output, but are no pair there."""
    pairs = pair_tags(source, wanted)
    if not pairs:
        return []
    paired = {*pairs, *pairs.values()}
    strays = (span.text(source) for index, span in enumerate(wanted) if index not in paired)
    stray_names = {tag_name(text) for text in strays if tag_role(text)}
    # A tag with no partner in the source may go anywhere, so it is kept from crossing tags of other names.
    groups: defaultdict[str | None, list[Span]] = defaultdict(list)
    for span in found:
        name = tag_name(span.text(output))
        groups[name if name in stray_names else None].append(span)
    # Counted by name, since two links may swap their identical closing tags.
    nested = Counter(
        tag_name(g[opening].text(output)) for g in groups.values() for opening in pair_tags(output, g)
    )
    problems = []
    for opening, closing in pairs.items():
        if wanted[opening] in copies and wanted[closing] in copies:
            name = tag_name(wanted[opening].text(source))
            nested[name] -= 1
            if nested[name] < 0:
                problems.append(problem_at("nesting", wanted[opening], source))
    return problems
