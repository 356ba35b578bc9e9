"""Koehn's grow-diag-final-and: one word alignment from the two directions' alignments."""

from collections.abc import Set

Link = tuple[int, int]
_NEIGHBOURS = ((-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1))


def grow_diag_final_and(forward: Set[Link], backward: Set[Link]) -> set[Link]:
    """Koehn's way to join the two directions' links, which are all (source word, target word).

    Start from the links they agree on. Grow into neighbouring links of either that reach a word with no
    link yet. Last, add the links whose two words both have none.
    """
    links = set(forward & backward)
    sources, targets = {source for source, _ in links}, {target for _, target in links}

    def add(source: int, target: int) -> None:
        links.add((source, target))
        sources.add(source)
        targets.add(target)

    union = forward | backward
    candidates = [link for link in union - links if not (link[0] in sources and link[1] in targets)]
    beside: dict[Link, list[Link]] = {}
    for source_step, target_step in _NEIGHBOURS:
        for source, target in candidates:
            if (origin := (source - source_step, target - target_step)) in union:
                beside.setdefault(origin, []).append((source, target))

    in_order = sorted(beside.items())
    size_before = 0
    while len(links) > size_before:
        size_before = len(links)
        for link, neighbours in in_order:
            for source, target in neighbours if link in links else ():
                if not (source in sources and target in targets):
                    add(source, target)

    for source, target in sorted(forward - links) + sorted(backward - links):
        if source not in sources and target not in targets:
            add(source, target)
    return links
