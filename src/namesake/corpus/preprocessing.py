"""Steps that rewrite the data for good, as older benchmarks demand. Their result counts as raw text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce

from namesake.config.corpus import Languages, Step
from namesake.corpus.pairs import Pair
from namesake.text.languages import base_language

Rewrite = Callable[[str], str]


def preprocess(pairs: Iterable[Pair], steps: Sequence[Step], languages: Languages) -> Iterator[Pair]:
    if not steps:
        return iter(pairs)
    source, target = (_chain([STEPS[step](language) for step in steps]) for language in languages.both())
    return (Pair(source(pair.source), target(pair.target), pair.groups) for pair in pairs)


def _chain(rewrites: list[Rewrite]) -> Rewrite:
    return lambda line: reduce(lambda text, rewrite: rewrite(text), rewrites, line)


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
