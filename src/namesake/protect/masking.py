"""Prepare raw lines just as a model's training text was, except that every match is masked."""

import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import regex

from namesake.backends.folder import ENTITY_TABLE, SUBWORDS, Manifest
from namesake.backends.hints import Hinter
from namesake.backends.loading import load_encoder
from namesake.find.finder import Finder
from namesake.network.subwords.encoder import Encoder
from namesake.network.subwords.tags import factor_bits
from namesake.prepare.entity_table import read_entity_table
from namesake.protect.groups import Bundle, bundle
from namesake.protect.interface import Draft, Segment
from namesake.protect.markup import Frames
from namesake.protect.masks import MaskNamer, mark, renamed
from namesake.protect.names import NAME_TREATMENTS
from namesake.protect.restore import Filling
from namesake.protect.slots import Slot, slot_of
from namesake.text.sentences import Range, SentenceSplitter
from namesake.text.spans import GLOSSARY_LABEL, MARK, NAME_LABELS, Marked, Span, merge, remap, replace

BRACKETS = {"OPEN": Filling("", True, "open"), "CLOSE": Filling("", True, "close")}
SOFT_HYPHEN = "\u00ad"
GRAPHEME = regex.compile(rf"(?!{MARK})\X")


class Drafter:
    def __init__(self, folder: Path, manifest: Manifest, finder: Finder, hints: Mapping[str, str]) -> None:
        """`hints` add to those of the entity table."""
        self._manifest, self._finder = manifest, finder
        self.encoder = load_encoder(folder, manifest)
        self._namer = MaskNamer(manifest.mask_counts, indexed=manifest.treatment.indices > 0)
        treatment = manifest.treatment
        table = read_entity_table(folder / ENTITY_TABLE) if treatment.names or treatment.hints else {}
        self._hinter = Hinter.of_tables(table if treatment.hints else {}, hints)
        self._hint_encoder = (
            Encoder(folder / SUBWORDS, manifest.languages.target) if treatment.hints else None
        )
        self._names = (
            NAME_TREATMENTS[treatment.names](table, treatment.name_labels) if treatment.names else None
        )
        # Half of the longest training pair: a model sees few pairs near that limit.
        longest = max(manifest.max_length // 2, min(manifest.decoding.split_above, manifest.max_length))
        self._splitter = SentenceSplitter(manifest.languages.source, manifest.decoding.split_above, longest)

    def prepare(self, line: str, names: Sequence[Span] = ()) -> Draft:
        """`names` are the source tagger's, for a model that was trained with them."""
        found, terms = self._finder.find_with_terms(line)
        spans = self._to_mask(found)
        bundles = (
            bundle(line, spans) if self._manifest.decoding.guarantee else [Bundle(s, [s]) for s in spans]
        )
        locales = self._manifest.languages if self._manifest.decoding.localise_numbers else None
        slots = [slot_of(line, one, terms, locales) for one in bundles]
        if self._names:
            # Patterns and terms win over names.
            taken = [slot.span for slot in slots]
            old = sorted(set(merge(taken, names)) - set(taken))
            line, new = self._names.rewrite(line, old)
            found = remap(found, old, new)
            slots = [slot._replace(span=remap([slot.span], old, new)[0]) for slot in slots]
            for mask in (mask for name in new for mask in self._names.masks(name)):
                text = mask.text(line)
                filling = Filling(self._names.translate(text)) if text else BRACKETS[mask.label.split("_")[0]]
                slots.append(Slot(mask, mask.label, filling))
            slots.sort()
        masks = [slot.span for slot in slots]
        marked = mark(line, masks, (slot.kind for slot in slots))
        factors = remap(self._manifest.treatment.to_factor(found), masks, marked.marks)
        segments = [
            self._segment(marked, masks, factors, *part) for part in self._ranges(line, masks, marked)
        ]
        return Draft(line, masks, [slot.filling for slot in slots], list(terms.items()), segments)

    def _to_mask(self, found: list[Span]) -> list[Span]:
        """What the model was trained to mask, and whatever else the user or the guarantee relies on."""
        treatment = self._manifest.treatment
        if not treatment.masked:
            return []
        trained = set(treatment.to_mask(found))
        guaranteed = self._manifest.decoding.guarantee
        return [
            span
            for span in found
            if span in trained
            or span.label == GLOSSARY_LABEL
            or span.label in self._finder.patterns.custom
            or (guaranteed and span.label not in NAME_LABELS)
        ]

    def _ranges(self, line: str, masks: Sequence[Span], marked: Marked) -> Iterator[Range]:
        starts = [start for start, _ in self.encoder.encode(marked).offsets]

        def size(start: int, end: int) -> int:
            return bisect_left(starts, end) - bisect_left(starts, start)

        if not self._manifest.decoding.guarantee:
            yield from self._splitter.split(marked.text, size)
            return
        frames = Frames(line, masks, marked)
        for block in frames.blocks():
            for sentence in self._splitter.split(marked.text, size, *block):
                start, end = frames.peeled(*sentence)
                if start < end:
                    yield start, end

    def _segment(
        self, marked: Marked, masks: Sequence[Span], factors: Sequence[Span], start: int, end: int
    ) -> Segment:
        piece = marked.cut(start, end)
        source = Marked(piece.text, renamed(piece.marks, self._namer.names(m.label for m in piece.marks)))
        nearby = factors[max(bisect_left(factors, (start,)) - 1, 0) : bisect_left(factors, (end,))]
        shown, factors = _composed(source, [span.shifted(-start) for span in nearby])
        encoded = self.encoder.encode(shown)
        if self._hint_encoder:
            hints = self._hinter.find(shown.text)
            encoded = self._hint_encoder.hinted(encoded, hints, self._manifest.max_length - 1)
        ids, offsets = encoded
        bits = factor_bits(offsets, factors, self._manifest.treatment.factor_labels)
        (raw,) = remap([Span(start, end, "")], marked.marks, masks)
        return Segment(raw.start, raw.end, bisect_left(marked.marks, (start,)), source, ids, bits)


def _composed(source: Marked, factors: Sequence[Span]) -> tuple[Marked, Sequence[Span]]:
    """As training text is written: accents joined to their letters, and no soft hyphens."""
    text = source.text
    if unicodedata.is_normalized("NFC", text) and SOFT_HYPHEN not in text:
        return source, factors
    old = [Span(*found.span(), "") for found in GRAPHEME.finditer(text) if MARK not in found[0]]
    plain = (unicodedata.normalize("NFC", span.text(text)).replace(SOFT_HYPHEN, "") for span in old)
    composed, new = replace(text, old, plain)
    return Marked(composed, remap(source.marks, old, new)), remap(factors, old, new)
