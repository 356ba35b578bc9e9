from pathlib import Path

import yaml

from namesake.pipeline.job import job
from namesake.report.html import write_report
from namesake.text.files import read_json

with job(snakemake.log[0]):
    files, params = snakemake.input, snakemake.params
    config = yaml.safe_load(Path(files.config).read_bytes())
    write_report(
        output=snakemake.output[0],
        experiment=config["experiment"],
        tables=Path(files.tables[0]).parent,
        scores=dict(zip(params.scored, files.scores, strict=True)),
        runs=params.runs,
        histories=dict(zip(params.systems, files.histories, strict=True)),
        config=config,
        provenance=read_json(files.provenance),
    )
