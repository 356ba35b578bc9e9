"""Score files, tables, figures and the report, made as the workflow makes them."""

import pandas as pd

from namesake.evaluation.metrics.base import MetricSettings
from namesake.evaluation.scores import Scores, load, save
from namesake.evaluation.scoring import score_translation
from namesake.find.finder import Finder
from namesake.find.patterns import Patterns
from namesake.report.cells import Grid
from namesake.report.figures import write_figures
from namesake.report.html import write_report
from namesake.report.results import load_results
from namesake.report.tables import write_tables


def write_scores(output, tagger_name=None, second_tagger_name=None, **files):
    given = {key: path for key, path in files.items() if path}
    settings = MetricSettings("de", "en", tagger_name=tagger_name)
    save(output, Scores, score_translation(given, settings, Finder(Patterns()), 1, second_tagger_name))


def write_everything(folder, scores, runs, histories, page, **files):
    """`page` has the `experiment`, `config` and `provenance` of the report. `files` are for the tables."""
    shared = {"results": load_results(scores, runs), "histories": histories}
    files = {key: {} for key in ("data", "values", "latencies", "encoder_tags", "entities")} | files
    settings = {"source_language": "de", "target_language": "en", "finder": Finder(Patterns())}
    grids = write_tables(folder=folder / "tables", runs=runs, **shared, **files, **settings)
    save(folder / "tables.json", dict[str, Grid], grids)
    write_figures(folder / "figures", **shared)
    tables = load(folder / "tables.json", dict[str, Grid])
    (folder / "tables.json").unlink()
    write_report(output=folder / "report.html", tables=tables, **shared, **page)


def read_table(folder, name):
    """The cells of a written table as text, less the apostrophes that guard them in a spreadsheet."""

    def unguarded(cell):
        return cell.removeprefix("'")

    frame = pd.read_csv(folder / f"{name}.tsv", sep="\t", dtype=str, keep_default_na=False)
    return frame.map(unguarded).rename(columns=unguarded)
