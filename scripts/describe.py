from pathlib import Path

from namesake.pipeline.job import job
from namesake.pipeline.job_records import code_digests
from namesake.pipeline.other_code import History
from namesake.pipeline.provenance import describe

with job(snakemake.log[0]):
    files = snakemake.input
    history = History(snakemake.params.jobs, code_digests(Path(snakemake.output.config).parent))
    describe(
        snakemake.params.config, files.data, files.histories, files.pretrained, history, *snakemake.output
    )
