from pathlib import Path

import yaml

from namesake.pipeline.job import job
from namesake.report.judgment import write_judgment_report
from namesake.text.files import read_json

with job(snakemake.log[0]):
    files = snakemake.input
    write_judgment_report(
        output=snakemake.output[0],
        tables=Path(files.tables[0]).parent,
        config=yaml.safe_load(Path(files.config).read_bytes()),
        provenance=read_json(files.provenance),
    )
