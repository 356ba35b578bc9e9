"""Write every table of the catalog as TSV, Markdown and LaTeX, so that in each a user's text stays text."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from namesake.find.finder import Finder
from namesake.report import comparison_tables, corpus_tables, entity_tables, significance, system_tables
from namesake.report.catalog import ASSESSMENT_TABLES, JUDGMENT_TABLES, TABLES, Entry
from namesake.report.cells import NO_DATA, Grid, spell, visible
from namesake.report.latex import PValues, latex_table
from namesake.report.results import VALID, Result, Runs
from namesake.text.files import open_output

_FIGURE = re.compile(r"-?[\d.]+(\*? \(\d+\))?")
# A spreadsheet runs such a cell as a formula. An apostrophe is guarded too, so that reading can undo it.
# A negative decimal is no formula, and must stay a number.
_NEEDS_GUARD = re.compile(r"(?!-[0-9]+\.[0-9]+$)\s*[=+\-@]|'")
# An underscore between letters or digits is plain text in Markdown. A colon could start an autolink.
_MARKDOWN = re.compile(r"[\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_])|:(?=//)")
# These have no p-value of their own, and their LaTeX marks the scores that differ from the baseline's.
_MARKED = ("main", "bleu", "systems")


def write_tables(
    *,
    folder: str | Path,
    results: Sequence[Result],
    data: Mapping[str, tuple[Path, Path]],
    values: Mapping[str, Path],
    cleaning: Path,
    runs: Runs,
    histories: Mapping[str, Path],
    latencies: Mapping[str, Path],
    encoder_tags: Mapping[str, Path],
    entities: Mapping[str, Mapping[str, Path]],
    source_language: str,
    target_language: str,
    finder: Finder,
    compare: Sequence[Sequence[str]] = (),
) -> dict[str, Grid]:
    """Write each table in every format, and give them all by name. Rows are in the order of `results`.

    `data`, `values` and `entities` are by set; `histories`, `latencies` and `encoder_tags` are by run.
    `compare` has pairs of systems to test.
    """
    tests = significance.compare(results, compare)
    grids = {
        "main": significance.main(results),
        "comparisons": significance.comparisons(tests),
        "scores": system_tables.scores(results),
        "signatures": system_tables.signatures(results),
        "cleaning": corpus_tables.cleaning_table(cleaning),
        "overlap": system_tables.overlap(results),
        "recall": system_tables.recall(results),
        "mask_events": system_tables.mask_events(results),
        "data_sizes": corpus_tables.data_sizes(data, source_language, target_language),
        "label_counts": corpus_tables.label_counts(data, finder),
        "bleu": system_tables.bleu(results),
        "baseline_recall": system_tables.baseline_recall(results, runs),
        "number_errors": system_tables.number_errors(results),
        "synthetic_examples": corpus_tables.synthetic_examples(data, values),
        "mangled_urls": system_tables.mangled_urls(results),
        "mask_recall": system_tables.mask_recall(results),
        "mask_order": system_tables.mask_order(results),
        "significance": comparison_tables.significance(results),
        "entity_counts": corpus_tables.entity_counts(entities, [source_language, target_language]),
        "systems": comparison_tables.systems(results, histories, latencies),
        "entity_examples": entity_tables.entity_examples(results),
        "ablation": comparison_tables.ablation(results, runs),
        "grid_bleu": comparison_tables.grid(results, runs, "bleu"),
        "grid_entity_f1": comparison_tables.grid(results, runs, "entity_f1"),
        "sweeps": comparison_tables.sweeps(results, runs),
        "grid_bleu_valid": comparison_tables.grid(results, runs, "bleu", VALID),
        "grid_entity_f1_valid": comparison_tables.grid(results, runs, "entity_f1", VALID),
        "sweeps_valid": comparison_tables.sweeps(results, runs, VALID),
        "encoder_ner": entity_tables.encoder_ner(encoder_tags, runs),
        "entity_types": entity_tables.entity_types(results),
        "decoding_loss": comparison_tables.decoding_loss(results, runs),
        "second_tagger": entity_tables.second_tagger(results),
        "seen_names": entity_tables.seen_names(results),
        "name_recall": entity_tables.name_recall(results),
        "name_parts": comparison_tables.name_parts(results, runs),
        "entity_rich": entity_tables.entity_rich(results),
    }
    marks = significance.against_baseline(tests)
    for name in TABLES:
        write_table(Path(folder), name, grids[name], marks if name in _MARKED else None)
    return grids


def write_table(folder: Path, name: str, grid: Grid, marks: PValues | None = None) -> None:
    frame, caption = _frame(grid), (TABLES | JUDGMENT_TABLES | ASSESSMENT_TABLES)[name].caption
    latex = latex_table(name, caption, grid, figure_columns(frame), marks or {})
    texts = {"tsv": _tsv(frame), "md": _markdown(frame, caption), "tex": latex}
    for suffix, text in texts.items():
        with open_output(folder / f"{name}.{suffix}") as stream:
            stream.write(text)


def shown_table(table: Entry, grid: Grid) -> dict[str, Any]:
    """A table as the templates take it."""
    frame = _frame(grid)
    rows = frame.to_numpy().tolist()
    return table._asdict() | {"columns": list(frame.columns), "right": figure_columns(frame), "rows": rows}


def _frame(grid: Grid) -> pd.DataFrame:
    cells = [[visible(spell(cell)) for cell in row] for row in grid.rows]
    return pd.DataFrame(cells, columns=list(grid.columns), dtype=object)


def figure_columns(frame: pd.DataFrame) -> list[bool]:
    """Which columns hold only figures, and so are set to the right."""
    columns = ([cell for cell in column if cell] for _, column in frame.items())
    return [bool(cells) and all(c == NO_DATA or _FIGURE.fullmatch(c) for c in cells) for cells in columns]


def _map_text(frame: pd.DataFrame, change: Callable[[str], str]) -> pd.DataFrame:
    return frame.map(change).rename(columns=change)


def _tsv(frame: pd.DataFrame) -> str:
    guarded = _map_text(frame, lambda cell: "'" + cell if _NEEDS_GUARD.match(cell) else cell)
    return guarded.to_csv(sep="\t", index=False, lineterminator="\n")


def _markdown(frame: pd.DataFrame, caption: str) -> str:
    escaped = _map_text(frame, lambda cell: _MARKDOWN.sub(r"\\\g<0>", cell))
    sides = ["right" if right else "left" for right in figure_columns(frame)]
    table = escaped.to_markdown(index=False, disable_numparse=True, colalign=sides if len(frame) else None)
    return f"{caption}\n\n{table}\n"
