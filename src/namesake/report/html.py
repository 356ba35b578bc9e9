"""An experiment's report: one HTML file that needs no network."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from namesake.evaluation.examples import differences
from namesake.evaluation.scores import Example
from namesake.report.catalog import FIGURES, TABLES
from namesake.report.cells import Grid
from namesake.report.conclusion import findings, overlap
from namesake.report.entity_tables import marked_examples
from namesake.report.figures import page_panels
from namesake.report.page import write_page
from namesake.report.results import BASELINE, Result, main_set
from namesake.report.tables import shown_table
from namesake.report.views import comparison, example, label_grid, recall_by_set, system_colours
from namesake.text.files import read_json


def write_report(
    *,
    output: str | Path,
    experiment: str,
    tables: Mapping[str, Grid],
    results: Sequence[Result],
    histories: Mapping[str, Path],
    config: Mapping[str, Any],
    provenance: Mapping[str, Any],
) -> None:
    """`tables` is what `write_tables` gave. `histories` has only the systems that trained."""
    colours = system_colours([*(result.system for result in results if result.metrics), *histories])
    write_page(
        output,
        "report.html",
        title=experiment,
        main_set=main_set(results),
        findings=findings(results),
        test_sets=list(_test_sets(results)),
        recall={title: label_grid(rows) for title, rows in recall_by_set(results, "synthetic sets").items()},
        colours=colours,
        figures=FIGURES,
        panels=page_panels(results, histories, colours),
        tables={name: shown_table(table, tables[name]) for name, table in TABLES.items()},
        entity_examples=marked_examples(results),
        has_seeds=any(result.seeds > 1 for result in results),
        differences=differences,
        histories={system: read_json(path) for system, path in histories.items()},
        examples=_examples(results),
        config=config,
        provenance=provenance,
    )


def _test_sets(results: Sequence[Result]) -> Iterator[dict[str, Any]]:
    """Each set that a system translated, with the main one first."""
    first = main_set(results)
    systems = dict.fromkeys(result.system for result in results if not result.is_reference)
    translated = dict.fromkeys(result.testset for result in results if not result.is_reference)
    for testset in sorted(translated, key=lambda name: name != first):
        own = [result for result in results if result.testset == testset]
        yield {
            "name": testset,
            "lines": own[0].scores.lines,
            "synthetic": own[0].scores.synthetic,
            "overlap": overlap(own),
            "comparison": comparison(own, BASELINE),
            "absent": [system for system in systems if all(result.system != system for result in own)],
        }


def _examples(results: Sequence[Result]) -> list[dict[str, Any]]:
    """Real sets first, then broken lines first, with the systems' versions of a line together."""
    testsets = list(dict.fromkeys(result.testset for result in results))
    lines = [(own, line) for own in results if not own.is_reference for line in own.scores.examples]

    def order(pair: tuple[Result, Example]) -> tuple[int, ...]:
        result, line = pair
        return result.scores.synthetic, line.intact, testsets.index(result.testset), line.line

    return [example(asdict(line), result.system, result.testset) for result, line in sorted(lines, key=order)]
