"""Carry the names that a tagger found on one side of a training pair over to the other side."""

import json
from collections.abc import Collection, Iterator, Sequence

from namesake.alignment.aligner import Aligner, Link
from namesake.progress import track
from namesake.text.files import read_parallel, write_records
from namesake.text.spans import Span, merge
from namesake.text.words import occurrences, tokens, words

# Unlinked words that may stand inside a name, as "der" does in "Bank der Niederlande".
LONGEST_GAP = 1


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
