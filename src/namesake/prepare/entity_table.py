"""Link source names to their place in the target, and learn their translations from training pairs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

import msgspec

from namesake.alignment.aligner import Aligner
from namesake.find.entity_table import likeliest
from namesake.find.glossary import Entry, Glossary, fold
from namesake.prepare.projection import aligned, copies, project
from namesake.text.blocks import ALONE, Division, Rows, json_lines, parse_spans, write_blocks
from namesake.text.files import write_records
from namesake.text.spans import Span

NameLink = tuple[Span, Span | None]
parse_links: Callable[[str], list[NameLink]] = msgspec.json.Decoder(list[NameLink]).decode
LEAST_BORNE_OUT = 0.5
# A name that is met this often in a sample of the pairs is judged by the sample.
SAMPLE_STEP, ENOUGH_MEETINGS = 20, 50


def link_names(
    texts: Sequence[str], names: Sequence[str], aligner_folder: str, output: str, division: Division = ALONE
) -> None:
    """`names` is the source's span file and, where the target has a tagger too, the target's."""
    aligner = Aligner(aligner_folder)

    def linked(source: str, target: str, own: str, tagged: str = "[]") -> list[NameLink]:
        spans = parse_spans(own)
        return _link(source, target, spans, parse_spans(tagged), aligner) if spans else []

    def link_block(rows: Rows) -> bytes:
        return json_lines([linked(*row) for row in rows])

    write_blocks(output, division.map_rows(link_block, [*texts, *names], "link names"))


def _link(
    source: str, target: str, names: list[Span], tagged: list[Span], aligner: Aligner
) -> list[NameLink]:
    if (places := copies(source, names, target)) is not None:
        return list(zip(names, places, strict=True))
    source_words, target_words, links = aligned(source, target, aligner)
    linked: list[NameLink] = []
    for name in names:
        place = next(iter(project(source_words, [name], target_words, links)), None)
        if place and place.text(target) != name.text(source):
            # The aligner finds the name, but the target's tagger knows its ends better.
            overlapping = list(filter(place.overlaps, tagged))
            place = overlapping[0]._replace(label=name.label) if len(overlapping) == 1 else place
        is_taken = place and any(other and other.overlaps(place) for _, other in linked)
        linked.append((name, None if is_taken else place))
    return linked


def count_translations(
    texts: Sequence[str], links: str, division: Division = ALONE
) -> dict[str, Counter[str]]:
    def count_block(rows: Rows) -> Counter[tuple[str, str]]:
        return Counter(
            (name.text(source), place.text(target))
            for source, target, names in rows
            for name, place in parse_links(names)
            if place
        )

    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for found in division.map_rows(count_block, [*texts, links], "Counting translations"):
        for (name, text), count in found.items():
            counts[name][text] += count
    return counts


def build_entity_table(
    texts: Sequence[str], links: str, output: str, projected: bool = False, division: Division = ALONE
) -> None:
    """`projected` says that the source's names come from the target's, through the aligner."""
    counts = count_translations(texts, links, division)
    table = {name: likeliest(name, counts[name]) for name in sorted(counts)}
    write_records(output, (_borne_out(table, texts, division) if projected else table).items())


def _borne_out(table: dict[str, str], texts: Sequence[str], division: Division) -> dict[str, str]:
    """One wrong alignment makes a name of "auf". The other pairs that hold the word show that it is none."""
    wanted = {fold(name): text for name, text in table.items()}
    seen = _meetings(wanted, texts, SAMPLE_STEP, division)
    rare = {name: text for name, text in wanted.items() if seen[name].total() < ENOUGH_MEETINGS}
    found = _meetings(rare, texts, 1, division)
    seen |= {name: found[name] for name in rare}
    kept = {name for name in wanted if seen[name][True] >= LEAST_BORNE_OUT * seen[name].total()}
    return {name: text for name, text in table.items() if fold(name) in kept}


def _meetings(
    table: dict[str, str], texts: Sequence[str], step: int, division: Division
) -> defaultdict[str, Counter[bool]]:
    """For each name, how many of the pairs that hold it have its translation, and how many do not."""
    names = Glossary(Entry(name, name) for name in table)

    def is_translated(name: str, target: str) -> bool:
        # A word in lower case is a name only if its translation keeps its capitals: "ne" is not "NOT".
        return table[name] in target or (not name.islower() and table[name].casefold() in target.casefold())

    def count_block(rows: Rows) -> Counter[tuple[str, bool]]:
        return Counter(
            (name, is_translated(name, target))
            for source, target in rows[::step]
            for name in {name for _, name in names.keys_in(source) if name in table}
        )

    seen: defaultdict[str, Counter[bool]] = defaultdict(Counter)
    for found in division.map_rows(count_block, texts, "Checking names"):
        for (name, outcome), count in found.items():
            seen[name][outcome] += count
    return seen
