from pathlib import Path

from namesake.evaluation.scores import save
from namesake.pipeline.finders import load_finder
from namesake.pipeline.job import job
from namesake.report.cells import Grid
from namesake.report.results import load_results
from namesake.report.tables import write_tables

with job(snakemake.log[0]):
    params = snakemake.params
    grids = write_tables(
        folder=Path(snakemake.output.tables[0]).parent,
        results=load_results(params.scores, params.runs),
        runs=params.runs,
        cleaning=snakemake.input.cleaning,
        compare=params.compare,
        **params.files,
        source_language=params.settings["languages"]["source"],
        target_language=params.settings["languages"]["target"],
        finder=load_finder(snakemake.input, params.settings),
    )
    save(snakemake.output.grids, dict[str, Grid], grids)
