"""From a corpus's files, in any format, to pairs."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from namesake.config.corpus import Cleaning, Languages, Layout, Source, Step
from namesake.corpus.filters import Sieve
from namesake.corpus.pairs import Pair, PairFiles
from namesake.errors import NamesakeError
from namesake.formats.archives import InputFile
from namesake.formats.registry import FORMATS
from namesake.progress import log, track
from namesake.text.languages import base_language

Rewrite = Callable[[str], str]


def extract(recipe: Mapping[str, Any], paths: Iterable[str | Path], output: PairFiles) -> None:
    """`recipe` has `sources`, `languages` and `preprocessing`, and `cleaning` for a filtered test set."""
    languages = Languages(**recipe["languages"])
    pairs = read_sources([Source(**source) for source in recipe["sources"]], paths, languages)
    pairs = preprocess(pairs, recipe["preprocessing"], languages)
    if recipe.get("cleaning"):
        pairs = _filtered(pairs, Cleaning(**recipe["cleaning"]))
    log.info(f"Wrote {output.write(pairs):,} pairs to {output.source} and {output.target}")


def _filtered(pairs: Iterable[Pair], cleaning: Cleaning) -> Iterator[Pair]:
    sieve = Sieve()
    yield from sieve.pairs("test set", pairs, cleaning)
    log.info(f"Read {sieve.read.total():,} pairs; dropped {dict(sieve.dropped)}")
    if sieve.read.total() == sieve.dropped.total():
        raise NamesakeError("The test set's `cleaning` drops all its pairs. Loosen it, or remove it.")


def read_sources(
    sources: Iterable[Source], paths: Iterable[str | Path], languages: Languages
) -> Iterator[Pair]:
    """`paths` has the place on this machine of each file of each source."""
    # Links are resolved so that messages name the user's own files.
    places = (Path(path).resolve() for path in paths)
    for source in sources:
        if source.mtdata:
            layout = Layout(format="jsonl", columns={languages.source: "0", languages.target: "1"})
            yield from read_pairs(layout, [InputFile(next(places))], languages)
        else:
            files = [InputFile(next(places), file.member) for file in source.files().values()]
            yield from read_pairs(source, files, languages)


def read_pairs(layout: Layout, files: list[InputFile], languages: Languages) -> Iterator[Pair]:
    empty = True
    units = FORMATS[layout.format or "parallel"].read(files, languages.both(), layout)
    for unit in track(units, "extract", "pairs"):
        empty = False
        yield Pair(unit.source, unit.target, unit.groups)
    if empty:
        raise NamesakeError(
            f"{files[0]} holds no {languages.source}-{languages.target} pairs. "
            "Check `languages`, or take this corpus out of the config."
        )


def preprocess(pairs: Iterable[Pair], steps: Sequence[Step], languages: Languages) -> Iterator[Pair]:
    """Rewrite the data for good, as older benchmarks demand. The result counts as raw text."""
    rewrites = [[STEPS[step](language) for language in languages.both()] for step in steps]
    for source, target, groups in pairs:
        for rewrite_source, rewrite_target in rewrites:
            source, target = rewrite_source(source), rewrite_target(target)
        yield Pair(source, target, groups)


def _moses(language: str) -> Rewrite:
    """What Moses' tokenizer.perl writes, with its escapes."""
    from sacremoses import MosesTokenizer  # Slow to import, and most runs never need it.

    moses = MosesTokenizer(lang=base_language(language))

    def tokenise(line: str) -> str:
        tokens = moses.tokenize(line)
        # Unlike sacremoses, the script splits a period off the line's last word even if that is `U.S.`
        if tokens and tokens[-1].endswith(".") and tokens[-1].strip("."):
            tokens[-1:] = [tokens[-1][:-1], "."]
        return " ".join(tokens)

    return tokenise


STEPS: dict[Step, Callable[[str], Rewrite]] = {
    "apostrophes": lambda language: lambda line: line.replace("’", "'"),
    "moses": _moses,
    "lowercase": lambda language: str.lower,
}
