from namesake.pipeline.job import job
from namesake.pipeline.provenance import describe

with job(snakemake.log[0]):
    files = snakemake.input
    describe(snakemake.params.config, files.data, files.histories, files.pretrained, *snakemake.output)
