"""Keep the pairs of a corpus that hold certain spans (Post et al., section 4.1)."""

from collections.abc import Collection, Iterator
from pathlib import Path

from namesake.corpus.contexts import Find
from namesake.corpus.pairs import Pair, PairFiles
from namesake.progress import log, track
from namesake.text.files import write_json


def select(
    corpus: PairFiles, labels: Collection[str], find: Find, output: PairFiles, report: str | Path
) -> None:
    """Keep the pairs with these spans on both sides, where training masks them (Post et al., section 4.1)."""
    unselected = 0

    def wanted(line: str) -> set[tuple[str, str]]:
        return {(span.label, span.text(line)) for span in find(line) if span.label in labels}

    def pairs() -> Iterator[Pair]:
        nonlocal unselected
        for pair in track(corpus.read(), "select", "pairs"):
            if (spans := wanted(pair.source)) and spans & wanted(pair.target):
                yield pair
            else:
                unselected += 1

    kept = output.write(pairs())
    write_json(report, {"unselected": unselected})
    log.info(f"{kept:,} of {kept + unselected:,} pairs hold one of {', '.join(labels)} on both sides.")
