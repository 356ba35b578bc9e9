from pathlib import Path

from namesake.pipeline.job import job
from namesake.report.figures import write_figures
from namesake.report.results import load_results

with job(snakemake.log[0]):
    params = snakemake.params
    write_figures(
        Path(snakemake.output[0]).parent, load_results(params.scores, params.runs), params.histories
    )
