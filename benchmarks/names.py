"""Score the taggers, the projection and the tag alignment on the gold names in NAMESAKE_TEST_DATA/pud."""

import os
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from tabulate import tabulate

from namesake.annotate.taggers import load_tagger
from namesake.config.tagger import Tagger
from namesake.text.spans import Span

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import pud

TAGGERS = [
    ("en", Tagger()),
    ("en", Tagger(type="deeppavlov", weights=Tagger().model)),
    ("en", Tagger(type="spacy", model="en_core_web_sm")),
    ("de", Tagger(type="spacy", model="de_core_news_sm")),
    ("zh", Tagger(type="spacy", model="zh_core_web_sm")),
]
SCORES = ["precision", "recall", "F1"]


def scores(found: Sequence[list[Span]], gold: pud.Gold) -> list[float]:
    precision, recall = pud.precision_and_recall(found, gold)
    return [100 * precision, 100 * recall, 200 * precision * recall / (precision + recall)]


def tag(settings: Tagger, gold: pud.Gold) -> tuple[list[list[Span]], int]:
    """The names, and the lines tagged in a second."""
    tagger = load_tagger(settings, threads=1)
    start = time.perf_counter()
    found = pud.with_gold_labels(tagger.tag(line for line, _ in gold))
    return found, round(len(gold) / (time.perf_counter() - start))


def projection_rows(data: str, gold: dict[str, pud.Gold], tagged: list[list[Span]]) -> Iterator[list[object]]:
    with TemporaryDirectory() as folder:
        aligner = pud.english_german_aligner(data, Path(folder))
        by_tagger = [(line, spans) for (line, _), spans in zip(gold["en"], tagged, strict=True)]
        for names, english, method, links in [
            ("gold", gold["en"], "verbatim only", None),
            ("gold", gold["en"], "verbatim, then links", aligner),
            (Tagger().signature, by_tagger, "verbatim, then links", aligner),
        ]:
            yield [names, method, *scores(list(pud.projected(english, gold["de"], links)), gold["de"])]


def alignment_rows(gold: dict[str, pud.Gold]) -> Iterator[list[object]]:
    for language, sentences in gold.items():
        for splitter in pud.SIZES:
            with TemporaryDirectory() as folder:
                names, on_boundaries, returned = pud.round_trip(sentences, language, splitter, Path(folder))
            yield [language, splitter, len(names), len(on_boundaries), len(on_boundaries - returned)]


def show(rows: Sequence[Sequence[object]], headers: list[str]) -> None:
    print(tabulate(rows, headers, tablefmt="github", floatfmt=".1f"), end="\n\n", flush=True)


def main() -> None:
    data = os.environ.get("NAMESAKE_TEST_DATA") or sys.exit(
        "Set NAMESAKE_TEST_DATA to a folder that holds pud/ and newstest/de-en/."
    )
    gold = {language: pud.gold_names(data, language) for language in pud.LANGUAGES}
    runs = [tag(settings, gold[language]) for language, settings in TAGGERS]
    rows = [
        [settings.signature, language, *scores(found, gold[language]), speed]
        for (language, settings), (found, speed) in zip(TAGGERS, runs, strict=True)
    ]
    show(rows, ["tagger", "language", *SCORES, "lines a second"])
    show(list(projection_rows(data, gold, runs[0][0])), ["English names", "method", *SCORES])
    show(list(alignment_rows(gold)), ["language", "splitter", "names", "on boundaries", "of those, lost"])


if __name__ == "__main__":
    main()
