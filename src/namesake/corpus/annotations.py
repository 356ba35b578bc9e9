"""What a test set says of each line besides its translation: group, references, mentions, terms, hints."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from scipy.cluster.hierarchy import DisjointSet

from namesake.config.corpus import Cleaning, Languages, Source, TestSet
from namesake.corpus.extract import STEPS, preprocess, read_sources
from namesake.corpus.filters import Sieve
from namesake.corpus.pairs import Pair, PairFiles
from namesake.corpus.split import Clusters
from namesake.errors import NamesakeError
from namesake.formats.archives import InputFile
from namesake.formats.jsonl import parsed, values_at
from namesake.formats.units import LanguagePair, one_line

# By the keys of `Annotations`. A term or a hint is its source, followed by each target that is right.
Notes = dict[str, list[Any]]


def of_drawn_set(files: PairFiles, corpora: Iterable[PairFiles]) -> list[Notes]:
    """The groups are those that the split kept together."""
    clusters = Clusters(pair for corpus in corpora for pair in corpus.read())
    return [{"group": [cluster] if (cluster := clusters.of(pair)) else []} for pair in files.read()]


def of_given_set(
    test_set: TestSet, recipe: Mapping[str, Any], paths: Sequence[str], side_paths: Sequence[str]
) -> list[Notes]:
    """One for each line that `extract` writes from this `recipe` and these `paths`, rewritten as that is."""
    languages, sources = Languages(**recipe["languages"]), [Source(**one) for one in recipe["sources"]]
    pairs = list(read_sources(sources, paths, languages))
    notes: list[Notes] = [{"group": list(pair.groups)} for pair in pairs]
    sides = _opened(side_paths, [file.member for file in test_set.side_files()])
    for file in sides[: len(test_set.references)]:
        _add(notes, [{"references": _texts([line], "")} for line in file.lines(languages.both())], file)
    if settings := test_set.annotations:
        own = (
            sides[-1:] if settings.file else _opened(paths, [one.file.member for one in sources if one.file])
        )
        _add(notes, _read(own, languages.both(), settings.fields()), own[0])
    _link_groups(notes)
    rewrites = [_rewrite(recipe["preprocessing"], language) for language in languages.both()]
    # A pair's number travels through the filters as its group.
    numbered: Iterable[Pair] = (pair._replace(groups=(str(place),)) for place, pair in enumerate(pairs))
    if recipe["cleaning"]:
        numbered = preprocess(numbered, recipe["preprocessing"], languages)
        numbered = Sieve().pairs("test set", numbered, Cleaning(**recipe["cleaning"]))
    return [_rewritten(notes[int(pair.groups[0])], *rewrites) for pair in numbered]


def for_systems(notes: Iterable[Notes], show_terms: bool) -> Iterator[Notes]:
    """All that decoding may read: no reference, no mention, and one target for each term and hint."""
    keys = ("terms", "hints") if show_terms else ("hints",)
    return ({key: [entry[:2] for entry in line.get(key, ())] for key in keys} for line in notes)


def _opened(paths: Sequence[str], members: Sequence[str | None]) -> list[InputFile]:
    return [InputFile(Path(path).resolve(), member) for path, member in zip(paths, members, strict=True)]


def _add(notes: Sequence[Notes], more: Sequence[Notes], file: InputFile) -> None:
    # Editors leave blank lines at the end of a file.
    if len(more) < len(notes) or any(any(line.values()) for line in more[len(notes) :]):
        raise NamesakeError(
            f"{file} has {len(more):,} lines, and its test set has {len(notes):,}. Give it one for each."
        )
    for line, added in zip(notes, more, strict=False):
        for key, values in added.items():
            line.setdefault(key, []).extend(values)


def _read(files: Sequence[InputFile], languages: LanguagePair, fields: Mapping[str, str]) -> list[Notes]:
    def parse(record: Any, _: str) -> Notes:
        return {key: _READERS[key](values_at(record, path), path) for key, path in fields.items()}

    notes = [line for file in files for line in parsed(file, languages, parse)]
    for key, path in fields.items():
        if not any(line[key] for line in notes):
            raise NamesakeError(f"{files[0]}: no line has anything in `{path}`. Mend `annotations.{key}`.")
    return notes


def _flat(values: Iterable[Any]) -> Iterator[Any]:
    items = chain.from_iterable(value if isinstance(value, list) else [value] for value in values)
    return (item for item in items if item is not None)


def _texts(values: Iterable[Any], path: str) -> list[str]:
    texts = list(_flat(values))
    if wrong := [text for text in texts if not isinstance(text, str)]:
        raise ValueError(f"`{path}` holds {json.dumps(wrong[0])[:40]}, which is not text")
    # Encoding fails on half a surrogate pair while the line is still known.
    return [one_line(text.encode().decode()) for text in texts if text.strip()]


def _ids(values: Iterable[Any], path: str) -> list[str]:
    return _texts([str(one) if isinstance(one, int) else one for one in _flat(values)], path)


def _entries(values: Iterable[Any], path: str) -> list[list[str]]:
    entries = []
    for value in _flat(values):
        for entry in value.items() if isinstance(value, dict) else [value]:
            sides = [_texts([side], path) for side in entry] if isinstance(entry, list | tuple) else []
            if len(sides) != 2 or len(sides[0]) != 1 or not sides[1]:
                raise ValueError(f'`{path}` holds {json.dumps(entry)[:40]}; write {{"source": "target"}}')
            entries.append([*sides[0], *sides[1]])
    return entries


_READERS: dict[str, Callable[[Iterable[Any], str], list[Any]]] = {
    "group": _ids,
    "references": _texts,
    "mentions": _texts,
    "terms": _entries,
    "hints": _entries,
}


def _link_groups(notes: Sequence[Notes]) -> None:
    """A line with several ids makes one group of them."""
    links = DisjointSet(group for line in notes for group in line["group"])
    for line in notes:
        for group in line["group"][1:]:
            links.merge(line["group"][0], group)
    for line in notes:
        line["group"] = [links[group] for group in line["group"][:1]]


def _rewrite(steps: Sequence[Any], language: str) -> Callable[[str], str]:
    rewrites = [STEPS[step](language) for step in steps]

    def rewrite(text: str) -> str:
        for step in rewrites:
            text = step(text)
        return text

    return rewrite


def _rewritten(notes: Notes, source: Callable[[str], str], target: Callable[[str], str]) -> Notes:
    texts = {key: list(map(target, notes[key])) for key in ("references", "mentions") if key in notes}
    entries = {
        key: [[source(term), *map(target, targets)] for term, *targets in notes[key]]
        for key in ("terms", "hints")
        if key in notes
    }
    return notes | texts | entries
