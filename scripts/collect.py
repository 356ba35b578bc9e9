from namesake.corpus.finished import collect
from namesake.pipeline.job import job

with job(snakemake.log[0]):
    collect(snakemake.input.source, snakemake.input.given, snakemake.output[0], snakemake.params.tie)
