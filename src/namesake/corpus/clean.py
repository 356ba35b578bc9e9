"""Combine the training corpora into the sets `train`, `valid` and `test`, and report what was dropped."""

import heapq
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from namesake.config.corpus import Cleaning, HeldOut
from namesake.corpus.filters import Sieve, TrainingCorpus
from namesake.corpus.frozen import FrozenSets
from namesake.corpus.pairs import Pair, PairFiles
from namesake.corpus.split import Split
from namesake.errors import NamesakeError
from namesake.progress import log
from namesake.text.files import chunked, read_json, write_json


def training_corpus(recipe: Mapping[str, Any]) -> TrainingCorpus:
    unselected = read_json(recipe["selection"])["unselected"] if recipe["selection"] else 0
    files, cleaning = PairFiles(*recipe["files"]), Cleaning(**recipe["cleaning"])
    return TrainingCorpus(files, cleaning, recipe["fill_to"], unselected)


def named_pairs(names: Sequence[str], files: Iterable[str]) -> dict[str, PairFiles]:
    """`files` has each set's source, then its target."""
    return {name: PairFiles(*pair) for name, pair in zip(names, chunked(files, 2), strict=True)}


def clean(
    corpora: Mapping[str, TrainingCorpus],
    test_sets: Mapping[str, PairFiles],
    outputs: Mapping[str, PairFiles],
    report: str | Path,
    held_out: HeldOut,
    frozen: FrozenSets | None = None,
) -> None:
    """Write `train`, and those of `valid` and `test` that are not among the test sets.

    A set is drawn only if `frozen` lacks it, and is then stored there.
    """
    split = Split(corpora, test_sets, held_out, frozen.sets if frozen else {})
    checksum = split.sha256()
    if held_out.sha256 and held_out.sha256.lower() != checksum:
        raise NamesakeError(
            f"The sets valid and test have changed: their sha256 is {checksum}, but `held_out.sha256` is "
            f"{held_out.sha256}. Undo the change to `corpora`, `test_sets`, `languages`, `cleaning` or "
            "`held_out`. Or update `held_out.sha256`; new scores then do not compare with earlier ones."
        )
    sieve = Sieve()
    sieve.dropped["in_held_out_set"] = 0
    training = _training_pairs(corpora, sieve, split, held_out.seed)
    sets = {"train": training, "valid": split.sets["valid"], "test": split.sets["test"]}
    kept = {name: outputs[name].write(pairs) for name, pairs in sets.items() if name not in test_sets}
    if frozen:
        _freeze(split, frozen)
    for name, corpus in corpora.items():
        if corpus.unselected:
            sieve.read[name] += corpus.unselected
            sieve.dropped["no_wanted_span"] += corpus.unselected
    drawn = dict(sorted(split.drawn.items()))
    counts = {"read": sieve.read, "dropped": sieve.dropped, "kept": kept, "drawn": drawn}
    write_json(report, {**counts, "test_sets": list(test_sets), "held_out_sha256": checksum})
    log.info(f"Read {sieve.read.total():,} pairs; dropped {dict(sieve.dropped)}; kept {kept}")
    log.info(f"The sha256 of valid and test is {checksum}")


def clean_own(
    corpora: Mapping[str, TrainingCorpus],
    test_sets: Mapping[str, PairFiles],
    drawn: Mapping[str, PairFiles],
    shared: Iterable[PairFiles],
    frozen: FrozenSets,
    output: PairFiles,
    seed: int,
) -> None:
    """Write a system's own training pairs, less what the sets that were `drawn` from `shared` bar."""
    related = chain(*(files.read() for files in shared), *frozen.sets.values())
    sets = {name: list(files.read()) for name, files in drawn.items()}
    sieve = Sieve()
    kept = output.write(
        _training_pairs(corpora, sieve, Split(corpora, test_sets, HeldOut(), sets, related), seed)
    )
    log.info(f"Read {sieve.read.total():,} pairs; dropped {dict(sieve.dropped)}; kept {kept:,}")


def _freeze(split: Split, frozen: FrozenSets) -> None:
    if frozen.replaces_a_draw and split.drawn_sets:
        log.warning(
            "`held_out`, `languages` or `preprocessing` has changed, so the held-out sets are drawn anew. "
            "Scores do not compare with earlier ones. The earlier settings bring the earlier sets back."
        )
    if split.unmet:
        log.warning(
            f"{len(split.unmet):,} held-out pairs are no longer among the cleaned ones. They stay in their "
            f"sets, which are frozen in {frozen.path}. To draw the sets anew, change `held_out.seed`."
        )
    frozen.add(split.drawn_sets)


def _training_pairs(
    corpora: Mapping[str, TrainingCorpus], sieve: Sieve, split: Split, seed: int
) -> Iterator[Pair]:
    count = 0
    # Sampled corpora come last, when the room left for them is known.
    for name in sorted(corpora, key=lambda name: corpora[name].fill_to or 0):
        pairs = _not_held_out(name, corpora[name], sieve, split)
        if fill_to := corpora[name].fill_to:
            sample, offered = _sample(pairs, fill_to - count, seed)
            if not count <= fill_to <= count + offered:
                raise NamesakeError(
                    f"`corpora.{name}.fill_to` is {fill_to}, but training has {count:,} pairs without "
                    f"this corpus and {count + offered:,} with all of it. Choose a number in that range."
                )
            sieve.dropped["not_sampled"] += offered - len(sample)
            pairs = iter(sample)
        for pair in pairs:
            count += 1
            yield pair
    if not count:
        raise NamesakeError(
            "No pair is left for training. Lower `held_out.valid` and `held_out.test`, or add data."
        )


def _not_held_out(name: str, corpus: TrainingCorpus, sieve: Sieve, split: Split) -> Iterator[Pair]:
    overlapping = 0
    for pair in corpus.sift(name, sieve):
        if split.took(pair, name):
            continue
        overlaps = split.shares_a_line(pair)
        if overlaps and corpus.cleaning.drop_held_out:
            sieve.dropped["in_held_out_set"] += 1
        elif split.shares_a_group(pair):
            sieve.dropped["in_held_out_group"] += 1
        else:
            overlapping += overlaps
            yield pair
    if overlapping:
        log.info(f"{overlapping:,} pairs of {name} share a line with a held-out set, and are kept as asked.")


def _sample(pairs: Iterable[Pair], size: int, seed: int) -> tuple[list[Pair], int]:
    """A seeded sample, and the number of pairs that it was drawn from."""
    lowest: list[tuple[int, Pair]] = []
    offered = 0
    for pair in pairs:
        offered += 1
        push = heapq.heappush if len(lowest) < size else heapq.heappushpop
        push(lowest, (-pair.rank(seed), pair))
    return [pair for _, pair in sorted(lowest, reverse=True)], offered
