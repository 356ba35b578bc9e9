from pathlib import Path

import yaml

from namesake.evaluation.scores import load
from namesake.pipeline.job import job
from namesake.report.cells import Grid
from namesake.report.html import write_report
from namesake.report.results import load_results
from namesake.text.files import read_json

with job(snakemake.log[0]):
    files, params = snakemake.input, snakemake.params
    config = yaml.safe_load(Path(files.config).read_bytes())
    write_report(
        output=snakemake.output[0],
        experiment=config["experiment"],
        tables=load(files.grids, dict[str, Grid]),
        results=load_results(params.scores, params.runs),
        histories=params.histories,
        config=config,
        provenance=read_json(files.provenance),
    )
