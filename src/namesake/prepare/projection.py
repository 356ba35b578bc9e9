"""Carry the names that a tagger found on one side of a training pair over to the other side."""

from collections.abc import Collection, Sequence

from namesake.alignment.aligner import Aligner, Link
from namesake.alignment.sentences import edges_of
from namesake.text.blocks import ALONE, Division, Rows, json_lines, parse_spans, write_blocks
from namesake.text.spans import Marked, Span, merge
from namesake.text.words import WordEdges, occurrences

# Unlinked words that may stand inside a name, as "der" does in "Bank der Niederlande".
LONGEST_GAP = 1


def project(
    tagged_words: WordEdges, spans: Sequence[Span], other_words: WordEdges, links: Collection[Link]
) -> list[Span]:
    """The spans of the same names in the other line. A link is (tagged word, other word).

    A name that stands there verbatim takes that place; the links only choose among several.
    Any other name takes the best run of words linked to it, or is dropped.
    """
    tagged_line, other_line = tagged_words.line, other_words.line
    verbatim: list[Span] = []
    translated = []
    for span in spans:
        own = tagged_words.touching(span)
        linked = sorted({j for i, j in links if i in own})
        found = occurrences(span.text(tagged_line), other_line, span.label)
        places = [place for place in found if not any(map(place.overlaps, verbatim))]
        if places:
            anchors = [other_words.starts[j] for j in linked]
            anchors = anchors or [span.start * len(other_line) // len(tagged_line)]
            verbatim.append(min(places, key=lambda place: min(abs(place.start - at) for at in anchors)))
        else:
            translated.append((span, linked))

    by_links = []
    taken = {j for place in verbatim for j in other_words.touching(place)}
    for span, linked in translated:
        free = [j for j in linked if j not in taken]
        if run := _best_run(span.text(tagged_line), free, other_words):
            by_links.append(Span(other_words.starts[run[0]], other_words.ends[run[-1]], span.label))
    return merge(verbatim, by_links)


def copies(tagged_line: str, spans: Sequence[Span], other_line: str) -> list[Span] | None:
    """The place of each name, if each stands in the other line just once. `project` then needs no links."""
    if not all(span.text(tagged_line) in other_line for span in spans):
        return None
    places = [occurrences(span.text(tagged_line), other_line, span.label) for span in spans]
    only = [found[0] for found in places if len(found) == 1]
    return only if len(merge(only)) == len(spans) else None


def _best_run(name: str, linked: list[int], other_words: WordEdges) -> list[int]:
    """The longest group of linked words that stand together, unless it is too long to be this name."""
    runs: list[list[int]] = []
    for number in linked:
        if not runs or number - runs[-1][-1] > LONGEST_GAP + 1:
            runs.append([])
        runs[-1].append(number)
    capitalised = name[:1].isupper()
    best = max((_trim(run, other_words, capitalised) for run in runs), key=len, default=[])
    # Counted in characters, because some scripts make a word of each one.
    too_long = (
        best and sum(len(other_words.text(at)) for at in range(best[0], best[-1] + 1)) > 3 * len(name) + 15
    )
    return [] if too_long else best


def _trim(run: list[int], other_words: WordEdges, capitalised: bool) -> list[int]:
    """Without punctuation at its ends, nor, if it has a capital as the name does, lower-case words."""
    texts = {number: other_words.text(number) for number in run}
    inner = [number for number in run if texts[number][0].isalnum()]
    if capitalised and any(texts[number][0].isupper() for number in inner):
        inner = [number for number in inner if not texts[number].islower()]
    return [number for number in run if inner and inner[0] <= number <= inner[-1]]


def aligned(source: str, target: str, aligner: Aligner) -> tuple[WordEdges, WordEdges, list[Link]]:
    rows = aligner.read(Marked(source), Marked(target))
    links = list(zip(*aligner.link(*rows).tolist(), strict=True))
    return edges_of(source, rows[0]), edges_of(target, rows[1]), links


def project_file(
    texts: Sequence[str],
    names: str,
    aligner_folder: str,
    tagged_side: str,
    output: str,
    division: Division = ALONE,
) -> None:
    """Write the span file of the side that was not tagged. `tagged_side` is `source` or `target`."""
    aligner = Aligner(aligner_folder)

    def projected(source: str, target: str, record: str) -> list[Span]:
        if not (spans := parse_spans(record)):
            return []
        tagged, other = (source, target) if tagged_side == "source" else (target, source)
        if (places := copies(tagged, spans, other)) is not None:
            return sorted(places)
        source_words, target_words, links = aligned(source, target, aligner)
        if tagged_side == "source":
            return project(source_words, spans, target_words, links)
        return project(target_words, spans, source_words, [(j, i) for i, j in links])

    def project_block(rows: Rows) -> bytes:
        return json_lines([projected(*row) for row in rows])

    write_blocks(output, division.map_rows(project_block, [*texts, names], "Projecting names"))
