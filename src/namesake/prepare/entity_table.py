"""Link source names to their place in the target, and learn their translations from training pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import repeat

from namesake.alignment.aligner import Aligner
from namesake.find.entity_table import likeliest
from namesake.find.glossary import Entry, Glossary, fold
from namesake.prepare.projection import copies, project
from namesake.progress import track
from namesake.text.files import read_parallel, read_records, read_spans, write_records
from namesake.text.spans import Span
from namesake.text.words import tokens

NameLink = tuple[Span, Span | None]
LEAST_BORNE_OUT = 0.5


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
