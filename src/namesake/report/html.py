"""An experiment's report: one HTML file that needs no network."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from namesake.evaluation.examples import differences
from namesake.report.catalog import FIGURES, TABLES
from namesake.report.colours import system_colours
from namesake.report.conclusion import findings, main_set
from namesake.report.entity_tables import marked_examples
from namesake.report.figures import page_panels
from namesake.report.formats import load_tables
from namesake.report.page import write_page
from namesake.report.results import BASELINE, Result, Runs, load_results
from namesake.report.views import comparison, example, label_grid
from namesake.text.files import read_json


def write_report(
    *,
    output: str | Path,
    experiment: str,
    tables: str | Path,
    scores: Mapping[tuple[str, str], Path],
    runs: Runs,
    histories: Mapping[str, Path],
    config: Mapping[str, Any],
    provenance: Mapping[str, Any],
) -> None:
    """`tables` is the folder that `write_tables` filled. `histories` has only the systems that trained."""
    results = load_results(scores, runs)
    colours = system_colours([*(result.system for result in results if result.metrics), *histories])
    write_page(
        output,
        "report.html",
        title=experiment,
        main_set=main_set(results),
        findings=findings(results),
        test_sets=_test_sets(results),
        recall=_recall(results),
        colours=colours,
        figures=FIGURES,
        panels=page_panels(tables, histories, colours),
        tables=load_tables(tables, TABLES),
        entity_examples=marked_examples(results),
        has_seeds=any(result.seeds > 1 for result in results),
        differences=differences,
        histories={system: read_json(path) for system, path in histories.items()},
        examples=_examples(results),
        config=config,
        provenance=provenance,
    )


def _test_sets(results: Sequence[Result]) -> list[dict[str, Any]]:
    """Each set that a system translated, with the main one first."""
    first = main_set(results)
    systems = dict.fromkeys(result.system for result in results if not result.is_reference)
    translated = dict.fromkeys(result.testset for result in results if not result.is_reference)
    sets = []
    for testset in sorted(translated, key=lambda name: name != first):
        own = [result for result in results if result.testset == testset]
        sets.append(
            {
                "name": testset,
                "lines": own[0].data["lines"],
                "synthetic": own[0].data["synthetic"],
                "comparison": comparison(own, BASELINE),
                "absent": [system for system in systems if all(result.system != system for result in own)],
            }
        )
    return sets


def _recall(results: Sequence[Result]) -> dict[str, dict[str, Any]]:
    """A grid for each real set, and one for the synthetic sets, which have a label each."""
    counts = defaultdict(list)
    for result in results:
        for label, own in result.data["recall"].items():
            if not result.is_reference and own.get("n"):
                title = "synthetic sets" if result.data["synthetic"] else result.testset
                counts[title].append((result.system, label, own.get("recalled", 0), own["n"]))
    return {title: label_grid(rows) for title, rows in counts.items()}


def _examples(results: Sequence[Result]) -> list[dict[str, Any]]:
    """Real sets first, then broken lines first, with the systems' versions of a line together."""
    testsets = list(dict.fromkeys(result.testset for result in results))
    lines = [
        (result, line) for result in results if not result.is_reference for line in result.data["examples"]
    ]

    def order(pair: tuple[Result, Mapping[str, Any]]) -> tuple[int, ...]:
        result, line = pair
        return result.data["synthetic"], line["intact"], testsets.index(result.testset), line["line"]

    return [example(line, result.system, result.testset) for result, line in sorted(lines, key=order)]
