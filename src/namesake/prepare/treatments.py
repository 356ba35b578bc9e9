"""Apply a system's treatments to training or validation pairs."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from random import Random
from typing import NamedTuple

from namesake.alignment.aligner import Aligner
from namesake.backends.hints import Hinter
from namesake.config.corpus import Languages
from namesake.config.parts import Treatment
from namesake.find.entity_table import read_entity_table
from namesake.find.finder import Finder
from namesake.find.numbers import localise
from namesake.prepare.copies import find_copies
from namesake.prepare.entity_table import NameLink, count_translations, parse_links
from namesake.prepare.injection import with_injections
from namesake.prepare.pairs import Link, LinkedPair, link_both_sides
from namesake.prepare.records import Treated
from namesake.prepare.swaps import Stock
from namesake.protect.masks import GENERIC, MaskNamer, mark, reserved_masks
from namesake.protect.names import NAME_TREATMENTS, NameTreatment, name_kinds
from namesake.text import blocks
from namesake.text.blocks import (
    ALONE,
    Division,
    Rows,
    json_lines,
    packed,
    parse_spans,
    row_blocks,
    write_blocks,
)
from namesake.text.spans import Marked, Span, merge, remap

# No pretrained model has room for a pair with more.
MOST_SPELT_MASKS = 1024


class Sources(NamedTuple):
    """What `mask` reads. Only training pairs come with an aligner, and only they are added to."""

    texts: Sequence[str]
    entities: Sequence[str] = ()
    name_links: str | None = None
    entity_table: str | None = None
    aligner: str | None = None


class _Hosts(Rows):
    """A block of pairs that only lend their sentences to swaps."""


class Treater:
    def __init__(
        self,
        sources: Sources,
        treatment: Treatment,
        finder: Finder,
        languages: Languages,
        seed: int = 1,
        division: Division = ALONE,
    ) -> None:
        self._treatment, self._finder, self._seed, self._division = treatment, finder, seed, division
        self._localise = partial(localise, source_language=languages.source, target_language=languages.target)
        self._namer = _namer(treatment)
        self._aligner = Aligner(sources.aligner) if sources.aligner else None
        # A row has a line of each: the texts, any entities, and any name links.
        self._paths, self._has_entities = [*sources.texts, *sources.entities], bool(sources.entities)
        table = read_entity_table(sources.entity_table) if sources.entity_table else {}
        self._names = None
        if treatment.names and sources.name_links:
            self._names = NAME_TREATMENTS[treatment.names](table, treatment.name_labels)
            self._paths.append(sources.name_links)
        self._hinter = _hinter(table, sources, division) if treatment.hints and sources.entity_table else None
        self._stock = None
        if self._aligner and treatment.swaps:
            self._stock = Stock[tuple[str, ...]](treatment.swaps, Random(seed))
            for row in chain.from_iterable(row_blocks(*self._paths)):
                self._stock.add(row, row[1], parse_spans(row[3]))

    def write(self, output: str) -> None:
        """A record for each pair, and for each added one."""
        work = self._division.map(
            lambda *block: packed(json_lines(self._treat(*block))), self._blocks, "mask"
        )
        write_blocks(output, work)

    def records(self) -> Iterator[Treated]:
        work = self._division.map(lambda *block: list(self._treat(*block)), self._blocks, "mask")
        return chain.from_iterable(work)

    def _blocks(self) -> Iterator[Rows]:
        yield from row_blocks(*self._paths)
        yield from map(_Hosts, self._stock.blocks(blocks.BLOCK_LINES) if self._stock else ())

    def _treat(self, number: int, rows: Rows) -> Iterator[Treated]:
        aligner, treatment, chance = self._aligner, self._treatment, Random(f"{self._seed} {number}")
        pairs: Iterable[LinkedPair] = map(self._linked, rows)
        if aligner and self._stock and isinstance(rows, _Hosts):
            pairs = self._stock.swapped(pairs, aligner, chance)
        if aligner and treatment.inject:
            pairs = with_injections(pairs, aligner, treatment.inject, chance)
        for pair in pairs:
            record = treat_pair(pair, self._namer)
            source, target = record["source"], record["target"]
            if aligner and treatment.copies:
                record["copies"] = find_copies(source, target, aligner)
            if self._hinter:
                record["hints"] = self._hinter.find(source.text, target.text if aligner else "")
            yield record

    def _linked(self, row: tuple[str, ...]) -> LinkedPair:
        source, target = row[:2]
        one, other = map(parse_spans, row[2:4]) if self._has_entities else ([], [])
        treatment, find = self._treatment, self._finder.find
        if (treatment.masked or treatment.factor_labels) and (found := find(source)):
            to_mask = treatment.to_mask(found)
            links = link_both_sides(source, to_mask, target, find(target), self._localise) if to_mask else []
            pair = LinkedPair(source, target, one, other, treatment.to_factor(found), links)
        else:
            pair = LinkedPair(source, target, one, other)
        return treat_names(self._names, pair, parse_links(row[-1])) if self._names else pair


def _hinter(table: dict[str, str], sources: Sources, division: Division) -> Hinter:
    if not (sources.aligner and sources.name_links):
        return Hinter.of_tables(table)
    counts = count_translations(sources.texts, sources.name_links, division.whole())
    return Hinter({name: seen for name, seen in counts.items() if name in table})


def _namer(treatment: Treatment) -> MaskNamer:
    if treatment.start:  # A pretrained model's masks have a number and no kind.
        return MaskNamer({f"{GENERIC}:{number}": 1 for number in range(MOST_SPELT_MASKS)}, indexed=True)
    reserved = reserved_masks(treatment.indices, name_kinds(treatment.name_labels))
    return MaskNamer(dict.fromkeys(reserved, 1), indexed=treatment.indices > 0)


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


def treat_pair(pair: LinkedPair, namer: MaskNamer) -> Treated:
    if not pair.links:
        return {
            "source": Marked(pair.source),
            "target": Marked(pair.target),
            "source_entities": merge(pair.source_entities),
            "target_entities": merge(pair.target_entities),
            "factors": merge(pair.factors),
        }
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
