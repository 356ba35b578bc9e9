"""Apply a system's treatments to training or validation pairs."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import repeat
from typing import Any

from namesake.alignment.aligner import Aligner
from namesake.backends.hints import Hinter
from namesake.config.corpus import Languages
from namesake.config.parts import Treatment
from namesake.find.entity_table import read_entity_table
from namesake.find.finder import Finder
from namesake.find.numbers import localise
from namesake.prepare.copies import find_copies
from namesake.prepare.entity_table import NameLink, count_translations, read_links
from namesake.prepare.injection import with_injections
from namesake.prepare.pairs import Link, LinkedPair, link_both_sides
from namesake.prepare.swaps import with_swaps
from namesake.progress import track
from namesake.protect.masks import GENERIC, MaskNamer, mark, reserved_masks
from namesake.protect.names import NAME_TREATMENTS, NameTreatment, name_kinds
from namesake.text.files import read_parallel, read_spans, write_records
from namesake.text.spans import Marked, Span, merge, remap

# No pretrained model has room for a pair with more.
MOST_SPELT_MASKS = 1024


def treat_corpus(
    texts: Sequence[str],
    output: str,
    treatment: Treatment,
    finder: Finder,
    languages: Languages,
    *,
    entities: Sequence[str] = (),
    name_links: str | None = None,
    entity_table: str | None = None,
    aligner: Aligner | None = None,
    seed: int = 1,
) -> None:
    """Write a record for each pair. Only training pairs come with an aligner, and only they are added to."""
    pairs = _linked(texts, entities, treatment, finder, languages)
    if treatment.names and name_links and entity_table:
        names = NAME_TREATMENTS[treatment.names](read_entity_table(entity_table), treatment.name_labels)
        pairs = map(partial(treat_names, names), pairs, read_links(name_links))
    if aligner and treatment.swaps:
        pairs = with_swaps(pairs, aligner, treatment.swaps, seed)
    if aligner and treatment.inject:
        pairs = with_injections(pairs, aligner, treatment.inject, seed)
    namer = _namer(treatment)
    records = (treat_pair(pair, namer) for pair in track(pairs, "mask", "pairs"))
    if aligner and treatment.copies:
        records = (one | {"copies": find_copies(one["source"], one["target"], aligner)} for one in records)
    if treatment.hints and entity_table:
        table = read_entity_table(entity_table)
        if aligner and name_links:
            counts = count_translations(texts, name_links)
            hinter = Hinter({name: seen for name, seen in counts.items() if name in table})
        else:
            hinter = Hinter.of_tables(table)
        records = (
            one | {"hints": hinter.find(one["source"].text, one["target"].text if aligner else "")}
            for one in records
        )
    write_records(output, records)


def _namer(treatment: Treatment) -> MaskNamer:
    if treatment.start:  # A pretrained model's masks have a number and no kind.
        return MaskNamer({f"{GENERIC}:{number}": 1 for number in range(MOST_SPELT_MASKS)}, indexed=True)
    reserved = reserved_masks(treatment.indices, name_kinds(treatment.name_labels))
    return MaskNamer(dict.fromkeys(reserved, 1), indexed=treatment.indices > 0)


def _linked(
    texts: Sequence[str], entities: Sequence[str], treatment: Treatment, finder: Finder, languages: Languages
) -> Iterator[LinkedPair]:
    localised = partial(localise, source_language=languages.source, target_language=languages.target)
    names = zip(*map(read_spans, entities), strict=True) if entities else repeat(([], []))
    for (source, target), (source_names, target_names) in zip(read_parallel(*texts), names, strict=False):
        found = finder.find(source) if treatment.masked or treatment.factor_labels else []
        to_mask = treatment.to_mask(found)
        links = link_both_sides(source, to_mask, target, finder.find(target), localised) if to_mask else []
        yield LinkedPair(source, target, source_names, target_names, treatment.to_factor(found), links)


def treat_names(treatment: NameTreatment, pair: LinkedPair, names: Sequence[NameLink]) -> LinkedPair:
    """`names` has each source name with its place in the target. Patterns win over names."""
    free = [(name, place) for name, place in names if not _is_masked(name, place, pair.links)]
    old = [name for name, _ in free]
    source, new = treatment.rewrite(pair.source, old)
    links = [link._replace(source=remap([link.source], old, new)[0]) for link in pair.links]
    for name, (_, place) in zip(new, free, strict=True):
        if place:
            sides = zip(treatment.masks(name), treatment.masks(place), strict=True)
            links += [Link(one, other, one.label) for one, other in sides]
    entities, factors = (remap(spans, old, new) for spans in (pair.source_entities, pair.factors))
    return pair._replace(source=source, source_entities=entities, factors=factors, links=links)


def _is_masked(name: Span, place: Span | None, links: Sequence[Link]) -> bool:
    return any(name.overlaps(link.source) or (place and place.overlaps(link.target)) for link in links)


def treat_pair(pair: LinkedPair, namer: MaskNamer) -> dict[str, Any]:
    if not pair.links:
        spans = {key: merge(getattr(pair, key)) for key in ("source_entities", "target_entities", "factors")}
        return {"source": Marked(pair.source), "target": Marked(pair.target), **spans}
    links = sorted(pair.links)
    names = namer.names(link.kind for link in links)
    source_spans = [link.source for link in links]
    targets = sorted(zip((link.target for link in links), names, strict=True))
    target_spans = [span for span, _ in targets]
    source = mark(pair.source, source_spans, names)
    target = mark(pair.target, target_spans, (name for _, name in targets))
    return {
        "source": source,
        "target": target,
        "source_entities": remap(pair.source_entities, source_spans, source.marks),
        "target_entities": remap(pair.target_entities, target_spans, target.marks),
        "factors": remap(pair.factors, source_spans, source.marks),
    }
