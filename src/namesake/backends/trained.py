"""What all model folders share: their sentences are prepared just as their training text was."""

import time
import unicodedata
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol, Self

import regex

from namesake.alignment.aligner import Aligner
from namesake.annotate.taggers import load_tagger
from namesake.backends import folder as layout
from namesake.backends.hints import Hinter
from namesake.errors import NamesakeError
from namesake.find.entity_table import read_entity_table
from namesake.find.finder import Finder, read_entries
from namesake.find.glossary import Entry
from namesake.find.patterns import MAX_LINE_LENGTH, Patterns
from namesake.network.subwords.encoder import Encoded, Encoder
from namesake.network.subwords.tags import factor_bits
from namesake.network.subwords.vocabulary import Vocabulary
from namesake.protect.interface import Attempt, Backend, Masking, Output, Sentence
from namesake.protect.masks import MaskNamer, kind_of, renamed
from namesake.protect.matching import match_masks
from namesake.protect.names import NAME_TREATMENTS
from namesake.text.spans import GLOSSARY_LABEL, MARK, NAME_LABELS, Marked, Span, remap, replace

# The longest output, as a factor on the expected length and a margin.
LENGTH_LIMIT = (2.0, 10)
SOFT_HYPHEN = "\u00ad"
GRAPHEME = regex.compile(rf"(?!{MARK})\X")


class Tokeniser(Protocol):
    @property
    def vocabulary(self) -> Vocabulary: ...

    def encode(self, line: Marked) -> Encoded: ...


class EncodedSource(NamedTuple):
    """A sentence as the network reads it."""

    text: Marked  # The label of each mark is the name of its mask.
    ids: list[int]
    factors: list[int]


