"""The stretches of a training pair that the translator copied from the source."""

from collections import Counter
from itertools import takewhile

from namesake.alignment.aligner import Aligner, Link
from namesake.text.spans import Marked, Span
from namesake.text.words import tokens, words

# Of a name that one side inflects or spells otherwise, such as "Mozarts", the start is still copied.
SHORTEST_STEM = 4

Copy = tuple[Span, Span]


def find_copies(source: Marked, target: Marked, aligner: Aligner) -> list[Copy]:
    """Source and target spans of one text, in target order. Masks are left out."""
    sides = words(*source), words(*target)
    ours, theirs = (
        ["" if word.label else word.text(line.text) for word in side]
        for side, line in zip(sides, (source, target), strict=True)
    )
    beginnings = {word[:SHORTEST_STEM] for word in ours if word.isalnum()}
    if beginnings.isdisjoint(word[:SHORTEST_STEM] for word in theirs):
        return []
    links = aligner.align(tokens(*source), tokens(*target))
    origins = _same_words(ours, theirs, links)
    copies: list[Copy] = []
    for j, i in sorted(origins.items()):
        one, other = sides[0][i], sides[1][j]
        if origins.get(j - 1) == i - 1:
            longer = copies[-1][0]._replace(end=one.end), copies[-1][1]._replace(end=other.end)
            if longer[0].text(source.text) == longer[1].text(target.text):
                copies[-1] = longer
                continue
        copies.append((one, other))
    for i, j in sorted(links):
        stem = len(list(takewhile(bool, map(str.__eq__, ours[i], theirs[j]))))
        if j not in origins and stem >= SHORTEST_STEM and theirs[j][0].isupper():
            origins[j] = i
            one, other = sides[0][i], sides[1][j]
            copies.append((one._replace(end=one.start + stem), other._replace(end=other.start + stem)))
    return sorted(copies, key=lambda copy: copy[1])


def _same_words(source: list[str], target: list[str], links: set[Link]) -> dict[int, int]:
    """By target word, the source word that it repeats."""
    origins = {j: i for i, j in sorted(links) if source[i] == target[j] and source[i].isalnum()}
    # The aligner is weakest on rare words, which names are. It is needed for "was" and "in", and for repeats.
    counts = Counter(source + target)
    for j, word in enumerate(target):
        if counts[word] == 2 and word in source and word.isalnum() and not word.islower():
            origins[j] = source.index(word)
    for j, i in sorted(origins.items()):
        for step in (-1, 1):
            near, far = i + step, j + step
            while 0 <= near < len(source) and 0 <= far < len(target) and far not in origins:
                if not source[near] or source[near] != target[far]:
                    break
                origins[far] = near
                near, far = near + step, far + step
    # A sign belongs to a copy only between two of its words.
    return {
        j: i
        for j, i in origins.items()
        if target[j].isalnum() or (origins.get(j - 1), origins.get(j + 1)) == (i - 1, i + 1)
    }
