"""Carry a tagger's names over to the other side of each training pair, and learn their translations."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import repeat

from namesake.alignment.aligner import Aligner, Link
from namesake.find.entity_table import likeliest
from namesake.find.glossary import Entry, Glossary, fold
from namesake.progress import track
from namesake.text.files import read_parallel, read_records, read_spans, write_records
from namesake.text.spans import Span, merge
from namesake.text.words import occurrences, tokens, words

# Unlinked words that may stand inside a name, as "der" does in "Bank der Niederlande".
LONGEST_GAP = 1
NameLink = tuple[Span, Span | None]
LEAST_BORNE_OUT = 0.5


def project(tagged_line: str, spans: Sequence[Span], other_line: str, links: Collection[Link]) -> list[Span]:
    """The spans of the same names in `other_line`. A link is (tagged word, other word), as `words` counts.

    A name that stands there verbatim takes that place; the links only choose among several.
    Any other name takes the best run of words linked to it, or is dropped.
    """
    tagged_words, other_words = words(tagged_line), words(other_line)
    verbatim: list[Span] = []
    translated = []
    for span in spans:
        own = {number for number, word in enumerate(tagged_words) if word.overlaps(span)}
        linked = sorted({j for i, j in links if i in own})
        found = occurrences(span.text(tagged_line), other_line, span.label)
        places = [place for place in found if not any(map(place.overlaps, verbatim))]
        if places:
            anchors = [other_words[j].start for j in linked]
            anchors = anchors or [span.start * len(other_line) // len(tagged_line)]
            verbatim.append(min(places, key=lambda place: min(abs(place.start - at) for at in anchors)))
        else:
            translated.append((span, linked))

    by_links = []
    for span, linked in translated:
        free = [j for j in linked if not any(map(other_words[j].overlaps, verbatim))]
        if run := _best_run(span.text(tagged_line), free, [word.text(other_line) for word in other_words]):
            by_links.append(Span(other_words[run[0]].start, other_words[run[-1]].end, span.label))
    return merge(verbatim, by_links)


def copies(tagged_line: str, spans: Sequence[Span], other_line: str) -> list[Span] | None:
    """The place of each name, if each stands in the other line just once. `project` then needs no links."""
    places = [occurrences(span.text(tagged_line), other_line, span.label) for span in spans]
    only = [found[0] for found in places if len(found) == 1]
    return only if len(merge(only)) == len(spans) else None


def _best_run(name: str, linked: list[int], other_words: list[str]) -> list[int]:
    """The longest group of linked words that stand together, unless it is too long to be this name."""
    runs: list[list[int]] = []
    for number in linked:
        if not runs or number - runs[-1][-1] > LONGEST_GAP + 1:
            runs.append([])
        runs[-1].append(number)
    capitalised = name[:1].isupper()
    best = max((_trim(run, other_words, capitalised) for run in runs), key=len, default=[])
    # Counted in characters, because some scripts make a word of each one.
    too_long = best and sum(map(len, other_words[best[0] : best[-1] + 1])) > 3 * len(name) + 15
    return [] if too_long else best


def _trim(run: list[int], other_words: list[str], capitalised: bool) -> list[int]:
    """Without punctuation at its ends, nor, if it has a capital as the name does, lower-case words."""
    inner = [number for number in run if other_words[number][0].isalnum()]
    if capitalised and any(other_words[number][0].isupper() for number in inner):
        inner = [number for number in inner if not other_words[number].islower()]
    return [number for number in run if inner and inner[0] <= number <= inner[-1]]


def project_file(
    texts: Sequence[str], names: str, aligner_folder: str, output: str, tagged_side: str
) -> None:
    """Write the span file of the side that was not tagged. `tagged_side` is `source` or `target`."""
    aligner = Aligner(aligner_folder)

    def projected() -> Iterator[list[Span]]:
        for source, target, record in read_parallel(*texts, names):
            spans = [Span(*span) for span in json.loads(record)]
            tagged, other = (source, target) if tagged_side == "source" else (target, source)
            if (places := copies(tagged, spans, other)) is not None:
                yield sorted(places)
                continue
            links = aligner.align(tokens(source), tokens(target))
            from_tagged = links if tagged_side == "source" else {(j, i) for i, j in links}
            yield project(tagged, spans, other, from_tagged)

    write_records(output, track(projected(), "Projecting names"))


def link_names(texts: Sequence[str], names: Sequence[str], aligner_folder: str, output: str) -> None:
    """`names` is the source's span file and, where the target has a tagger too, the target's."""
    aligner = Aligner(aligner_folder)
    target_names = read_spans(names[1]) if len(names) > 1 else repeat([])
    rows = zip(read_parallel(*texts), read_spans(names[0]), target_names, strict=False)
    linked = (_link(source, target, own, other, aligner) for (source, target), own, other in rows)
    write_records(output, track(linked, "link names", "pairs"))


def _link(
    source: str, target: str, names: list[Span], tagged: list[Span], aligner: Aligner
) -> list[NameLink]:
    if (places := copies(source, names, target)) is not None:
        return list(zip(names, places, strict=True))
    links = aligner.align(tokens(source), tokens(target))
    linked: list[NameLink] = []
    for name in names:
        place = next(iter(project(source, [name], target, links)), None)
        if place and place.text(target) != name.text(source):
            # The aligner finds the name, but the target's tagger knows its ends better.
            overlapping = list(filter(place.overlaps, tagged))
            place = overlapping[0]._replace(label=name.label) if len(overlapping) == 1 else place
        is_taken = place and any(other and other.overlaps(place) for _, other in linked)
        linked.append((name, None if is_taken else place))
    return linked


def read_links(path: str) -> Iterator[list[NameLink]]:
    for record in read_records(path):
        yield [(Span(*name), Span(*place) if place else None) for name, place in record]


def count_translations(texts: Sequence[str], links: str) -> dict[str, Counter[str]]:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (source, target), names in zip(read_parallel(*texts), read_links(links), strict=True):
        for name, place in names:
            if place:
                counts[name.text(source)][place.text(target)] += 1
    return counts


def build_entity_table(texts: Sequence[str], links: str, output: str, projected: bool = False) -> None:
    """`projected` says that the source's names come from the target's, through the aligner."""
    counts = count_translations(texts, links)
    table = {name: likeliest(name, counts[name]) for name in sorted(counts)}
    write_records(output, (_borne_out(table, texts) if projected else table).items())


def _borne_out(table: dict[str, str], texts: Sequence[str]) -> dict[str, str]:
    """One wrong alignment makes a name of "auf". The other pairs that hold the word show that it is none."""
    names = Glossary(Entry(name, name) for name in table)
    targets: defaultdict[str, Counter[bool]] = defaultdict(Counter)
    wanted = {fold(name): text.casefold() for name, text in table.items()}
    for source, target in read_parallel(*texts):
        for name in {fold(span.text(source)) for span in names.find(source)} & wanted.keys():
            targets[name][wanted[name] in target.casefold()] += 1
    kept = {name for name in wanted if targets[name][True] >= LEAST_BORNE_OUT * targets[name].total()}
    return {name: text for name, text in table.items() if fold(name) in kept}