class TrainedBackend(Backend):
    reads_numbers = False
    _hinter: Hinter
    _aligner: Aligner | None

    def __init__(self, folder: Path, manifest: layout.Manifest) -> None:
        self.folder, self.manifest = folder, manifest
        self.languages, self.decoding, treatment = manifest.languages, manifest.decoding, manifest.treatment
        self.tokeniser = self.load_tokeniser()
        self.tokeniser.encode(Marked("a"))  # A damaged subword model shows only when it is used.
        self.vocabulary = self.tokeniser.vocabulary
        self._namer = MaskNamer(manifest.mask_counts, indexed=treatment.indices > 0)
        self._table = (
            read_entity_table(folder / layout.ENTITY_TABLE) if treatment.names or treatment.hints else {}
        )
        self._hint_encoder = (
            Encoder(folder / layout.SUBWORDS, self.languages.target) if treatment.hints else None
        )
        self._terms = read_entries(folder / layout.GLOSSARY if "glossary" in manifest.parts else None)
        self._dictionary = read_entries(
            folder / layout.DICTIONARY if "dictionary" in manifest.parts else None
        )
        self._tagger = load_tagger(manifest.tagger) if manifest.tagger else None

    def load_tokeniser(self) -> Tokeniser:
        return Encoder(self.folder / layout.SUBWORDS, self.languages.source)

    @abstractmethod
    def prepare_search(self) -> None:
        """Load what `self.decoding` needs and is not loaded yet."""

    def configured(self, decoding: Mapping[str, Any], hints: Sequence[Entry] = ()) -> Self:
        backend, treatment = super().configured(decoding), self.manifest.treatment
        if backend.decoding.guarantee:
            self._require_masks()
        if hints and not treatment.hints:
            raise NamesakeError(
                f"{self.folder} was trained without hints. Use a system with them, such as `guarded`."
            )
        if backend.decoding.tag_loss and not self.manifest.architecture.get("target_tags"):
            raise NamesakeError(
                f"{self.folder} has no tag head. Export it with `decoding: {{tag_loss: true}}`."
            )
        given = {entry.source: entry.target for entry in hints}
        backend._hinter = Hinter.of_tables(self._table if treatment.hints else {}, given)
        backend._aligner = (
            Aligner(self.folder / layout.ALIGNER) if backend.decoding.demask == "aligner" else None
        )
        with layout.reading(self.folder):
            backend.prepare_search()
        return backend

    def finder(self, patterns: Mapping[str, str], terms: Sequence[Entry]) -> Finder:
        if patterns or terms:
            self._require_masks()
        return Finder.of(
            {**self.manifest.treatment.patterns, **patterns}, [*self._terms, *terms], self._dictionary
        )

    def attempts(self, patterns: Patterns) -> Sequence[Attempt]:
        treatment, split_above, longest = (
            self.manifest.treatment,
            self.decoding.split_above,
            self.manifest.max_length,
        )

        def hides(line: str, span: Span) -> bool:
            """What the model was trained to mask, and whatever else the user or the guarantee relies on."""
            return (
                bool(treatment.to_mask([span]))
                or span.label == GLOSSARY_LABEL
                or span.label in patterns.custom
                or (self.decoding.guarantee and span.label not in NAME_LABELS)
            )

        names = (
            NAME_TREATMENTS[treatment.names](self._table, treatment.name_labels) if treatment.names else None
        )
        # Half of the longest training pair: a model sees few pairs near that limit.
        max_length = max(longest // 2, min(split_above, longest))
        return [
            Attempt(
                Masking(
                    hides if treatment.masked else None,
                    split_above,
                    max_length,
                    treatment.factor_labels,
                    names,
                )
            )
        ]

    def token_starts(self, text: Marked) -> Sequence[int]:
        return [start for start, _ in self.tokeniser.encode(text).offsets]

    def tagger_parameters(self) -> int | None:
        return self._tagger.count_parameters() if self._tagger else 0

    def find_names(self, lines: Sequence[str]) -> Sequence[Sequence[Span]]:
        if self._tagger is None:
            return super().find_names(lines)
        start = time.perf_counter()
        # A line past the limit is about to be refused.
        names = list(self._tagger.tag(line if len(line) <= MAX_LINE_LENGTH else "" for line in lines))
        self.tagger_seconds += time.perf_counter() - start
        return names

    def encode(self, sentence: Sentence) -> EncodedSource:
        """With its masks named, and its hints put in."""
        text, marks = sentence.source
        named = Marked(text, renamed(marks, self._namer.names(mark.label for mark in marks)))
        shown, factors = _composed(named, sentence.factors)
        encoded = self.tokeniser.encode(shown)
        if self._hint_encoder:
            hints = self._hinter.find(shown.text, given=sentence.hints)
            encoded = self._hint_encoder.hinted(encoded, hints, self.manifest.max_length - 1)
        return EncodedSource(
            named, encoded.ids, factor_bits(encoded.offsets, factors, self.manifest.treatment.factor_labels)
        )

    def decode(
        self,
        source: EncodedSource,
        ids: list[int],
        attention: Sequence[Sequence[float]],
        matches: Sequence[int | None] | None = None,
    ) -> Output:
        """Without `matches`, masks are matched here. `attention` has a row for each one written."""
        text = self.vocabulary.decode(ids)
        names = [mark.label for mark in text.marks]
        if matches is None:
            if self._aligner and source.text.marks and names:
                attention = self._aligner.mask_weights(*source.text, *text)
            matches = match_masks([mark.label for mark in source.text.marks], names, attention)
        return Output(Marked(text.text, renamed(text.marks, map(kind_of, names))), matches, len(ids) + 1)

    def _require_masks(self) -> None:
        if not self.manifest.treatment.masked:
            raise NamesakeError(
                f"{self.folder} was trained without masks, so it cannot keep terms or patterns, or give the "
                "guarantee. Use a masked system, such as `guarded`."
            )


def _composed(source: Marked, factors: Sequence[Span]) -> tuple[Marked, Sequence[Span]]:
    """As training text is written: accents joined to their letters, and no soft hyphens."""
    text = source.text
    if unicodedata.is_normalized("NFC", text) and SOFT_HYPHEN not in text:
        return source, factors
    old = [Span(*found.span(), "") for found in GRAPHEME.finditer(text) if MARK not in found[0]]
    plain = (unicodedata.normalize("NFC", span.text(text)).replace(SOFT_HYPHEN, "") for span in old)
    composed, new = replace(text, old, plain)
    return Marked(composed, remap(source.marks, old, new)), remap(factors, old, new)
