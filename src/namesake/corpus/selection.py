"""Keep the pairs of a corpus that hold certain spans (Post et al., section 4.1)."""

from collections.abc import Collection, Iterator
from pathlib import Path

from namesake.corpus.contexts import Find
from namesake.corpus.pairs import Pair, PairFiles
from namesake.progress import log
from namesake.text.blocks import ALONE, BLOCK_LINES, Division
from namesake.text.files import chunked, write_json


def select(
    corpus: PairFiles,
    labels: Collection[str],
    find: Find,
    output: PairFiles,
    report: str | Path,
    division: Division = ALONE,
) -> None:
    """Keep the pairs with these spans on both sides, where training masks them (Post et al., section 4.1)."""
    unselected = 0

    def wanted(line: str) -> set[tuple[str, str]]:
        return {(span.label, span.text(line)) for span in find(line) if span.label in labels}

    def chosen(_: int, block: list[Pair]) -> tuple[list[Pair], int]:
        kept = [pair for pair in block if (spans := wanted(pair.source)) and spans & wanted(pair.target)]
        return kept, len(block) - len(kept)

    def pairs() -> Iterator[Pair]:
        nonlocal unselected
        for kept, left_out in division.map(chosen, lambda: chunked(corpus.read(), BLOCK_LINES), "select"):
            yield from kept
            unselected += left_out

    kept = output.write(pairs())
    write_json(report, {"unselected": unselected})
    log.info(f"{kept:,} of {kept + unselected:,} pairs hold one of {', '.join(labels)} on both sides.")
