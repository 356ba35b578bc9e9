"""The gold names of Universal NER's PUD, and the measurements that tests and benchmarks make on them."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from namesake.alignment.aligner import Aligner, tokens, train_aligner
from namesake.annotate.taggers.labels import spans_from_tags
from namesake.config.experiment import Subwords
from namesake.network.subwords.encoder import Encoder, learn_subwords
from namesake.network.subwords.tags import iob_tags
from namesake.prepare.projection import project
from namesake.text.files import read_parallel, write_lines
from namesake.text.spans import Marked, Span
from namesake.text.words import WordEdges

LANGUAGES = ("en", "de", "zh")
LABELS = ("PERSON", "LOCATION", "ORGANIZATION")
# Pieces, which must outnumber the Chinese characters, and merges, which are slow to learn.
SIZES = {"sentencepiece": 4000, "moses-bpe": 500}

Gold = Sequence[tuple[str, list[Span]]]


class RoundTrip(NamedTuple):
    names: set[tuple[int, Span]]
    on_boundaries: set[tuple[int, Span]]
    returned: set[tuple[int, Span]]


def gold_names(data: str, language: str) -> Gold:
    blocks = Path(data, f"pud/{language}_pud-ud-test.iob2").read_text("utf-8").strip().split("\n\n")
    return [_sentence(block.split("\n")) for block in blocks]


def _sentence(rows: list[str]) -> tuple[str, list[Span]]:
    line = next(row.removeprefix("# text = ") for row in rows if row.startswith("# text = "))
    words, tags, position = [], [], 0
    for _, word, tag, *_ in (row.split("\t") for row in rows if not row.startswith("#")):
        start = line.find(word, position)
        # The treebank spells out contractions ("am" as "an dem"), and those words are not in the line.
        if start >= 0 and len(line[position:start].strip()) <= len("beim"):
            position = start + len(word)
            words.append(Span(start, position, ""))
            tags.append(tag)
    return line, spans_from_tags(words, tags)


def precision_and_recall(found: Sequence[list[Span]], gold: Gold) -> tuple[float, float]:
    right = sum(len(set(spans) & set(expected)) for spans, (_, expected) in zip(found, gold, strict=True))
    return right / sum(map(len, found)), right / sum(len(expected) for _, expected in gold)


def with_gold_labels(found: Iterable[list[Span]]) -> list[list[Span]]:
    """PUD has three labels. OntoNotes' countries and cities, and its buildings, are locations there."""
    renamed = {"GPE": "LOCATION", "FAC": "LOCATION"}
    lines = ([span._replace(label=renamed.get(span.label, span.label)) for span in spans] for spans in found)
    return [[span for span in spans if span.label in LABELS] for spans in lines]


def english_german_aligner(data: str, folder: Path) -> Aligner:
    both = zip(gold_names(data, "en"), gold_names(data, "de"), strict=True)
    pairs: list[tuple[str, ...]] = [(en, de) for (en, _), (de, _) in both]
    for path in sorted(Path(data, "newstest/de-en").glob("*.en")):
        pairs += read_parallel(path, path.with_suffix(".de"))
    train_aligner(((tokens(en), tokens(de)) for en, de in pairs), folder)
    return Aligner(folder)


def projected(tagged: Gold, other: Gold, aligner: Aligner | None) -> Iterator[list[Span]]:
    """With no aligner, only names that stand verbatim on the other side are found."""
    for (line, spans), (other_line, _) in zip(tagged, other, strict=True):
        links = aligner.align(tokens(line), tokens(other_line)) if aligner else []
        yield project(WordEdges.of(line), spans, WordEdges.of(other_line), links)


def round_trip(gold: Gold, language: str, splitter: str, folder: Path) -> RoundTrip:
    """Gold names to subword tags and back. The subwords are learnt from these sentences."""
    write_lines(folder / "text", (line for line, _ in gold))
    learn_subwords(
        [(language, folder / "text")], folder, Subwords(type=splitter, size=SIZES[splitter]), masks=[]
    )
    encoder = Encoder(folder, language)
    trip = RoundTrip(set(), set(), set())
    for number, (line, spans) in enumerate(gold):
        offsets = encoder.encode(Marked(line)).offsets
        starts, ends = map(set, zip(*(place for place in offsets if place[0] < place[1]), strict=True))
        back = spans_from_tags((Span(*place, "") for place in offsets), iob_tags(offsets, spans))
        trip.names.update((number, span) for span in spans)
        trip.on_boundaries.update(
            (number, span) for span in spans if span.start in starts and span.end in ends
        )
        trip.returned.update((number, span) for span in back)
    return trip
