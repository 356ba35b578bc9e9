"""A pretrained model, bare and protected, on one test set. See docs/benchmarks.md.

Translations are kept under results/pretrained-quality, and a second run only scores them.
"""

import argparse
from pathlib import Path
from typing import NamedTuple

from sacrebleu.metrics import CHRF

from namesake import Translator
from namesake.find.finder import Finder
from namesake.find.glossary import Entry
from namesake.progress import log_to_stderr, track
from namesake.protect.loop import ProtectionLoop
from namesake.text.files import read_lines, read_records, write_records

SYSTEMS = {"bare": False, "protected": True}


class Line(NamedTuple):
    source: str
    reference: str | None
    terms: tuple[Entry, ...] = ()


def read_set(source: Path, reference: Path | None, languages: tuple[str, str]) -> list[Line]:
    """Line files, or the JSON lines of WMT25's terminology task, whose terms hold for one line each."""
    if source.suffix == ".jsonl":
        return [
            Line(row[languages[0]], row[languages[1]], tuple(Entry(*term) for term in row["proper"].items()))
            for row in read_records(source)
        ]
    sources = list(read_lines(source))
    references = read_lines(reference) if reference else [None] * len(sources)
    return [Line(*pair) for pair in zip(sources, references, strict=True)]


def batches(lines: list[Line]) -> list[list[int]]:
    """Lines may share a glossary if none has even the start of a term that only another is given."""

    def disturbs(first: Line, second: Line) -> bool:
        others = (term.source.lower() for term in first.terms if term not in second.terms)
        return any(term.split()[0][:3] in second.source.lower() for term in others)

    groups: list[list[int]] = []
    for index, line in enumerate(lines):
        for group in groups:
            if not any(disturbs(line, lines[at]) or disturbs(lines[at], line) for at in group):
                group.append(index)
                break
        else:
            groups.append([index])
    return groups


def translate(translator: Translator, lines: list[Line]) -> list[dict]:
    has_terms = translator.decoding.guarantee and any(line.terms for line in lines)
    records = {}
    for indices in track(batches(lines) if has_terms else [list(range(len(lines)))], "translate", "batches"):
        terms = [term for index in indices for term in lines[index].terms if has_terms]
        loop = ProtectionLoop(translator.backend, Finder.of({}, terms))
        for index, result in zip(indices, loop.translate([lines[at].source for at in indices]), strict=True):
            records[index] = {"text": result.text, "fell_back": result.fell_back}
    return [records[index] for index in range(len(lines))]


def scores(translator: Translator, lines: list[Line], records: list[dict]) -> dict[str, float]:
    texts = [record["text"] for record in records]
    verdicts = [translator.checker.check(line.source, text) for line, text in zip(lines, texts, strict=True)]
    scored = [verdict.intact for verdict in verdicts if verdict.is_scored]
    found = {
        "lines": len(lines),
        "intact": 100 * sum(scored) / max(len(scored), 1),
        "fell back": sum(record["fell_back"] for record in records),
    }

    def chrf(chosen: list[int], word_order: int = 0) -> float:
        references = [lines[index].reference or "" for index in chosen]
        return CHRF(word_order=word_order).corpus_score([texts[at] for at in chosen], [references]).score

    everything = list(range(len(lines)))
    with_spans = [index for index in everything if verdicts[index].source_spans]
    if lines[0].reference is not None:
        found |= {
            "chrF": chrf(everything),
            "with spans": len(with_spans),
            "chrF there": chrf(with_spans or [0]),
        }
    if any(line.terms for line in lines):
        found |= {"chrF++": chrf(everything, 2), **term_scores(translator, lines, texts)}
    return found


def term_scores(translator: Translator, lines: list[Line], texts: list[str]) -> dict[str, float]:
    """First by the task's own test without its lemmatiser, so lower than it; then by Namesake's check."""
    literal, checked = [], []
    for line, text in zip(lines, texts, strict=True):
        given = [term for term in line.terms if term.source.lower() in line.source.lower()]
        literal += [term.target.lower() in text.lower() for term in given]
        terms = Finder.of({}, line.terms).full(translator.languages.source).terms(line.source)
        missed = {
            one.span
            for one in translator.checker.check(line.source, text, terms).problems
            if one.kind == "term"
        }
        checked += [span not in missed for span, _ in terms]
    return {
        "terms": len(literal),
        "as written": 100 * sum(literal) / len(literal),
        "matched by the glossary": len(checked),
        "in any form": 100 * sum(checked) / len(checked),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("reference", type=Path, nargs="?")
    parser.add_argument("--model", default="google-t5/t5-small")
    parser.add_argument("--languages", default="en-de")
    parser.add_argument("--only", nargs="+", choices=list(SYSTEMS), default=list(SYSTEMS))
    parser.add_argument("--folder", type=Path, default=Path("results/pretrained-quality"))
    arguments = parser.parse_args()
    log_to_stderr()
    loaded = Translator.load(arguments.model, languages=arguments.languages)
    lines = read_set(arguments.source, arguments.reference, loaded.languages.both())
    for system in arguments.only:
        kept = arguments.folder / Path(arguments.model).name / f"{arguments.source.name}.{system}.jsonl"
        if not kept.exists():
            write_records(kept, translate(loaded.with_options(guarantee=SYSTEMS[system]), lines))
        found = scores(loaded, lines, list(read_records(kept)))
        print(
            arguments.source.name,
            system,
            *(f"{key}: {round(value, 2)}" for key, value in found.items()),
            sep="\t",
        )


if __name__ == "__main__":
    main()
